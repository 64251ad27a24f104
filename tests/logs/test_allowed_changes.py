"""What may become of an entry in an append-only collection, and what may not."""

import json

import pytest
from support.fakes import PASSWORD, TOKEN
from support.logs import SECTIONS, TABLE
from support.repo import passes
from support.samples import as_windows_saves, episode

ALLOWED = None
LOST, REWORDED, NO_REASON = "was lost", "was reworded", "without a reason"
FRIDAYS = "Deploys run on Fridays"

IN_ANY_FORMAT = [
    (FRIDAYS, f"{FRIDAYS}. Except in December", ALLOWED),
    (FRIDAYS, f"{FRIDAYS} after lunch", ALLOWED),
    (FRIDAYS, f"Note: {FRIDAYS}", ALLOWED),
    (FRIDAYS, "Deploys (of the API) run on Fridays", ALLOWED),
    (FRIDAYS, "Deploys run on **Fridays**.", ALLOWED),
    (FRIDAYS, f"~~{FRIDAYS}~~ (changed 2026-06-01: now daily)", ALLOWED),
    (FRIDAYS, "Deploys run on ~~Fridays~~ Mondays", ALLOWED),
    ("배포는 금요일에 한다", "~~배포는 금요일에 한다~~ (변경: 이제 매일)", ALLOWED),
    ("デプロイは金曜日に行う", "デプロイは金曜日に行う。十二月は除く", ALLOWED),
    (f"The bot logs in with {TOKEN} at night", "The bot logs in with [redacted] at night", ALLOWED),
    (f"The NAS password is {PASSWORD}", "The NAS password is [redacted]", ALLOWED),
    ("The door opens with 4821-77 at night", "The door opens with [redacted] at night", ALLOWED),
    ("공유기 비밀번호는 우리집고양이", "공유기 비밀번호는 [redacted]", ALLOWED),
    ("Wi-Fiのパスワードはさくら2024です", "Wi-Fiのパスワードは[redacted]です", ALLOWED),
    ("NAS login is admin / jgiojqcbg", "NAS login is admin / [redacted]", ALLOWED),
    ("Deploys run on\u200b Fridays", FRIDAYS, ALLOWED),
    (FRIDAYS, "Deploys run on Mondays", REWORDED),
    (FRIDAYS, "Deploys never run on Fridays", REWORDED),
    (FRIDAYS, "Deploys run", REWORDED),
    (FRIDAYS, "Deploys run on [redacted]", REWORDED),
    ("The limit is 10 GB a day", "The limit is 100 GB a day", REWORDED),
    ("The limit is 1.5 GB a day", "The limit is 15 GB a day", REWORDED),
    ("The offset is -3 hours", "The offset is 3 hours", REWORDED),
    ("The limit for a month is 50", "The limit for a month is 5000", REWORDED),
    ("deploy on Fridays at noon", "never deploy on Fridays at noon", REWORDED),
    ("Clean up with `rm -rf ./build` first", "Clean up with `rm -rf /build` first", REWORDED),
    ("Clean up with rm -rf cache/* first", "Clean up with rm -rf cache/ first", REWORDED),
    ("The tray holds 2*3 cells", "The tray holds 23 cells", REWORDED),
    ("Read the table user_ids first", "Read the table userids first", REWORDED),
    ("Read the table user_ids first", "Read the table `user_ids` _first_", ALLOWED),
    ("Read the table user_ids first", r"Read the table user\_ids first", ALLOWED),
    ("Retry as long as code != 200", "Retry as long as code = 200", REWORDED),
    ("Use the cache if size > limit", "Use the cache if size < limit", REWORDED),
    ("배포는 금요일에 한다", "배포는 금요일에 안 한다", REWORDED),
    ("デプロイは金曜日に行う", "デプロイは金曜日に行うな", REWORDED),
    (f"The bot logs in with {TOKEN} at night", "The bot logs in with [redacted] at noon", REWORDED),
    (FRIDAYS, f"~~{FRIDAYS}~~", NO_REASON),
    (f"~~{FRIDAYS}~~ (wrong)", f"{FRIDAYS} (wrong)", "retraction was undone"),
]


