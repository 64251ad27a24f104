"""A push is judged by what it sends."""

import io
import re

import pytest
from support.fakes import TOKEN, Fakes
from support.repo import passes, refusal

from memtend.cli.commands import run_command
from memtend.reading import reader
from memtend.reading.scan import scan_file

LEAK = {"keys.md": f"Token: {TOKEN}\n"}


@pytest.fixture
def pushed(armed):
    armed.commit({"profile.md": "Allergic to nuts.\n"})
    armed.git("push", "--no-verify", "origin", "HEAD")
    return armed


@pytest.mark.parametrize(("files", "rule"), [(LEAK, "credential"), ({".env": "DEBUG=1\n"}, "private-file")])
def test_a_leak_that_a_later_commit_deleted_blocks_and_the_remedy_gets_through(pushed, private, files, rule):
    before, leaking = private.tip(), pushed.commit({**files, "kept.md": "Kept.\n"})
    pushed.commit(dict.fromkeys(files))
    text = refusal(pushed.push())
    assert re.search(rf"error {rule}: .* in commit {leaking[:7]}", text)
    assert TOKEN not in text
    assert private.tip() == before

    pushed.git(*re.search("`git (reset.*?)`", text)[1].split())
    passes(pushed.try_commit())
    passes(pushed.push())
    assert private.git("ls-tree", "--name-only", "main").split() == ["kept.md", "profile.md"]


def test_a_leak_in_the_root_commit_blocks_a_first_push(armed, private):
    armed.commit(LEAK)
    armed.commit({"keys.md": "Gone.\n"})
    text = refusal(armed.push())
    assert "On the branch `main` run `git update-ref -d HEAD`" in text
    assert "folds 2 commits into one" in text
    assert private.holds_nothing()


def test_no_branch_is_to_be_reset_for_a_leak_in_a_note(pushed):
    pushed.git("notes", "add", "--message", TOKEN)
    assert "No branch has that commit" in refusal(pushed.push("origin", "refs/notes/commits"))


def test_a_leak_on_the_second_of_two_refs_blocks_both(pushed, private):
    before = private.tip()
    pushed.git("switch", "--create", "side")
    pushed.commit(LEAK)
    pushed.git("switch", "main")
    pushed.commit({"more.md": "More.\n"})
    assert "credential" in refusal(pushed.push("origin", "main", "side"))
    assert (private.tip(), private.tip("side")) == (before, "")
    passes(pushed.push())


def test_a_leak_that_only_a_merge_brought_blocks(pushed):
    pushed.git("switch", "--create", "side")
    pushed.commit({"side.md": "Side.\n"})
    pushed.git("switch", "main")
    pushed.git("merge", "--no-ff", "--no-commit", "side")
    pushed.commit(LEAK)
    pushed.commit({"keys.md": None})
    assert "credential" in refusal(pushed.push())


def test_a_credential_in_a_commit_message_or_a_tag_blocks(pushed):
    pushed.git("tag", "--message", f"Use {TOKEN}", "v1")
    assert "tag v1" in refusal(pushed.push("origin", "v1"))
    pushed.git("tag", "blob", pushed.git("hash-object", "-w", "--stdin", stdin=TOKEN))
    assert "in a tag" in refusal(pushed.push("origin", "blob"))
    pushed.commit({".memtend.yaml": "include: [notes/]\n"}, message=f"Remember\n\nUse {TOKEN}")
    text = refusal(pushed.push())
    assert "in its message" in text
    assert TOKEN not in text


def test_old_history_is_searched_again_for_a_remote_that_lacks_it(armed, host):
    armed.commit(LEAK)
    armed.commit({"keys.md": None})
    armed.git("push", "--no-verify", "origin", "main")
    armed.commit({"more.md": "More.\n"})
    passes(armed.push("origin", "main", "main:side"))
    other = host.create("other")
    armed.git("remote", "set-url", "origin", other.url)
    assert "credential" in refusal(armed.push())
    assert other.holds_nothing()


def test_git_replace_hides_nothing(pushed):
    clean = pushed.commit({"keys.md": "None.\n"})
    pushed.git("reset", "--hard", "HEAD^")
    pushed.git("replace", pushed.commit(LEAK), clean)
    assert "credential" in refusal(pushed.push())


