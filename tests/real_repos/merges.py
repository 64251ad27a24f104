"""Replays the merges of public memory repos through memtend's merge, and checks what it drops.

Give it the repos' folders, which may be bare. It prints counts alone, and runs none of the repos' code.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter

from memtend.api import Memory, MemtendError
from memtend.edit.merging.files import Contents, merged_file
from memtend.edit.merging.joining import CannotMergeError
from memtend.git.drafts import changed_files
from memtend.parse.conflicts import CONFLICT_MARK
from memtend.repo.facts import holds_facts

MOST_MERGES = 300


def lines_of(content):
    text = CONFLICT_MARK.sub("", content.decode(errors="replace").lstrip("\ufeff"))
    return set(filter(None, map(str.strip, text.splitlines())))


def files_changed_on_both_sides(checker, first, second):
    workspace = checker.workspace
    git, base = workspace.required_git(), workspace.fork_point(first, second)
    if base in (None, first, second):
        return
    ours, theirs = (changed_files(git, base, side) for side in (first, second))
    shared = [key for key in ours.keys() & theirs.keys() if ours[key].new and theirs[key].new]
    for key in (key for key in shared if ours[key].new.blob != theirs[key].new.blob):
        version, files = checker.version(workspace.commit(first)), (*ours[key], theirs[key].new)
        if holds_facts(version, key.path):
            yield version, key.path, Contents(*(git.blob(file.blob) if file else b"" for file in files))
    workspace.drop_snapshots(but="")


def replayed(source, folder):
    counts = Counter()
    with Memory(folder, cache=False).checker() as checker:
        git = checker.workspace.required_git()
        merges = git.output("rev-list", "--all", "--parents", "--min-parents=2", "--max-parents=2")
        for merge in merges.splitlines()[:MOST_MERGES]:
            counts["merges"] += 1
            try:
                for version, path, contents in files_changed_on_both_sides(checker, *merge.split()[1:]):
                    counts.update(verdicts := list(judged(version, path, contents)))
                    if os.environ.get("MEMTEND_VERBOSE") and verdicts != ["files that git merges"]:
                        print(source, merge[:12], path, verdicts, file=sys.stderr)
            except MemtendError:
                counts["merges that could not be read"] += 1
    return counts


def judged(version, path, contents):
    is_a_conflict = version.workspace.required_git().merged(*contents) is None
    kind = "state pages" if version.role(path) == "state" else "notes and logs"
    yield f"conflicts in {kind}" if is_a_conflict else "files that git merges"
    try:
        merged = merged_file(version, path, contents)
    except CannotMergeError:
        if not is_a_conflict:
            yield "of git's merges, refused"
        return
    if is_a_conflict:
        yield f"settled in {kind}"
    base, ours, theirs = map(lines_of, contents)
    kept = lines_of(merged)
    for line in ((ours | theirs) - base) - kept:
        is_a_stamp = re.match(r"\w*(?:date|updated|modified)\w*:", line)
        if line.replace("[ ]", "[x]", 1) in kept:
            yield "open tasks kept only as done"
        elif f"# {line}" not in kept:
            yield "earlier times of writing dropped" if is_a_stamp else "other added lines dropped"


def main():
    total = Counter()
    for source in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(
                ["git", "clone", "--quiet", "--shared", "--no-checkout", source, scratch], check=True
            )
            counts = replayed(source, scratch)
        total.update(counts, repos=1)
    for name, count in sorted(total.items()):
        print(f"{count:6,} {name}")


if __name__ == "__main__":
    main()
