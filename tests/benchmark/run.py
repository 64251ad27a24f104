"""Prints the benchmark's table. `make bench` runs it. An argument names a part, or a repo to time."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

from prose import episode, note_path
from repos import (
    committed,
    copy_of,
    episodes_repo,
    git,
    history_repo,
    notes_repo,
    partial_clone,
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
PYTHON = (sys.executable, "-c", "pass")
WARM, COLD = ("memtend", "check"), ("memtend", "check", "--no-cache")
FAULTY = {"codes": (1,), "says": "broken-reference"}
FIELDS = ("agent=codex", "kind=gotcha", "context=backups")
COMMANDS = {
    "notes": [
        ("check",),
        ("report", "--full"),
        ("report", "--format=html"),
        ("log",),
        ("budget",),
        ("recall", "loop"),
        ("remember", "Tapes last", "--agent=codex", "--dry-run"),
        ("retract", f"{note_path(7)}:11", "--reason=Wrong", "--dry-run"),
    ],
    "episodes": [
        ("check",),
        ("add", "episodes", *FIELDS, "learning=Tapes last", "--dry-run"),
        ("forget", "episodes.jsonl:7", "--reason=Asked", "--dry-run"),
        ("rotate", "--before=2026-04-01", "--dry-run"),
    ],
}


def row(work, cost, yardstick, other, target, megabytes=None):
    ratio = cost.seconds / other.seconds
    is_met = ratio <= target and cost.megabytes <= (megabytes or cost.megabytes)
    goal = f"{target:g}" + (f", {megabytes} MB" if megabytes else "") + ("" if is_met else ": **missed**")
    own = (f"{cost.seconds:.3f} s", f"{cost.megabytes:.0f} MB")
    print(
        f"| {' | '.join([work, *own, f'{yardstick}: {other.seconds:.3f} s', f'{ratio:.2f}', goal])} |",
        flush=True,
    )


def commit_hook(root, change):
    """Return the job that git runs at a commit. Before each run, one change is committed and one staged."""

    def prepare():
        git(
            root,
            "update-ref",
            "HEAD",
            git(
                root,
                "commit-tree",
                "-p",
                "HEAD",
                "-m",
                "Save",
                git(root, "write-tree", "--missing-ok").strip(),
            ).strip(),
        )
        git(root, "add", "--force", "--", *change())

    variables = {"GIT_INDEX_FILE": ".git/index"}
    job = Job(("memtend", "hook", "pre-commit"), root, "", variables, prepare, codes=(0, 1), says="Checked")
    run_once(job)
    return job


def appender(root, path, text=lambda number: f"\n- Shelf {number} holds the tapes of week {number}.\n"):
    numbers = count(100_000)

    def append():
        with (root / path).open("a", encoding="utf-8", newline="\n") as file:
            file.write(text(next(numbers)))
        return [path]

    return append


def cache_remover(root):
    return lambda: shutil.rmtree(root / ".git/memtend", ignore_errors=True)


def empty_hook(folder):
    root = committed(folder / "empty", {"README.md": "# Memory\n"})
    return commit_hook(root, appender(root, "README.md"))


def agent_hooks(folder):
    root = notes_repo(folder, 50)
    hook = ("memtend", "hook", "after-write", "--agent", "claude")
    add_a_dead_link = appender(root, note_path(7), lambda number: f"\n[a](none-{number}.md)\n")

    def edit():
        git(root, "checkout", ".")
        add_a_dead_link()

    after_write = Job(hook, root, "{}", prepare=edit, says="broken-reference")
    ours, theirs = measured(after_write, Job(SKILLSAW, root, codes=(0, 1)))
    row("`after-write`, 50 notes", ours, "skillsaw", theirs, 0.25)

    hook = ("memtend", "hook", "before-shell", "--agent", "claude")
    commands = {"`ls`": ("ls -l", ""), "a refused `git commit`": ("git add -A && git commit -n", '"deny"')}
    for name, (command, answer) in commands.items():
        job = Job(hook, root, json.dumps({"tool_input": {"command": command}}), says=answer)
        row(f"`before-shell`, {name}", *beside_bare_python(job), 3)


def prompt_hook(folder):
    for size in (50, 5000):
        root = notes_repo(folder / str(size), size)
        (root / "notes/export.md").write_text("- The nightly export needs the office VPN\n", encoding="utf-8")
        sent = json.dumps({"prompt": "Why does the nightly export fail?"})
        job = Job(("memtend", "hook", "prompt", "--agent", "claude"), root, sent, says="office VPN")
        run_once(job)
        row(f"`prompt`, {size:,} notes", *beside_bare_python(job), 3)


def beside_bare_python(job):
    ours, bare = measured(job, Job(PYTHON, job.folder), runs=60)
    return ours, "bare Python", bare


def remembering(folder):
    numbers = count()
    for name, root, home in (
        ("100,000 episodes", episodes_repo(folder / "episodes", 100_000), "--kind=gotcha"),
        ("5,000 notes", notes_repo(folder / "notes", 5000), f"--file={note_path(7)}"),
    ):
        commands = (("remember", "--agent=codex", home, ""), ("add", "episodes", *FIELDS, "learning="))

        # Saying the same twice would write nothing.
        def jobs(root=root, commands=commands):
            text = f"The object is a value of the class, and the name of function {next(numbers)}"
            return [Job(("memtend", *words, f"{last}{text}"), root) for *words, last in commands]

        _, *warm = ([run_once(job) for job in jobs()] for _ in range(6))
        ours, adding = map(statistics.median_low, zip(*warm, strict=True))
        row(f"`remember` of common words, {name}", ours, "`add`", adding, 2)


def few_notes(folder):
    root = notes_repo(folder / "notes", 50)
    ours, bare = measured(empty_hook(folder), Job(PYTHON, root), runs=40)
    row("Commit hook, an empty repo", ours, "bare Python", bare, 4)
    hook, plain = commit_hook(root, appender(root, note_path(7))), Job(WARM, root, **FAULTY)
    hook, plain, theirs = measured(hook, plain, Job(SKILLSAW, root, codes=(0, 1)))
    row("Commit hook, 50 notes", hook, "skillsaw", theirs, 0.25)
    row("`check`, 50 notes", plain, "skillsaw", theirs, 0.3)


def many_notes(folder):
    root = notes_repo(folder, 5000)
    hook, theirs = measured(commit_hook(root, appender(root, note_path(7))), Job(LYCHEE, root, codes=(2,)))
    row("Commit hook, 5,000 notes", hook, "lychee", theirs, 1)
    reports = (
        Job(("memtend", "report", option), root, prepare=cache_remover(root))
        for option in ("--full", "--format=html")
    )
    jobs = (Job(SKILLSAW, root, codes=(0, 1)), Job(COLD, root, **FAULTY), *reports)
    theirs, cold, full, page = measured(*jobs, runs=3)
    row("`check`, 5,000 notes, no cache", cold, "skillsaw", theirs, 0.3, 200)
    row("`report --full`, 5,000 notes, no cache", full, "`check`", cold, 3, 300)
    row("The page, 5,000 notes, no cache", page, "`check`", cold, 3, 300)


def syncing(folder):
    for size in (50, 5000):
        root = notes_repo(folder / str(size), size)
        hooked = copy_of(root, folder / f"hooked-{size}")
        git(folder, "clone", "--quiet", "--bare", str(root), f"{size}.git")
        git(root, "remote", "add", "origin", str(folder / f"{size}.git"))
        run_once(idle := Job(("memtend", "sync"), root, says="Saved"))
        hook = commit_hook(hooked, appender(hooked, note_path(7)))
        ours, fetch, hook = measured(idle, Job(("git", "fetch"), root), hook)
        both = Cost(fetch.seconds + hook.seconds, 0)
        row(f"`sync` with nothing to do, {size:,} notes", ours, "`git fetch` and a commit hook", both, 2)


def episodes(folder):
    root = episodes_repo(folder / "all", 100_000)
    hook = commit_hook(root, appender(root, "episodes.jsonl", episode))
    ours, appended, plain = measured(Job(COLD, root, says="no findings"), hook, Job(JSON_PASS, root), runs=7)
    row("100,000 episodes, no cache", ours, "`json.loads`", plain, 4)
    row("One row appended to them", appended, "`json.loads`", plain, 2)

    escaped = episodes_repo(folder / "escaped", 100_000, escaped=True)
    ours, plain = measured(Job(COLD, escaped, says="no findings"), Job(JSON_PASS, escaped), runs=7)
    row("100,000 episodes with `\\u` escapes, no cache", ours, "`json.loads`", plain, 4)


def growth(folder):
    for kind, build, size in (("notes", notes_repo, 500), ("episodes", episodes_repo, 10_000)):
        roots = [build(folder / f"{kind}-{each}", each) for each in (size * 10, size)]
        for words in COMMANDS[kind]:
            codes = (0, int(words[0] == "check"))
            jobs = [
                Job(("memtend", *words), each, prepare=cache_remover(each), codes=codes) for each in roots
            ]
            large, small = measured(*jobs, runs=3)
            name = " ".join(each for each in words[:2] if each is words[0] or each.startswith("--f"))
            row(f"`{name}`, {size * 10:,} {kind}", large, "a tenth", small, 12, round(12 * small.megabytes))


def first_push(folder):
    root = history_repo(folder / "memory", 1400)
    git(folder, "init", "--quiet", "--bare", "remote")
    refs = f"refs/heads/main {git(root, 'rev-parse', 'HEAD').decode().strip()} refs/heads/main {'0' * 40}\n"
    job = Job(
        ("memtend", "hook", "pre-push", "--no-cache", "origin", str(folder / "remote")), root, refs, **FAULTY
    )
    row("First push of 1,400 commits, no cache", *measured(job, runs=5), "limit", Cost(5, 0), 1)


def partial(folder):
    root = partial_clone(folder)
    ours, empty = measured(commit_hook(root, appender(root, note_path(7))), empty_hook(folder))
    row("Commit hook, a partial clone of 24,000 files", ours, "an empty repo", empty, 3)


def tasks(folder):
    root, numbers = tasks_repo(folder, 160_000), count(160_000)

    def finish_one():
        for path, text in (files := task_with_result(next(numbers))).items():
            (root / path).write_text(text, encoding="utf-8")
        return files

    ours, status = measured(commit_hook(root, finish_one), Job(("git", "status"), root), runs=7)
    row("Commit hook, 160,000 finished tasks with a result file each", ours, "`git status`", status, 3)


def real_repos(sources):
    """Extend the note in the middle of each repo's list of memory files."""
    to_empty, to_lychee = [], []
    for source in sources:
        with tempfile.TemporaryDirectory() as scratch:
            root = copy_of(Path(source).resolve(), Path(scratch, "copy"))
            files = json.loads(subprocess.check_output([*WARM, "--show-files", "--format=json"], cwd=root))[
                "files"
            ]
            notes = [
                each["path"] for each in files if each["role"] == "memory" and each["path"].endswith(".md")
            ]
            hook = commit_hook(root, appender(root, notes[len(notes) // 2] if notes else "note.md"))
            ours, empty, theirs = measured(
                hook, empty_hook(Path(scratch)), Job(LYCHEE, root, codes=(0, 1, 2)), runs=5
            )
            row(f"Commit hook, {Path(source).name}, {len(files):,} files", ours, "an empty repo", empty, 3)
            to_empty.append(ours.seconds / empty.seconds)
            to_lychee.append(ours.seconds / theirs.seconds)
    print(f"\n{sum(each <= 3 for each in to_empty)} of {len(sources)} repos meet the target.")
    print(
        f"The median is {statistics.median(to_empty):.2f} of an empty repo, and "
        f"{statistics.median(to_lychee):.2f} of lychee."
    )


PARTS = (
    agent_hooks,
    prompt_hook,
    remembering,
    few_notes,
    many_notes,
    syncing,
    episodes,
    growth,
    first_push,
    partial,
    tasks,
)

if __name__ == "__main__":
    print("| Work | Time | Memory | Yardstick | Ratio | Target |\n|---|---|---|---|---|---|")
    for part in PARTS:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
    if repos := [each for each in sys.argv[1:] if each not in (part.__name__ for part in PARTS)]:
        real_repos(repos)