def test_the_disk_has_no_say(pushed):
    pushed.commit({"more.md": "More.\n"})
    passes(pushed.stage({**LEAK, ".memtend.yaml": "nonsense: 1\n"}).push())
    pushed.commit({".memtend.yaml": None})
    refusal(pushed.write({"keys.md": "Gone.\n", ".memtend.yaml": "rules: {credential: off}\n"}).push())


def test_the_tips_allow_list_covers_every_pushed_commit(pushed):
    pushed.commit(LEAK, message=f"The tutorial has {TOKEN}")
    pushed.commit({"keys.md": None})
    fingerprint = re.search(r"fingerprint (\w+)", refusal(pushed.push()))[1]
    pushed.commit({".memtend.yaml": f"allow: [{{fingerprint: '{fingerprint}', reason: A sample}}]\n"})
    passes(pushed.push())
    pushed.commit({"keys.md": Fakes(2).token()})
    refusal(pushed.push())


def test_work_from_before_a_redaction_can_be_merged_and_pushed_after_it(pushed):
    pushed.commit({"keys.md": LEAK["keys.md"] + "\nOne.\n\nTwo.\n"})
    pushed.git("push", "--no-verify", "origin", "main")
    pushed.git("switch", "--create", "side")
    pushed.append("keys.md", "More.\n").commit()
    pushed.git("switch", "main")
    pushed.replace("keys.md", TOKEN, "[redacted]").commit()
    passes(pushed.push())
    pushed.git("merge", "side")
    passes(pushed.push())


@pytest.mark.parametrize("ref", ["main", "main:side"])
def test_only_errors_that_the_remote_lacks_block(pushed, ref):
    pushed.commit({"old.md": "[it](none.md)\n"})
    pushed.git("push", "--no-verify", "origin", "main")
    pushed.commit({"new.md": "[it](other.md)\n"})
    assert re.findall(r"(\w+\.md):1:1: error", refusal(pushed.push("origin", ref))) == ["new.md"]
    pushed.commit({"new.md": "Mended.\n"})
    passes(pushed.push("origin", ref))


def test_a_first_push_is_judged_from_the_commit_that_added_the_config(armed):
    armed.commit({"old.md": "[it](none.md)\n"})
    armed.commit({".memtend.yaml": "version: 1\n"})
    armed.commit({"new.md": "[it](other.md)\n"})
    assert re.findall(r"(\w+\.md):1:1: error", refusal(armed.push())) == ["new.md"]


def test_a_push_with_nothing_to_send_passes(pushed):
    passes(pushed.push())


def test_a_first_push_scans_each_blob_once(repo, tmp_path, monkeypatch):
    texts = ["One\n", "Two\n", "One\n", "Three\n"]
    for number, text in enumerate(texts):
        tip = repo.commit({"a.md": text, f"copy{number}.md": text}, message=f"Step {number}")
    repo.git("init", "--bare", str(tmp_path / "remote"))
    scanned = []
    monkeypatch.setattr(
        reader, "scan_file", lambda content, kind: scanned.append(content) or scan_file(content, kind)
    )
    refs = f"refs/heads/main {tip} refs/heads/main {'0' * 40}\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(refs.encode())))
    push = ["hook", "pre-push", "--no-cache", "origin", str(tmp_path / "remote")]
    assert run_command(["-C", str(repo.root), *push]) == 0
    assert sorted(each for each in scanned if not each.startswith(b"Step")) == [
        b"One\n",
        b"Three\n",
        b"Two\n",
    ]


def test_a_file_that_has_since_gone_keeps_the_role_it_had(pushed):
    skill = {"skills/a/SKILL.md": f"The password is {Fakes().password()}\n", "skills/a/_meta.json": "{}"}
    pushed.commit(skill)
    pushed.commit(dict.fromkeys(skill))
    passes(pushed.push())


def test_a_personal_id_in_a_pushed_commit_blocks(pushed):
    pushed.commit({"staff.md": f"{Fakes().resident_number()}\n"})
    text = refusal(pushed.push())
    assert ("error personal-data" in text, "Revoke" in text) == (True, False)


def test_an_old_error_does_not_stop_a_first_push(armed):
    armed.commit({"a.md": "[a](gone.md)\n"})
    assert "no findings" in passes(armed.push())
