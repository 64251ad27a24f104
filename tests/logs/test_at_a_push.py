"""What passes the commit gate passes the push gate, and what went around the first stops at the second."""

import re

import pytest
from support.fakes import PASSWORD
from support.garden import NEARLY_EQUAL
from support.git_server import log_in
from support.logs import JSONL, LIST, TABLE
from support.repo import Repo, passes, refusal
from support.samples import body, episode


def publish(repo):
    """Push past the hook, where the push is only the set-up."""
    repo.git("push", "--no-verify", "origin", "HEAD")


def test_a_password_in_an_old_episode_can_be_redacted(armed, private):
    armed.commit({"episodes.jsonl": episode(f"The NAS password is {PASSWORD}") + episode()})
    armed.git("push", "--no-verify", "origin", "HEAD")
    assert "Still leaking (credential)" in passes(armed.try_commit({"note.md": "A note.\n"}))
    passes(armed.replace("episodes.jsonl", PASSWORD, "[redacted]").try_commit())
    passes(armed.push())
    assert PASSWORD not in private.git("show", "main:episodes.jsonl")


def test_a_password_that_was_never_pushed_is_redacted_and_stays_at_home(armed, private):
    armed.commit({"episodes.jsonl": episode()})
    publish(armed)
    armed.append("episodes.jsonl", episode(f"The NAS password is {PASSWORD}")).commit()
    passes(armed.replace("episodes.jsonl", PASSWORD, "[redacted]").try_commit())
    armed.git(*re.search("`git (reset.*?)`", refusal(armed.push()))[1].split())
    passes(armed.try_commit())
    passes(armed.push())
    assert PASSWORD not in private.git("log", "--patch", "main")


@pytest.mark.parametrize("pushed", ["nothing", "the note", "the episode"])
def test_a_note_that_an_episode_cites_can_be_renamed(armed, pushed):
    start = {".memtend.yaml": "version: 1\n", "vpn.md": body("VPN"), "episodes.jsonl": episode("First")}
    armed.commit(start)
    if pushed != "nothing":
        publish(armed)
    armed.append("episodes.jsonl", episode(ref="vpn.md")).commit()
    if pushed == "the episode":
        publish(armed)
    passes(armed.move("vpn.md", "network/vpn-setup.md").try_commit())
    passes(armed.push())


def test_a_loss_that_skipped_the_commit_gate_stops_at_the_push_and_the_remedy_gets_through(armed, private):
    before = armed.commit({"episodes.jsonl": episode("One") + episode("Two")})
    publish(armed)
    armed.commit({"episodes.jsonl": episode("Three")})
    text = refusal(armed.push())
    assert private.tip() == before
    passes(armed.memtend(*re.search("`memtend (check --fix.*?)`", text)[1].split()))
    passes(armed.try_commit())
    passes(armed.push())
    assert sorted(re.findall(r"One|Two|Three", private.git("show", "main:episodes.jsonl"))) == [
        "One",
        "Three",
        "Two",
    ]


def test_a_force_push_may_not_drop_what_another_clone_added(armed, private, tmp_path):
    armed.commit({"episodes.jsonl": episode("One")})
    publish(armed)
    other = log_in(Repo.init(tmp_path / "other"))
    other.git("pull", "--quiet", private.url, "main")
    theirs = other.append("episodes.jsonl", episode("From the laptop")).commit()
    other.git("push", "--quiet", private.url, "main")

    armed.append("episodes.jsonl", episode("Two")).commit()
    assert "git fetch" in refusal(armed.push("--force", "origin", "main"))
    armed.git("fetch", "--quiet")
    assert "From the laptop" in refusal(armed.push("--force", "origin", "main"))
    assert private.tip() == theirs


@pytest.mark.parametrize("log", [JSONL, TABLE], ids=lambda each: each.name)
def test_several_allowed_steps_are_allowed_together(armed, log):
    armed.commit({**log.config(), log.path: log.head + log.line("Deploys run on Fridays", status="raw")})
    publish(armed)
    for old, new in [
        ("on Fridays", "on Fridays, after the tests"),
        ("raw", "applied"),
        ("Deploys run on Fridays", "~~Deploys run on Fridays~~ (now daily)"),
    ]:
        assert armed.replace(log.path, old, new).gate().code == 0
        armed.commit()
    passes(armed.memtend("rotate", "--before", "2026-07-01"))
    passes(armed.try_commit())
    passes(armed.push())


def follow(repo, text):
    """Run the first command that a remedy names."""
    program, *arguments = re.search("(?i)run `(.*?)`", text)[1].split()
    passes((repo.memtend if program == "memtend" else repo.try_git)(*arguments))


@pytest.mark.parametrize(
    "command", [("rotate", "--before", "2026-07-01"), ("forget", "episodes.jsonl:1", "--reason", "private")]
)
def test_a_commit_that_leaves_out_the_new_file_is_told_to_add_it(armed, command):
    armed.commit({"episodes.jsonl": episode()})
    passes(armed.memtend(*command))
    follow(armed, refusal(armed.try_git("commit", "--all", "--message", "Tidy")))
    passes(armed.try_git("commit", "--all", "--message", "Tidy"))


