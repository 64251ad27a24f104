"""`memtend forget`."""

import json

import pytest
from support.fakes import TOKEN
from support.logs import JSONL, SECTIONS
from support.repo import passes, refusal

RECORD = ".memtend/forgotten.jsonl"
FIRST, PRIVATE, LAST = "Backups go to the NAS", "The clinic is on Tuesdays", "Reports are due by noon"


def forget(repo, path, text=PRIVATE, *options, reason="private"):
    line = next(number for number, each in enumerate(repo.read(path).split("\n"), 1) if text in each)
    return repo.memtend("forget", f"{path}:{line}", "--reason", reason, "--today", "2026-06-01", *options)


def test_a_forgotten_entry_gets_through_the_gate(repo, log):
    repo.commit({**log.config(), log.path: log.of(FIRST, PRIVATE, LAST)})
    assert "history still holds it" in passes(forget(repo, log.path))
    assert repo.read(log.path) == log.of(FIRST, LAST)
    assert repo.gate().code == 0


def test_the_record_has_a_hash_and_none_of_the_words(repo):
    repo.commit({**JSONL.config(), "log.jsonl": JSONL.of(PRIVATE)})
    passes(forget(repo, "log.jsonl"))
    record = json.loads(repo.read(RECORD))
    digests = [record.pop("hash"), *record.pop("parts"), *record.pop("facts")]
    assert record == {"date": "2026-06-01", "path": "log.jsonl", "reason": "private"}
    assert [len(bytes.fromhex(each)) for each in digests] == [6] * 5
    assert "clinic" not in repo.read(RECORD)


def test_it_excuses_no_other_loss(repo, log):
    repo.commit({**log.config(), log.path: log.of(FIRST, PRIVATE, LAST)})
    passes(forget(repo, log.path))
    assert LAST in repo.gate({log.path: log.of(FIRST)}).only.message


def test_the_removal_does_not_pass_without_its_record(repo):
    repo.commit({**JSONL.config(), "log.jsonl": JSONL.of(FIRST, PRIVATE)})
    passes(forget(repo, "log.jsonl"))
    repo.git("add", "log.jsonl")
    assert repo.check("--staged", "--base", "HEAD").code == 1


@pytest.mark.parametrize("log", [JSONL, SECTIONS], ids=lambda log: log.name)
def test_an_entry_that_changed_since_the_last_push_can_be_forgotten(armed, log):
    armed.commit({**log.config(), log.path: log.of(FIRST, PRIVATE)})
    passes(armed.push())
    armed.replace(log.path, PRIVATE, f"{PRIVATE}, at nine").commit()
    passes(armed.memtend("rotate", "--before", "2027-01-01"))
    armed.commit()
    passes(forget(armed, log.archive("2026-Q2")))
    passes(armed.try_commit())
    passes(armed.push())


def test_a_forgotten_entry_may_not_come_back(repo, log):
    repo.commit({**log.config(), log.path: log.of(FIRST, PRIVATE)})
    passes(forget(repo, log.path))
    repo.commit()
    assert "has come back" in repo.gate({log.path: log.of(FIRST, PRIVATE)}).only.message
    passes(repo.memtend("check", "--fix"))
    assert repo.read(log.path) == log.of(FIRST)


def test_add_refuses_a_forgotten_entry(repo):
    adding = ("add", "log", f"text={PRIVATE}", "date=2026-05-02")
    passes(repo.write(JSONL.config()).memtend(*adding))
    passes(forget(repo, "log.jsonl"))
    assert "forgotten on 2026-06-01" in refusal(repo.memtend(*adding))


def test_one_of_two_identical_entries_can_go(repo, log):
    repo.commit({**log.config(), log.path: log.of(PRIVATE, PRIVATE)})
    passes(forget(repo, log.path))
    assert repo.read(log.path) == log.of(PRIVATE)
    assert repo.gate().code == 0
    repo.commit()
    assert repo.gate({log.path: log.head}).code == 1


def test_in_a_note_a_heading_stands_for_its_section_and_front_matter_for_the_file(repo):
    config = "collections: {notes: {files: note.md, entry: file, append_only: true}}\n"
    start, end = f"---\nagent: codex\n---\n# Life\n\n{FIRST}\n", f"\n## Work\n\n{LAST}\n"
    base = repo.commit(
        {".memtend.yaml": config, "note.md": f"{start}\n## Health\n\n{PRIVATE}\n\n- Bring the card\n{end}"}
    )
    passes(forget(repo, "note.md", "## Health"))
    assert repo.read("note.md") == start + end
    assert repo.gate().code == 0
    repo.commit()
    passes(forget(repo, "note.md", "agent:"))
    assert "note.md" not in repo.contents()
    assert repo.gate().code == repo.check("--base", base).code == 0


def test_a_credential_is_neither_printed_nor_recorded(repo):
    repo.commit({**JSONL.config(), "log.jsonl": JSONL.of(f"The bot uses {TOKEN}")})
    assert TOKEN not in refusal(forget(repo, "log.jsonl", "bot", reason=f"held {TOKEN}"))
    assert TOKEN not in passes(forget(repo, "log.jsonl", "bot", "--dry-run"))
    assert RECORD not in repo.contents()
    assert TOKEN not in passes(forget(repo, "log.jsonl", "bot"))


def test_an_ignored_record_is_refused(repo):
    repo.commit({**JSONL.config(), "log.jsonl": JSONL.of(PRIVATE), ".gitignore": ".memtend/\n"})
    assert ".gitignore" in refusal(forget(repo, "log.jsonl"))
    assert repo.read("log.jsonl") == JSONL.of(PRIVATE)


@pytest.mark.parametrize(
    ("place", "reason", "said"),
    [
        ("log.jsonl", "private", "PATH:LINE"),
        ("log.jsonl:9", "private", "no entry"),
        ("log.json:1", "private", "`log.jsonl`"),
        ("log.jsonl:1", " ", "--reason"),
    ],
)
def test_wrong_usage_removes_nothing(repo, place, reason, said):
    before = repo.write({**JSONL.config(), "log.jsonl": JSONL.of(PRIVATE)}).contents()
    result = repo.memtend("forget", place, "--reason", reason)
    assert (result.code, said in result.err, repo.contents()) == (2, True, before)


def test_two_branches_that_each_forgot_something_merge(armed):
    armed.commit({**JSONL.config(), "log.jsonl": JSONL.of(FIRST, "Two", "Three", "Four", LAST)})
    for switch, text in ((("--create", "side"), FIRST), (("main",), LAST)):
        armed.git("switch", "--quiet", *switch)
        passes(forget(armed, "log.jsonl", text))
        armed.commit()
    assert RECORD in armed.try_git("merge", "side").out
    armed.git("checkout", "--ours", RECORD)
    assert RECORD in refusal(armed.try_commit())
    passes(armed.memtend("check", "--fix"))
    passes(armed.try_commit())
    assert armed.read("log.jsonl") == JSONL.of("Two", "Three", "Four")
