"""Prints the benchmark's table. `make bench` runs it; arguments pick parts by name."""

import json
import sys
import tempfile
from itertools import count
from pathlib import Path

from repos import (
    IDENTITY,
    episode,
    episodes_repo,
    git,
    history_repo,
    note,
    note_path,
    notes_repo,
    task_with_result,
    tasks_repo,
)
from timing import Cost, Job, measured, run_once

SKILLSAW = ("skillsaw", "lint", "--no-plugins", "--no-custom-rules", ".")
LYCHEE = ("lychee", "--offline", "--no-progress", "--include-fragments", ".")
JSON_PASS = (
    sys.executable,
    "-c",
    "import json\nfor row in open('episodes.jsonl', encoding='utf-8'): json.loads(row)",
)
COLD = ("memtend", "check", "--no-cache")


def row(work, cost, yardstick, other, target, megabytes=None):
    ratio = cost.seconds / other.seconds
    is_met = ratio <= target and cost.megabytes <= (megabytes or cost.megabytes)
    goal = f"{target:g}" + (f", {megabytes} MB" if megabytes else "") + ("" if is_met else ": **missed**")
    own = (f"{cost.seconds:.3f} s", f"{cost.megabytes:.0f} MB" * bool(cost.megabytes))
    print(
        f"| {' | '.join([work, *own, f'{yardstick}: {other.seconds:.3f} s', f'{ratio:.2f}', goal])} |",
        flush=True,
    )


def commit_hook(root, change):
    """Return the job that git runs at a commit, after a change is staged."""

    def prepare():
        change()
        git(root, "add", "--all")

    job = Job(
        ("memtend", "hook", "pre-commit"),
        root,
        variables={"GIT_INDEX_FILE": ".git/index"},
        prepare=prepare,
        says="no findings",
    )
    run_once(job)
    return job


def editor(root, notes, ending=""):
    """Return a function that gives one note a content that no cache has seen."""
    edits = count()

    def edit():
        (root / note_path(7)).write_text(
            f"{note(7, notes)}\nEdit {next(edits)}. {ending}\n", encoding="utf-8"
        )

    return edit


def agent_hooks(folder):
    root = notes_repo(folder, 50)
    hook = ("memtend", "hook", "after-write", "--agent", "claude")
    after_write = Job(hook, root, "{}", prepare=editor(root, 50, "[a](none.md)"), says="broken-reference")
    ours, theirs = measured(after_write, Job(SKILLSAW, root, codes=(0, 1)))
    row("`after-write`, 50 notes", ours, "skillsaw", theirs, 0.25)

    hook = ("memtend", "hook", "before-shell", "--agent", "claude")
    commands = {"`ls`": ("ls -l", 0), "a refused `git commit`": ("git add -A && git commit -n -m 'Save'", 2)}
    for name, (command, code) in commands.items():
        job = Job(hook, root, json.dumps({"tool_input": {"command": command}}), codes=(code,))
        ours, bare = measured(job, Job((sys.executable, "-c", "pass"), root), runs=60)
        row(f"`before-shell`, {name}", ours, "bare Python", bare, 3)


def few_notes(folder):
    root = notes_repo(folder, 50)
    ours, theirs = measured(commit_hook(root, editor(root, 50)), Job(SKILLSAW, root, codes=(0, 1)))
    row("Commit hook, 50 notes", ours, "skillsaw", theirs, 0.25)


def many_notes(folder):
    root, tenth = notes_repo(folder / "all", 5000), notes_repo(folder / "tenth", 500)
    ours, theirs = measured(commit_hook(root, editor(root, 5000)), Job(LYCHEE, root))
    row("5,000 notes, one changed, cache warm", ours, "lychee", theirs, 1)
    cold = (Job(COLD, each, says="no findings") for each in (root, tenth))
    ours, small, theirs = measured(*cold, Job(SKILLSAW, root, codes=(0, 1)), runs=5)
    row("5,000 notes, no cache", ours, "skillsaw", theirs, 0.2, 200)
    row("Ten times the notes", ours, "500 notes", small, 12, round(12 * small.megabytes))


def episodes(folder):
    root, tenth = episodes_repo(folder / "all", 100_000), episodes_repo(folder / "tenth", 10_000)
    numbers = count(100_000)

    def append():
        with (root / "episodes.jsonl").open("a", encoding="utf-8", newline="\n") as log:
            log.write(episode(next(numbers)))

    cold = (Job(COLD, each, says="no findings") for each in (root, tenth))
    ours, small, appended, plain = measured(*cold, commit_hook(root, append), Job(JSON_PASS, root))
    row("100,000 episodes, no cache", ours, "`json.loads`", plain, 4)
    row("One row appended to them", appended, "`json.loads`", plain, 2)
    row("Ten times the episodes", ours, "10,000 episodes", small, 12, round(12 * small.megabytes))

    escaped = episodes_repo(folder / "escaped", 100_000, escaped=True)
    ours, plain = measured(Job(COLD, escaped, says="no findings"), Job(JSON_PASS, escaped))
    row("100,000 episodes with `\\u` escapes, no cache", ours, "`json.loads`", plain, 4)


def first_push(folder):
    root = history_repo(folder / "memory", 1400)
    git(folder, "init", "--quiet", "--bare", "remote")
    refs = f"refs/heads/main {git(root, 'rev-parse', 'HEAD').decode().strip()} refs/heads/main {'0' * 40}\n"
    job = Job(
        ("memtend", "hook", "pre-push", "--no-cache", "origin", str(folder / "remote")),
        root,
        refs,
        says="no findings",
    )
    row("First push of 1,400 commits, no cache", *measured(job, runs=5), "limit", Cost(5, 0), 1)


def tasks(folder):
    root, numbers = tasks_repo(folder, 160_000), count(160_000)

    def finish_one():
        for path, text in (files := task_with_result(next(numbers))).items():
            (root / path).write_text(text, encoding="utf-8")
        git(root, "add", *files)

    job = Job(
        ("git", *IDENTITY, "commit", "--quiet", "--message=Finish"),
        root,
        prepare=finish_one,
        says="no findings",
    )
    run_once(job)
    row(
        "`git commit`, 160,000 finished tasks with a result file each",
        *measured(job, runs=7),
        "limit",
        Cost(3, 0),
        1,
    )


PARTS = (agent_hooks, few_notes, many_notes, episodes, first_push, tasks)

if __name__ == "__main__":
    print("| Work | Time | Memory | Yardstick | Ratio | Target |\n|---|---|---|---|---|---|")
    for part in PARTS:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