def test_a_rename_that_was_amended_into_the_citing_commit_is_no_dead_end(armed):
    armed.commit({"health.md": body("health")})
    publish(armed)
    passes(armed.try_commit({"episodes.jsonl": episode(ref="health.md")}))
    passes(armed.move("health.md", "body.md").try_git("commit", "--amend", "--no-edit"))
    follow(armed, refusal(armed.push()))
    passes(armed.try_commit())
    passes(armed.push())


def test_an_entry_that_came_and_went_between_two_pushes_is_a_warning(armed):
    armed.commit({"episodes.jsonl": episode("One")})
    publish(armed)
    armed.append("episodes.jsonl", episode("Two")).commit({"a.md": "Text\n"})
    armed.commit({"episodes.jsonl": episode("One")})
    text = passes(armed.push())
    assert "warning append-only: an entry was lost" in text
    follow(armed, text)
    assert armed.read("episodes.jsonl") == episode("One") + episode("Two")


@pytest.mark.parametrize(("resolved", "warns"), [(("Theirs",), True), (("Theirs", "Ours"), False)])
def test_an_entry_that_a_rebase_dropped_is_a_warning(armed, resolved, warns):
    start = armed.commit({"episodes.jsonl": episode("One")})
    armed.append("episodes.jsonl", episode("Theirs")).commit()
    publish(armed)
    armed.git("reset", "--hard", start)
    armed.append("episodes.jsonl", episode("Ours")).commit({"note.md": "A note.\n"})
    assert "CONFLICT" in armed.try_git("pull", "--rebase", "origin", "main").out
    armed.stage({"episodes.jsonl": "".join(map(episode, ("One", *resolved)))}).git("rebase", "--continue")
    assert ("warning append-only" in passes(armed.push())) == warns


def rotated(repo, log, status="done"):
    """Return the log as it was at first, before its old entry got its status and went to the archive."""
    new = log.line("New", "2026-08-01")
    first = log.head + log.line("The old tapes last", status=status) + new
    repo.commit({**log.config(), log.path: first})
    repo.commit({log.path: log.of("The old tapes last") + new})
    passes(repo.memtend("rotate", "--before", "2026-07-01"))
    repo.commit()
    return first


def test_an_entry_back_from_its_archive_is_told_of_once_at_each_gate(repo, log):
    first, base = rotated(repo, log), repo.git("rev-parse", "HEAD")
    assert "stale copy" in repo.gate({log.path: first}).only.message
    back = repo.commit()
    for pushed_before in (base, f"{base}^"):
        assert repo.check("--rev", "HEAD", "--base", pushed_before).only.new
    repo.append(log.path, log.line("Newer", "2026-08-02")).commit()
    assert repo.check("--rev", "HEAD", "--base", back).new == []


def test_the_push_tells_of_an_archived_entry_that_came_back_past_the_hook(armed):
    first = rotated(armed, JSONL, "raw")
    publish(armed)
    armed.commit({"log.jsonl": first})
    text = passes(armed.push())
    assert "warning append-only: this is a stale copy" in text
    follow(armed, text)
    assert armed.read("log.jsonl") == JSONL.line("New", "2026-08-01")
    passes(armed.try_commit())
    assert "append-only" not in passes(armed.push())


def test_another_entry_of_an_archived_day_is_no_stale_copy(repo, log):
    rotated(repo, log)
    assert repo.append(log.path, log.line("The old disks last")).gate().findings == []


def archived(repo, log, text):
    repo.commit({**log.config(), log.path: text})
    passes(repo.memtend("rotate", "--before", "2026-07-01"))
    repo.commit()


def assert_fix_changes_nothing(repo):
    """Both at the commit, and at the push, where history is searched too."""
    before = repo.contents()
    assert repo.check("--fix").findings == []
    repo.commit()
    assert (repo.check("--fix", "--base", "HEAD^").findings, repo.contents()) == ([], before)


def test_nearly_the_words_of_an_archived_entry_are_no_stale_copy(repo, log):
    old, new = zip(*NEARLY_EQUAL, ("Run rm -r /tmp/x daily", "Run rm -r / tmp/x daily"), strict=True)
    archived(repo, log, log.of(*old))
    assert_fix_changes_nothing(repo.append(log.path, "".join(map(log.line, new))))


def test_an_archived_entry_may_be_said_of_someone_else(repo):
    entry = LIST.line("Had the flu shot")
    archived(repo, LIST, f"# Log\n\n## Alice\n\n{entry}")
    assert_fix_changes_nothing(repo.append("log.md", f"\n## Bob\n\n{entry}"))


@pytest.mark.parametrize("text", ["Mina takes pills", "~~Mina takes pills at night in winter~~ (wrong)"])
@pytest.mark.parametrize("log", [JSONL, LIST], ids=lambda each: each.name)
def test_an_entry_that_says_less_or_strikes_more_is_another_one(repo, log, text):
    archived(repo, log, log.of("Mina takes pills at night"))
    assert_fix_changes_nothing(repo.append(log.path, log.line(text)))
