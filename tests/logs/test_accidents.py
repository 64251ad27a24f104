"""Writers that run at once, are killed, or meet a full disk."""

import json
import re
import shutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context

import pytest
from support.kit import init
from support.logs import JSONL, SECTIONS, TABLE
from support.repo import PROJECT, Repo, passes
from support.samples import episode, posix_only

DAYS = ["2026-01-05", "2026-04-06", "2026-04-07", "2026-08-01"]
ROTATE = ("rotate", "--before", "2026-07-01")
ADD = ("add", "episodes", "agent=codex", "kind=gotcha", "context=nightly export")


def fault(kind, number):
    variables = {"PYTHONPATH": str(PROJECT / "tests/support/faults"), "FAULT": f"{kind} {number}"}
    if kind == "limit":
        # The limit would cut the file of `make coverage` short too.
        variables["COVERAGE_PROCESS_CONFIG"] = ""
    return {"env": variables, "own_process": True}


def facts(repo):
    texts = (content.decode() for path, content in repo.contents().items() if "draft" not in path)
    return Counter(fact for text in texts for fact in re.findall(r"Fact \d+ holds", text))


def copy_of(repo, name):
    return Repo(shutil.copytree(repo.root, repo.root.with_name(name)))


def ready_to_rotate(repo, log):
    """Commit a log whose lines a note cites, and return what an undisturbed rotation makes of it."""
    lines = log.dated(DAYS).split("\n")
    cited = "".join(f"[a]({log.path}#L{number})\n" for number, line in enumerate(lines, 1) if "Fact" in line)
    repo.commit({**log.config(), log.path: log.dated(DAYS), "index.md": cited})
    undisturbed = copy_of(repo, "undisturbed")
    passes(undisturbed.memtend(*ROTATE))
    return undisturbed.contents()


def add_each(repo, learnings):
    for learning in learnings:
        passes(repo.memtend(*ADD, f"learning={learning}"))


def test_writers_beside_a_rotation_leave_exactly_their_entries(repo):
    old = [f"Old {number}" for number in range(100)]
    config = "budgets: {/episodes.jsonl: {lines: 20}}\n"
    repo.commit({".memtend.yaml": config, "episodes.jsonl": "".join(map(episode, old))})
    new = [[f"Writer {writer} entry {number}" for number in range(12)] for writer in range(3)]

    rotations = []
    # Each writer is a process, which starts Python once for all its entries.
    with ProcessPoolExecutor(len(new), get_context("spawn")) as pool:
        writers = [pool.submit(add_each, repo, each) for each in new]
        while not all(writer.done() for writer in writers):
            rotations.append(passes(repo.memtend("rotate")))
        for writer in writers:
            writer.result()

    assert sum("moved" in text for text in rotations) > 1
    rows = (
        row for path in repo.contents() if path.endswith(".jsonl") for row in repo.read(path).splitlines()
    )
    assert sorted(json.loads(row)["learning"] for row in rows) == sorted(sum(new, old))
    assert [each for each in repo.gate().findings if each.rule != "size-budget"] == []


@posix_only
@pytest.mark.parametrize(
    ("kind", "log"),
    [("kill", JSONL), ("full", TABLE), ("interrupt", SECTIONS)],
    ids=lambda each: getattr(each, "name", each),
)
def test_a_rotation_stopped_at_any_step_loses_nothing_and_a_rerun_finishes_it(repo, log, kind):
    expected, halfway = ready_to_rotate(repo, log), 0
    # A kill is tried at every step, and the faults that a rotation can catch at every third.
    for step in count(1, 1 if kind == "kill" else 3):
        trial = copy_of(repo, f"step-{step}")
        if trial.memtend(*ROTATE, **fault(kind, step)).code == 0 and trial.contents() == expected:
            if halfway:
                break
            continue
        assert facts(trial).keys() == facts(repo).keys()
        halfway += facts(trial) != facts(repo)
        passes(trial.memtend(*ROTATE))
        assert trial.contents() == expected
    assert halfway >= (3 if kind == "kill" else 1)


def test_a_rotation_that_was_half_done_is_finished_after_the_log_has_grown(repo, log):
    repo.commit({**log.config(), log.path: log.dated(DAYS)})
    passes(repo.memtend(*ROTATE))
    expected, new = repo.contents(), log.line("New", "2026-08-02")
    repo.write({log.path: log.dated(DAYS) + new, log.archive("2026-Q2"): None})
    assert "1 of them were in the archive already" in passes(repo.memtend(*ROTATE))
    assert repo.contents() == {**expected, log.path: expected[log.path] + new.encode()}


@posix_only
def test_edits_after_a_kill_are_kept_and_no_link_is_shifted_twice(repo):
    expected = ready_to_rotate(repo, JSONL)
    more = {"log.jsonl": JSONL.line("Fact 9 holds", "2026-08-02"), "index.md": "More.\n"}
    expected |= {path: expected[path] + text.encode() for path, text in more.items()}
    for step in count(1, 3):
        trial = copy_of(repo, f"step-{step}")
        trial.memtend(*ROTATE, **fault("kill", step))
        is_last = trial.read("log.jsonl") != repo.read("log.jsonl")
        for path, text in more.items():
            trial.append(path, text)
        passes(trial.memtend(*ROTATE))
        assert trial.contents() == expected
        if is_last:
            break


@posix_only
@pytest.mark.parametrize("log", [JSONL, TABLE], ids=lambda each: each.name)
def test_a_write_that_is_cut_short_changes_nothing(repo, log):
    repo.commit({**log.config(), log.path: log.dated(DAYS * 20)})
    before = repo.contents()
    for command, limit in ((ROTATE, 500), (("add", "log", "text=New"), len(before[log.path]) + 9)):
        result = repo.memtend(*command, **fault("limit", limit))
        assert (result.code, "Nothing is lost" in result.err) == (3, True), result.text
        assert repo.contents() == before
    assert "moved 60 entries" in passes(repo.memtend(*ROTATE))


def remember_each(repo, texts):
    for text in texts:
        passes(repo.memtend("remember", text, "--agent", "codex", "--topic", "Shed"))


def test_writers_that_remember_at_once_make_one_topic_and_lose_nothing(repo):
    init(repo)
    texts = [
        [f"Fact {writer}{number} holds" for number in range(4)] + ["Fact 99 holds"] for writer in range(3)
    ]
    with ProcessPoolExecutor(len(texts), get_context("spawn")) as pool:
        list(pool.map(remember_each, [repo] * len(texts), texts))
    assert facts(repo) == Counter({text for each in texts for text in each})
    assert (repo.read("context_index.md").count("| Shed |"), repo.check("--strict").findings) == (1, [])


@posix_only
def test_remember_can_be_killed_at_any_write_and_run_again(repo):
    init(repo)
    repo.append("domains/건강.md", "\n- Fact 1 holds\n").commit()
    command = ("remember", "Fact 2 holds", "--agent", "codex", "--topic", "Shed", "--pin")
    command += ("--supersedes", "domains/건강.md:13")
    undisturbed = copy_of(repo, "undisturbed")
    passes(undisturbed.memtend(*command))
    for step in count(1, 3):
        killed = copy_of(repo, f"killed{step}")
        was_killed = killed.memtend(*command, **fault("kill", step)).code != 0
        assert facts(killed)["Fact 1 holds"] == 1
        passes(killed.memtend(*command))
        assert killed.contents() == undisturbed.contents()
        if not was_killed:
            break
    assert step > 9
