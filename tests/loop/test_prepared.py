"""The prompt hook answers from a ready index while no file has changed, and never after one has."""

import os
import shutil
import sys
import time
from itertools import count

import pytest
from support.agents import call, heard, payload
from support.fakes import TOKEN
from support.repo import PROJECT, Repo, passes, run
from support.samples import needs_git

from memtend.hooks.agent import prepared

pytestmark = needs_git

NOTE, FACT = "notes/work.md", "- The nightly export needs the office VPN (agent: codex, date: 2026-05-04)\n"
OTHER = "- The nightly export skips weekends\n"
EXPORT = "Why does the nightly export fail?"
SESSIONS = map(str, count())


@pytest.fixture
def notes(repo):
    repo.commit({NOTE: FACT, "notes/home.md": "- 청구서는 매달 25일에 보낸다\n", ".gitignore": "drafts/\n"})
    return repo


def shown(repo, prompt=EXPORT, env=None):
    return call(repo, "claude", "prompt", prompt=prompt, session=next(SESSIONS), env=env)


def shown_without_git(repo, prompt=EXPORT):
    """Only a prepared answer needs no git."""
    return shown(repo, prompt, {"PATH": ""})


def wait_until_the_files_are_old():
    time.sleep(0.04)


def prepare(repo):
    wait_until_the_files_are_old()
    told = shown(repo)
    assert (shown_without_git(repo), "VPN" in told) == (told, True)
    return told


def rewrite_with_the_same_size_and_time(repo):
    before = os.stat(repo.root / NOTE)
    repo.replace(NOTE, "VPN", "LAN")
    os.utime(repo.root / NOTE, ns=(before.st_atime_ns, before.st_mtime_ns))


def pull_a_forgetting(repo):
    other = repo.clone("other")
    passes(other.memtend("forget", f"{NOTE}:1", "--reason", "Private"))
    other.commit({NOTE: FACT})
    repo.git("pull", "--quiet", other.root)


def untrack_and_ignore(repo):
    repo.write({".git/info/exclude": "work.md\n"})
    prepare(repo)
    repo.git("rm", "--cached", NOTE)


TAKING_IT_AWAY = {
    "an edit by hand": lambda repo: repo.write({NOTE: "- ~~The nightly export needs the office VPN~~\n"}),
    "an edit that keeps the time": rewrite_with_the_same_size_and_time,
    "a deleted note": lambda repo: repo.write({NOTE: None}),
    "a retraction": lambda repo: passes(repo.memtend("retract", "office VPN", "--reason", "It is gone")),
    "a pulled record of forgetting": pull_a_forgetting,
    "a new config": lambda repo: repo.write({".memtend.yaml": f"exclude: [{NOTE}]\n"}),
    "another agent's claim": lambda repo: repo.write({"notes/.scope": '{"agent": "j", "project": "a"}'}),
    "git's index": untrack_and_ignore,
}


@pytest.mark.parametrize("change", TAKING_IT_AWAY)
def test_a_fact_that_is_gone_is_not_shown(notes, change):
    prepare(notes)
    TAKING_IT_AWAY[change](notes)
    assert "VPN" not in shown(notes)


def test_a_new_note_is_seen_wherever_git_would_see_it(notes):
    (notes.root / "empty/deeper").mkdir(parents=True)
    notes.write({"drafts/a.md": OTHER, "own/.gitignore": "*\n", "own/a.md": OTHER, "b.md": OTHER})
    notes.write({".git/info/exclude": "b.md\n"})
    for path, text, seen in (
        ("empty/deeper/a.md", OTHER, "empty/deeper/a.md"),
        (".gitignore", "", "drafts/a.md"),
        ("own/.gitignore", "", "own/a.md"),
        (".git/info/exclude", "", "b.md"),
    ):
        assert seen not in prepare(notes)
        assert seen in shown(notes.write({path: text}))
        notes.write({seen: None})


def test_a_commit_dates_a_fact_and_the_agents_name_counts(notes):
    notes.write({"notes/.scope": '{"agent": "claude", "project": "a"}'}).stage({"a.md": OTHER})
    assert "undated" in prepare(notes)
    times = {"GIT_AUTHOR_DATE": "2026-06-07T12:00:00Z"}
    commit = notes.git("commit-tree", "-p", "HEAD", "-m", "Save", notes.git("write-tree"), env=times)
    prepare(notes)
    notes.git("update-ref", "HEAD", commit)
    assert "2026-06-07" in shown(notes)
    prepare(notes)
    assert "VPN" not in shown(notes, env={"MEMTEND_AGENT": "j"})
    notes.git("config", "memtend.agent", "j")
    assert "VPN" not in shown(notes)


def test_an_answer_lasts_for_its_day_only(notes, monkeypatch):
    prepare(notes)
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert shown_without_git(notes) == ""


def test_an_edit_while_the_memory_is_read_leaves_nothing_prepared(notes, monkeypatch):
    save = prepared.save
    monkeypatch.setattr(prepared, "save", lambda *given: notes.write({NOTE: OTHER}) and save(*given))
    wait_until_the_files_are_old()
    assert "VPN" in shown(notes)
    assert "VPN" not in shown(notes)


def test_damage_to_what_was_prepared_costs_only_time(notes):
    folder = notes.root / ".git/memtend"
    for pattern, content in (("prepared/*", b"[1]"), ("recall-*", b"junk" * 2000), ("recall-*", b"")):
        told = prepare(notes)
        next(folder.glob(pattern)).write_bytes(content)
        assert shown(notes) == told
    shutil.rmtree(folder)
    assert shown(notes) == told


def test_a_leak_in_a_name_is_not_stored(notes):
    notes.write({f"notes/{TOKEN}.md": OTHER})
    wait_until_the_files_are_old()
    assert "VPN" in shown(notes)
    stored = (file.read_bytes() for file in (notes.root / ".git/memtend").rglob("*") if file.is_file())
    assert TOKEN.encode() not in b"".join(stored)


def test_the_start_and_the_stop_prepare_also_in_a_worktree_and_a_linked_repo(notes, tmp_path):
    notes.git("worktree", "add", "--quiet", tmp_path / "tree")
    code = Repo.init(tmp_path / "code")
    code.git("config", "memtend.memory", notes.root)
    for place, event in ((Repo(tmp_path / "tree"), "stop"), (code, "session-start")):
        wait_until_the_files_are_old()
        call(place, "claude", event)
        assert "VPN" in shown_without_git(place)
    assert "VPN" in shown_without_git(code.write({"main.py": "pass\n"}))
    assert "VPN" not in notes.write({NOTE: OTHER}).read(NOTE) + shown(code)


def test_a_prepared_answer_needs_no_library_and_no_slow_module(notes):
    """`-S` leaves out every installed package."""
    main = "import sys; from memtend.cli.main import main; main(); print(*sys.modules, file=sys.stderr)"
    prepare(notes)
    for prompt, word in ((EXPORT, "VPN"), ("청구서를 언제 보내지?", "25일")):
        sent = payload("claude", "prompt", notes.root, prompt=prompt)
        result = run(
            *(sys.executable, "-S", "-c", main, "hook", "prompt", "--agent", "claude"),
            cwd=notes.root,
            stdin=sent,
            env={"PYTHONPATH": str(PROJECT)},
        )
        assert word in heard("claude", "prompt", result)
        assert {"subprocess", "hashlib", "pathlib", "argparse", "dataclasses"} & {
            *result.err.split()
        } == set()