def verdicts(repo, entry, suffix, pairs):
    """Change many logs in one commit, and return what is said of each."""
    paths = [f"logs/{number}{suffix}" for number in range(len(pairs))]
    # Each file gets a collection of its own, so that no entry counts as moved to another.
    own = "".join(
        f"  c{n}: {{files: {path}, entry: {entry}, append_only: true}}\n" for n, path in enumerate(paths)
    )
    config = f"collections:\n{own}"
    repo.commit({".memtend.yaml": config, **{path: old for path, (old, _) in zip(paths, pairs, strict=True)}})
    repo.stage({path: new for path, (_, new) in zip(paths, pairs, strict=True)})
    findings = repo.check("--staged", "--base", "HEAD", "--select", "append-only").findings
    return [" ".join(each.message for each in findings if each.path == path) for path in paths]


def assert_verdicts(repo, entry, suffix, cases):
    said = verdicts(repo, entry, suffix, [case[:2] for case in cases])
    wrong = [
        (*case, message)
        for case, message in zip(cases, said, strict=True)
        if (case[2] not in message if case[2] else message)
    ]
    assert wrong == []


def test_changes_to_an_entrys_text(repo, log):
    def around(text):
        return log.of("Backups go to the NAS", text, "Reports are due by noon")

    cases = [(around(old), around(new), verdict) for old, new, verdict in IN_ANY_FORMAT]
    assert_verdicts(repo, log.entry, log.path[3:], cases)


def test_changes_to_a_log(repo, log):
    was = log.of("Backups go to the NAS", FRIDAYS)
    raw = log.head + log.line(FRIDAYS, status="raw")
    cases = [
        (was, log.of("Backups go to the NAS", FRIDAYS, "Reports are due"), ALLOWED),
        (was, log.of("Reports are due", "Backups go to the NAS", FRIDAYS), ALLOWED),
        (was, log.of(FRIDAYS, "Backups go to the NAS"), ALLOWED),
        (was, as_windows_saves(was), ALLOWED),
        (was.rstrip(), was + log.line("Reports are due"), ALLOWED),
        (raw, log.head + log.line(FRIDAYS, status="applied"), ALLOWED),
        (raw, log.head + log.line(FRIDAYS, "2026-05-03", "raw"), REWORDED),
        (was, log.of("Backups go to the NAS"), LOST),
        (was, log.of(FRIDAYS), LOST),
        (was, "", LOST),
        (was, None, LOST),
        (log.of(FRIDAYS, FRIDAYS), log.of(FRIDAYS), ALLOWED),
        (log.of(FRIDAYS, f"{FRIDAYS} after lunch"), log.of(f"{FRIDAYS} after lunch"), LOST),
    ]
    assert_verdicts(repo, log.entry, log.path[3:], cases)


def test_changes_to_a_record(repo):
    record = json.loads(episode("VPN 먼저", tags=["net", "ops"], tries=3))
    was = json.dumps(record, ensure_ascii=False) + "\n"

    def now(**changes):
        return episode("VPN 먼저", **{"tags": ["net", "ops"], "tries": 3, **changes})

    cases = [
        (was, json.dumps(record, sort_keys=True, separators=(",", ":")) + "\n", ALLOWED),
        (was, now(ref="https://example.com/1"), ALLOWED),
        (was, now(tags=["ops", "vpn", "net"]), ALLOWED),
        (was, now(status="superseded"), ALLOWED),
        (was.rstrip() + was, was + was, ALLOWED),
        (json.dumps(record, indent=2) + "\n", was, ALLOWED),
        (was.replace('"', "'"), was, ALLOWED),
        (was.replace("}", ",}"), was, ALLOWED),
        (f"```json\n{was}```\n", was, ALLOWED),
        (was, now(tags=["net"]), "lost `tags: ops`"),
        (was, now(tries=4), "lost `tries: 3`"),
        (was, now(context=...), "lost `context: nightly export`"),
        (now(status="raw"), was, "status"),
        (episode(kind="lesson").replace("}", ",}"), episode(), ALLOWED),
        (
            episode("never deploy on Fridays").replace("}", ",}"),
            episode("always deploy on Fridays"),
            REWORDED,
        ),
        (episode("Restart the old router"), episode("Buy disks"), LOST),
        (was[:-20] + "\n", "", LOST),
        ('{"item": "tea", "price": 4}\n' * 2, '{"item": "tea", "price": 4}\n', LOST),
        (was, now(agent="claude"), "lost `agent: codex`"),
        (was.replace('"', "'"), episode("Something else", context="elsewhere"), LOST),
    ]
    assert_verdicts(repo, "row", ".jsonl", cases)


