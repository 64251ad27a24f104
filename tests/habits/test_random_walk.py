"""Careless owners in three clones and a worktree. No memory that was acknowledged goes without a word.

`MEMTEND_WALKS=50 MEMTEND_STEPS=200` makes it 10,000 steps.
"""

import os
import random
import re
from collections import Counter

import pytest
from support.repo import PROJECT, Repo, passes
from support.samples import episode, posix_only

CONFIG = "collections: {failures: {files: failures.md, entry: section, append_only: true}}\n"
START = {
    ".memtend.yaml": CONFIG,
    "episodes.jsonl": episode(),
    "failures.md": "# Failures\n",
    "facts.md": "# Facts\n",
}
MARK = re.compile(r"\bmk\d+\b")


class Walk:
    def __init__(self, folder, seed):
        self.chance, self.counts = random.Random(seed), Counter()
        self.remote, first = Repo.init(folder / "remote.git", "--bare"), Repo.init(folder / "first")
        first.commit(
            START | {".gitattributes": "*.jsonl merge=union\nfailures.md merge=union\n" * (seed % 2)}
        )
        first.git("push", self.remote.root, "main")
        self.clones = [self.remote.clone(name) for name in "abc"]
        for clone in self.clones:
            passes(clone.memtend("install-hooks"))
        for clone in self.clones[:2]:
            clone.without_the_merge_driver()
        self.clones[0].git("worktree", "add", "--track", "-b", "side", folder / "linked", "origin/main")
        self.places = [*self.clones, Repo(folder / "linked")]
        self.written_in, self.published, self.excused, self.counted = {}, set(), set(), 0

    def step(self):
        writes = [self.add] * 3 + [self.remember] * 3 + [self.retract, self.forget, self.rotate, self.kill]
        of_git = [self.commit, self.amend, self.stash, self.merge, self.rebase, self.cherry_pick, self.push]
        act, self.here = (
            self.chance.choice([*writes, *of_git, self.commit, self.push]),
            self.chance.choice(self.places),
        )
        self.counts[act.__name__] += 1
        act()

    def add(self, **options):
        day = f"date=2026-{self.chance.randint(1, 9):02}-{self.chance.randint(1, 28):02}"
        if self.chance.random() < 0.5:
            self._write(
                "add", "episodes", day, "agent=codex", "kind=gotcha", "context=walk", "learning={}", **options
            )
        else:
            self._write("add", "failures", day, "title={}", "status=done", **options)

    def remember(self, **options):
        self._write("remember", "{}", "--agent", "codex", "--file", "facts.md", **options)

    def retract(self):
        found = self._some_memory("facts.md")
        if (
            found
            and self._memtend("retract", found[0], "--reason", "It changed", "--agent", "codex").code == 0
        ):
            self.excused.add(found[1])

    def forget(self):
        found = self._some_memory(self.chance.choice(["facts.md", "failures.md", "episodes.jsonl"]))
        if found and self._memtend("forget", found[0], "--reason", "The owner asked").code == 0:
            self.excused.add(found[1])

    def rotate(self, **options):
        log, month = self.chance.choice(["episodes", "failures"]), self.chance.randint(2, 8)
        self._memtend("rotate", log, "--before", f"2026-0{month}-01", **options)

    def kill(self):
        fault = {
            "PYTHONPATH": str(PROJECT / "tests/support/faults"),
            "FAULT": f"kill {self.chance.randint(1, 9)}",
        }
        self.chance.choice([self.add, self.remember, self.rotate])(env=fault, own_process=True)

    def commit(self, *options):
        """An owner who is refused tries `--fix` as a rule, and in the end skips the hook."""
        command = ("commit", "--message=Save", *options)
        for remedy in self.chance.choice([["--fix", "--no-verify"]] * 4 + [["--no-verify"]]):
            if not self.here.stage().git("status", "--porcelain") and not options:
                return
            if self._git(*command).code == 0:
                return
            if remedy == "--fix":
                self._memtend("check", remedy)
            else:
                self.here.git(*command, remedy, "--allow-empty")

    def amend(self):
        if not self.here.git("branch", "--remotes", "--contains", "HEAD"):
            self.commit("--amend")

    def stash(self):
        if self.here.git("stash", "list") and self.chance.random() < 0.7:
            self.commit()
            if self._git("stash", "pop").code:
                self._settle()
                self.here.git("reset", "--quiet")
        else:
            self._git("stash", "--include-untracked")

    def merge(self):
        self._combine("merge", "origin/main")

    def rebase(self):
        self._combine("rebase", "origin/main")

    def cherry_pick(self):
        other = self.chance.choice([each for each in self.places if each is not self.here])
        self.here.git("fetch", other.root, "HEAD")
        self._combine("cherry-pick", self.here.git("rev-parse", "FETCH_HEAD"))

    def push(self):
        self.chance.choice([self.merge, self.rebase])()
        if self._git("push", "origin", "HEAD:main").code:
            self._memtend("check", "--fix", "--base", "origin/main")
            self.commit()
            if self._git("push", "origin", "HEAD:main").code:
                self.counts["refused pushes"] += 1
                return
        on_the_remote = self._marks(self.remote, "main")
        self._were_reported(self.published - on_the_remote)
        self.published |= on_the_remote
        self._nothing_is_missing_here()
        for arguments in ((), ("--base", "HEAD~1") * (self.here.git("rev-list", "--count", "HEAD") != "1")):
            assert self.here.check(*arguments) == self.here.check("--no-cache", *arguments)

    def _nothing_is_missing_here(self):
        """What another worktree of this clone has lost is told at that one's push."""
        stashes = self.here.git("stash", "list", "--format=%H %P").split()
        own = {mark for mark, place in self.written_in.items() if place is self.here}
        kept = self._marks(self.here, "HEAD", *stashes) | self._marks(self.here)
        if self.here in (self.places[0], self.places[3]):
            kept |= self._marks(self.places[0]) | self._marks(self.places[3])
        self._were_reported(own - kept)

    def _were_reported(self, missing):
        """A long report quotes the first losses, and counts the rest."""
        unnamed = missing - self.excused
        assert len(unnamed) <= self.counted, unnamed
        self.counted -= len(unnamed)
        self.excused |= unnamed
        self.counts["reported by number only"] += len(unnamed)

    def _combine(self, command, commit):
        self.commit()
        self.here.git("fetch", "origin")
        result = self._git(command, commit)
        while result.code and re.search(f"git {command} --abort|still merging", self.here.git("status")):
            self.counts["conflicts"] += 1
            if command == "rebase" and self.chance.random() < 0.15:
                result = self._git("rebase", "--skip")
                continue
            self._settle()
            if command != "rebase":
                self.commit("--allow-empty")
                return
            self.here.stage()
            result = self._git("rebase", "--continue")

    def _settle(self):
        """Keep both sides with `--fix` or by hand, or carelessly take one."""
        way = self.chance.choice(["--fix", "--fix", "by hand", "--ours", "--theirs"])
        if way == "--fix":
            self._memtend("check", "--fix")
        for path in self.here.git("diff", "--name-only", "--diff-filter=U").splitlines():
            if way in ("--ours", "--theirs"):
                self.here.try_git("checkout", way, path)
            elif (self.here.root / path).exists():
                self.here.write({path: re.sub(r"(?m)^(?:<{7}|={7}|>{7}).*\n", "", self.here.read(path))})

    def _write(self, *arguments, **options):
        mark = f"mk{sum(self.counts.values())}"
        words = ("".join(self.chance.choices("bdgkmnrstv", k=3)) + "ale" for _ in range(5))
        text = f"{mark} {' '.join(words)}"
        if self._memtend(*(each.format(text) for each in arguments), **options).code == 0:
            self.written_in[mark] = self.here

    def _some_memory(self, path):
        lines = enumerate(self.here.read(path).split("\n"), 1)
        found = [(f"{path}:{number}", mark[0]) for number, line in lines if (mark := MARK.search(line))]
        return self.chance.choice(found) if found else None

    def _memtend(self, *arguments, **options):
        result = self.here.memtend(*arguments, **options)
        print(self.here.root.name, "memtend", *arguments, result.text)
        assert result.code != 3, result.text
        return result

    def _git(self, *arguments):
        result = self.here.try_git(*arguments)
        print(self.here.root.name, "git", *arguments, result.text)
        assert "Traceback" not in result.text, result.text
        if result.code == 0:
            losses = "\n".join(re.findall(r"(?m)^.* (?:append-only|lost-memory)\b.*", result.text))
            self.excused.update(MARK.findall(losses))
            self.counted += sum(map(int, re.findall(r"and (\d+) more", losses)))
        return result

    @staticmethod
    def _marks(repo, *commits):
        """Without commits, those on the disk."""
        return set(
            MARK.findall(repo.try_git("grep", "-h", *["--untracked"] * (not commits), "mk", *commits).out)
        )


@posix_only
@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMTEND_WALKS", 1))))
def test_every_acknowledged_memory_is_there_or_was_reported_lost(tmp_path, seed):
    walk = Walk(tmp_path, seed)
    for _ in range(int(os.environ.get("MEMTEND_STEPS", 30))):
        walk.step()
    for place in walk.places:
        walk.here = place
        walk.push()
    assert walk.published
    print(
        f"{len(walk.written_in)} written, {len(walk.excused)} retracted, forgotten or reported lost",
        dict(walk.counts),
    )
