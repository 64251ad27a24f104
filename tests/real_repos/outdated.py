"""Runs `outdated-fact` on public code repos that have a memory, and scores its findings by their labels.

docs/figures.md gives the method. None of the repos' code is run.
"""

import argparse
import subprocess
from pathlib import Path

from replay import rows, share

from memtend.api import Memory

STOPS = 5
MEMORY = ("memory-bank", ".serena/memories")


def git(clone, *arguments):
    done = subprocess.run(["git", "-C", clone, *arguments], check=True, capture_output=True, text=True)
    return done.stdout.split()


def stops(clone, tip):
    """Return evenly spaced commits of the main line, from after the memory's first up to the tip."""
    first = git(clone, "rev-list", "--first-parent", tip, "--", *MEMORY)[-1]
    line = git(clone, "rev-list", "--first-parent", f"{first}..{tip}") or [tip]
    return dict.fromkeys(line[len(line) * stop // STOPS] for stop in range(STOPS))


def findings(row, clones):
    """Return each distinct finding by its fingerprint, with the newest commit that has it."""
    clone, found = clones / row["repo"].replace("/", "+"), {}
    if not clone.exists():
        subprocess.run(["git", "clone", "--quiet", f"https://github.com/{row['repo']}", clone], check=True)
    for commit in stops(clone, row["commit"]):
        git(clone, "checkout", "--quiet", "--force", commit)
        with Memory(clone).checker(select="outdated-fact") as checker:
            result = checker.judge(checker.check_on_day(checker.workspace.worktree(), None))
        for finding in result.findings:
            found.setdefault(finding.fingerprint, (commit, finding))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="the folder of the clones, each named OWNER+NAME")
    clones, verdicts = parser.parse_args().clones, []
    labels = {(row["repo"], row["fingerprint"]): row["verdict"] for row in rows("code_labels.tsv")}
    for row in rows("code_repos.tsv"):
        for fingerprint, (commit, finding) in findings(row, clones).items():
            verdicts.append(labels.get((row["repo"], fingerprint), "unlabelled"))
            place = f"{commit[:7]}:{finding.path}:{finding.line}"
            print(row["repo"], fingerprint, verdicts[-1], place, finding.message, sep="\t")
    print(f"Real: {share(verdicts.count('real'), len(verdicts))}")


if __name__ == "__main__":
    main()