def test_changes_to_a_note_that_is_one_entry(repo):
    was = "---\nagent: codex\nupdated: 2026-05-02\n---\n"
    was += "# Deploys\n\nOn Fridays, after the tests.\n\n- By CI\n"
    cases = [
        (was, was.replace("Fridays, ", "Fridays,\n"), ALLOWED),
        (was, was.replace("- By", "* By").replace("# Deploys", "## Deploys"), ALLOWED),
        (was, was.replace("05-02", "06-01") + "\nAlso by hand.\n", ALLOWED),
        (was, was.replace("- By CI", "<!-- - By CI -->"), NO_REASON),
        (was, was.replace("codex", "claude"), "codex"),
        (was, was.replace(", after the tests", ""), "after the tests"),
        (was, was.replace("- By CI\n", ""), "By CI"),
    ]
    assert_verdicts(repo, "file", ".md", cases)


def test_changes_to_a_list_under_headings(repo):
    was = "# Log\n\n## 2026-05-01\n\n- [ ] Renew the domain\n\n## 2026-05-02\n\n1. Backups go to the NAS\n"
    cases = [
        (was, was.replace("[ ]", "[x]"), ALLOWED),
        (was, was.replace("[ ] Renew the domain", "[x] ~~Renew the domain~~"), ALLOWED),
        (was, was.replace("1. ", "1. Buy disks\n2. "), ALLOWED),
        (was, was.replace("domain\n", "domain\n  - It ends in June\n"), ALLOWED),
        (was, was.replace("# Log", "# Diary\n\nNewest last."), ALLOWED),
        (was, was.replace("## 2026-05-02\n\n", ""), "lost its date"),
    ]
    assert_verdicts(repo, "item", ".md", cases)


def test_a_status_frees_no_cell_beside_it(repo):
    was = "| date | note | status |\n|---|---|---|\n| 2026-05-02 | 敬語を使う | raw |\n"
    assert_verdicts(repo, "row", ".md", [(was, was.replace("使う", "使うな"), REWORDED)])


def test_a_section_under_a_heading_of_the_wrong_level_is_guarded(repo):
    was = SECTIONS.of(FRIDAYS, "Buy disks")
    assert_verdicts(repo, "section", ".md", [(was + "\n# 2026-06-02\n\nRenew the domain\n", was, LOST)])


@pytest.mark.parametrize(
    ("invalid", "repaired", "code"),
    [
        (episode(kind="lesson"), episode(), 0),
        (episode(date="May 2nd"), episode(), 0),
        (episode(agent=..., author="codex"), episode(), 0),
        (episode(ref="none.md"), episode(ref="note.md"), 0),
        (episode(kind="lesson"), episode("Skip the VPN"), 1),
        (episode(), episode(kind="decision"), 1),
    ],
)
def test_a_repair_may_change_only_what_was_invalid(repo, invalid, repaired, code):
    repo.commit({"episodes.jsonl": invalid, "note.md": "A note.\n"})
    assert repo.gate({"episodes.jsonl": repaired}).code == code


def test_a_finding_shows_what_was_lost_but_no_credential(repo):
    repo.commit({"episodes.jsonl": episode(f"The bot uses {TOKEN}") + episode()})
    finding = repo.gate({"episodes.jsonl": episode()}).only
    assert (finding.rule, finding.path, finding.line) == ("append-only", "episodes.jsonl", 1)
    assert "The bot uses [redacted]" in finding.message


def test_an_entry_may_move_to_its_archive_but_not_out_of_its_collection(repo, log):
    repo.commit({**log.config(), log.path: log.of("Backups go to the NAS", FRIDAYS)})
    moved = log.of("Backups go to the NAS")
    assert repo.gate({log.path: log.of(FRIDAYS), f"other-{log.path}": moved}).new[0].endswith("append-only")
    assert repo.gate({log.archive("2026-Q2"): moved}).brief == []


def test_an_archive_is_append_only_too(repo, log):
    archive = log.archive("2026-Q2")
    repo.commit({**log.config(), log.path: log.of(FRIDAYS), archive: log.of("Backups go to the NAS")})
    assert repo.gate({archive: None}).only.path == archive


def test_a_log_may_be_renamed_together_with_its_config(repo):
    config = "collections: {log: {files: %s, entry: item, append_only: true}}\n"
    facts = "".join(f"- Fact {number} still holds\n" for number in range(9))
    repo.commit({".memtend.yaml": config % "a.md", "a.md": facts})
    assert repo.move("a.md", "b.md").gate({".memtend.yaml": config % "b.md"}).only.rule == "loosened-config"
    _, loss = repo.replace("b.md", "- Fact 3 still holds\n", "").gate().findings
    assert "Fact 3" in loss.message


def test_other_collections_may_be_rewritten(repo):
    repo.commit({".memtend.yaml": "collections: {log: {files: a.md, entry: item}}\n", "a.md": "- One\n"})
    report = repo.gate({"a.md": "- Two\n"})
    assert report.brief == []
    assert "no file" in report.why_skipped("append-only")


def test_the_config_can_say_that_episodes_may_be_rewritten(repo):
    config = "collections: {scratch: {files: episodes.jsonl}, log: {files: a.jsonl, append_only: true}}\n"
    repo.commit({".memtend.yaml": config, "episodes.jsonl": episode(), "a.jsonl": episode()})
    assert repo.gate({"episodes.jsonl": episode(kind="decision")}).brief == []


@pytest.mark.parametrize("between", ["\n", "\n## Totals\n\n- Two so far\n", "\nReviewed monthly.\n\n"])
def test_a_row_that_was_appended_far_below_its_table_is_guarded_and_rotated(repo, between):
    top = TABLE.head + between
    repo.commit({**TABLE.config(), "log.md": top + TABLE.line(FRIDAYS)})
    assert FRIDAYS in repo.gate({"log.md": top}).only.message
    passes(repo.memtend("check", "--fix"))
    assert "moved 1 entry" in passes(repo.memtend("rotate", "--before", "2027-01-01"))
    assert repo.gate().brief == []


def test_a_log_whose_text_is_of_another_shape_is_not_passed_in_silence(repo):
    config = SECTIONS.config("budgets: {/log.md: {tokens: 9}}\n")
    repo.commit({**config, "log.md": "# Log\n\n- Backups go to the NAS\n- Buy disks\n"})
    assert "`entry`" in repo.gate({"log.md": "# Log\n\n- Buy disks\n"}).why_skipped("append-only")
    assert "`entry`" in passes(repo.memtend("rotate"))


def test_what_cannot_be_compared_is_listed_as_skipped(repo, folder):
    assert "plain folder" in folder.write({"episodes.jsonl": episode()}).check().why_skipped("append-only")
    repo.commit({"episodes.jsonl": episode().encode("utf-16")})
    assert "base" in repo.check("--rev", "HEAD").why_skipped("append-only")
    assert "UTF-8" in repo.gate({"episodes.jsonl": episode()}).why_skipped("append-only")
