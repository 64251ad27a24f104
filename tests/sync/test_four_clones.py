"""Four clones and a remote take random steps, and are held against a plain record of what was acknowledged.

`MEMTEND_SYNC_RUNS=100` makes it 10,000 steps. With `MEMTEND_SYNC_BY=git` or `union` the same steps are saved
by plain git, and the test only prints what went wrong: there a person settles each conflict by keeping both.
"""

import multiprocessing
import os
import random
import re
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

import pytest
from support.clones import Clone
from support.repo import Repo
from support.samples import needs_git, posix_only

from memtend.api import Memory, RefusedError
from memtend.repo.facts import facts_as_written, memory_files
from memtend.setup import merge_driver
from memtend.setup.steps import take_steps
from memtend.sync.remote import Remote

RUNS, BY = os.environ.get("MEMTEND_SYNC_RUNS"), os.environ.get("MEMTEND_SYNC_BY", "sync")
FIRST_SEED = int(os.environ.get("MEMTEND_SYNC_SEED", "0"))
START = {
    ".memtend.yaml": """\
sync: {land: ["claude/*"]}
collections:
  episodes: {files: /episodes.jsonl, append_only: true}
  feedback: {files: /feedback.md, entry: row, append_only: true}
  incidents: {files: /incidents.md, entry: section, append_only: true}
  journal: {files: /journal.md, entry: item, append_only: true}
""",
    "AGENTS.md": "# Agents\n",
    "episodes.jsonl": "",
    "feedback.md": "# Feedback\n\n| date | agent | text |\n|---|---|---|\n",
    "incidents.md": "# Incidents\n",
    "journal.md": "# Journal\n",
    "memory/people.md": "# People\n\n## Alice\n\n- Likes jazz\n\n## Bob\n\n- Likes jazz\n",
    "memory/saved.md": "\ufeff# 메모\r\n\r\n- 서울에 산다\r\n",
    "memories/MEMORY.md": "Mina has diabetes\n§\nJun likes\nfootball\n",
}
NOTES = ("memory/people.md", "memory/saved.md", "memories/MEMORY.md")
WHERE = [
    *({"file": path} for path in (*NOTES, "journal.md")),
    *({"file": NOTES[0], "heading": name} for name in ("Alice", "Bob")),
    *({"topic": name} for name in ("garden", "car", "여행")),
    {"kind": "gotcha"},
]
STEPS = {
    "remember": 20, "remember_the_same": 2, "add": 7, "supersede": 7, "retract": 5, "forget": 4, "pin": 2,
    "edit_by_hand": 5, "move_by_hand": 2, "rotate": 4, "save": 24, "pull": 5, "side_branch": 3, "kill": 4,
    "away": 3, "race": 3,
}  # fmt: skip
MARK = re.compile(r"mk\d+z")
TOTALS = Counter()


class World:
    def __init__(self, folder, seed):
        self.remote, first = Repo.init(folder / "remote.git", "--bare"), Repo.init(folder / "first")
        first.commit(START | ({".gitattributes": "* merge=union\n"} if BY == "union" else {}))
        first.git("push", self.remote.root, "main")
        self.clones = [Clone(self.remote.clone(name).root) for name in "abcd"]
        if BY == "sync":
            # The last has no driver. Hooks only repeat what a sync does, and take most of the time.
            if seed % 10 == 9:
                self.clones[0].arm()
            for clone in self.clones[:3]:
                with Memory(clone.root).checker() as checker:
                    take_steps(merge_driver.plan_install(checker.workspace), dry_run=False)
        self.number, self.deeds, self.saved = 0, set(), set()
        self.unsaved = {clone: set() for clone in self.clones}

    def step(self, name, seed):
        self.chance, self.number = random.Random(seed), self.number + 1
        self.here, self.mark = self.chance.choice(self.clones), f"mk{self.number}z"
        self.text = (
            f"{self.mark} {self.chance.choice(['takes 12 pills daily', '약은 하루에 12알 먹는다'])} as agreed"
        )
        self.today = date(2026, 1, 1) + timedelta(self.number // 4 * 9)
        self.memory = Memory(self.here.root, today=self.today)
        print(self.number, self.here.root.name, name)
        try:
            getattr(self, name)()
        except RefusedError as refusal:
            print("refused:", refusal, refusal.findings)
            TOTALS["refused writes"] += 1

    def did(self, *deeds):
        print("   ", deeds)
        self.deeds.update(deeds)
        self.unsaved[self.here].update(deeds)
        TOTALS["facts"] += sum(deed == "wrote" for deed, _ in deeds)

    def facts_in(self, clone):
        with Memory(clone.root).checker() as checker:
            version = checker.worktree()
            return [fact for fact, _ in facts_as_written(version, memory_files(version), self.today)]

    def some_fact(self, *paths):
        """Choose among the newest, so that two clones often choose the same."""
        facts = [
            fact for fact in self.facts_in(self.here) if fact.status == "live" and MARK.search(fact.words)
        ]
        facts = sorted((fact for fact in facts if not paths or fact.path in paths), key=age_of)
        shared = [fact for fact in facts if ("wrote", mark_of(fact)) in self.saved]
        return self.chance.choice(self.chance.choice([shared[-4:], shared[-4:], facts]) or facts or [None])

    def remember(self):
        self.memory.remember(
            self.text, agent="claude", pin=self.chance.random() < 0.1, **self.chance.choice(WHERE)
        )
        self.did(("wrote", self.mark))

    def remember_the_same(self):
        self.memory.remember(f"Everyone knows {self.number // 50}", agent=self.here.root.name, file=NOTES[0])

    def add(self):
        log = self.chance.choice(["feedback", "incidents"])
        self.memory.add(
            log, {"agent": "codex", "text": self.text} | ({"title": "Trouble"} if log == "incidents" else {})
        )
        self.did(("wrote", self.mark))

    def supersede(self):
        if old := self.some_fact(*NOTES, "journal.md", "episodes.jsonl"):
            self.memory.remember(self.text, agent="codex", supersedes=old.place)
            self.did(("wrote", self.mark), ("retired", mark_of(old)))

    def retract(self):
        if old := self.some_fact():
            self.memory.retract(old.place, reason=f"Wrong, says {self.here.root.name}", agent="codex")
            self.did(("retired", mark_of(old)))

    def forget(self):
        if old := self.some_fact():
            self.memory.forget(old.place, reason="Asked")
            self.did(("forgot", mark_of(old)))

    def pin(self):
        if old := self.some_fact(*NOTES[1:]):
            self.memory.remember(old.words, agent="claude", file=old.path, pin=True)

    def edit_by_hand(self):
        if (old := self.some_fact(*NOTES)) and not old.pinned:
            self.here.replace(old.path, mark_of(old), self.mark)
            self.did(("wrote", self.mark), ("replaced", mark_of(old)))

    def move_by_hand(self):
        if (old := self.some_fact(NOTES[0])) and not (old.pinned or old.supersedes):
            line = self.here.read(old.path).split("\n")[old.line - 1]
            self.here.replace(old.path, f"{line}\n", "").append(NOTES[1], f"{line}\r\n")

    def rotate(self):
        self.memory.rotate(before=self.today - timedelta(self.chance.choice([0, 30])))

    def save(self, clone=None):
        clone = clone or self.here
        if BY != "sync":
            self.pull(clone)
            clone.git("push", "origin", "main")
            return
        synced = Memory(clone.root, today=self.today).sync()
        assert (synced.saved, synced.problems, synced.waiting) == (True, (), ()), synced
        self.saved |= self.unsaved[clone]
        assert not self.faults(clone, self.saved)

    def pull(self, clone=None):
        clone = clone or self.here
        clone.try_git("add", "--all")
        clone.try_git("commit", "--message=Save")
        if clone.try_git("pull", "--no-rebase").code == 0:
            return
        if BY == "sync":
            TOTALS["pulls that a sync finished"] += 1
            self.save(clone)
            return
        TOTALS["conflicts for a person"] += 1
        for path in clone.git("diff", "-z", "--name-only", "--diff-filter=U").split("\0")[:-1]:
            clone.write({path: re.sub(r"(?m)^(?:<{7}|={7}|>{7}).*\n", "", clone.read(path))})
        clone.commit()

    def side_branch(self):
        """A cloud agent writes in a clone of its own, pushes a branch, and is gone."""
        self.here = Clone(self.remote.clone(self.mark).root)
        self.memory, self.unsaved[self.here] = Memory(self.here.root, today=self.today), set()
        self.remember()
        self.retract()
        self.here.push_a_branch(f"claude/{self.mark}")

    def kill(self):
        if BY == "sync":
            arguments = (self.memory, self.chance.randint(5, 70), self.chance.random() * 0.004)
            child = multiprocessing.get_context("fork").Process(target=sync_and_die, args=arguments)
            child.start()
            child.join()
            assert child.exitcode in (0, -signal.SIGKILL)
            TOTALS["kills"] += bool(child.exitcode)
            if self.chance.random() < 0.7:
                self.save()

    def away(self):
        if BY == "sync":
            self.here.git("remote", "set-url", "origin", self.here.root / "gone")
            assert "was not reached" in self.memory.sync().problems[0]
            self.here.git("remote", "set-url", "origin", self.remote.root)

    def race(self):
        rival, push = (
            self.chance.choice([clone for clone in self.clones if clone is not self.here]),
            Remote.push,
        )
        with pytest.MonkeyPatch.context() as patch:

            def push_too_late(*arguments):
                patch.undo()
                self.save(rival)
                push(*arguments)

            patch.setattr(Remote, "push", push_too_late)
            self.save()
        self.save(rival)

    def faults(self, clone, known):
        """Return what a clone has wrong, of the deeds that must have reached it."""
        facts = [fact for fact in self.facts_in(clone) if not is_a_retraction(fact, clone)]
        found = Counter(map(mark_of, facts))
        live = Counter(mark_of(fact) for fact in facts if fact.status == "live")
        gone = {mark for deed, mark in self.deeds if deed != "wrote"}
        removed = {mark for deed, mark in self.deeds if deed in ("forgot", "replaced")}
        shared = Counter(fact.words for fact in facts if fact.words.startswith("Everyone"))
        faults = {
            "lost": [
                mark
                for deed, mark in known
                if deed == "wrote" and not (live if mark not in gone else found)[mark] and mark not in removed
            ],
            "doubled": [name for name, count in (live + shared).items() if name and count > 1],
            "revived": [
                mark
                for deed, mark in known
                if (deed == "retired" and live[mark]) or (deed == "forgot" and found[mark])
            ],
            "markers": clone.try_git("grep", "-lE", "^(<{7}|>{7})", "HEAD").out.split(),
        }
        return {name: marks for name, marks in faults.items() if marks}


def mark_of(fact):
    return "".join(MARK.findall(fact.words)[:1])


def age_of(fact):
    return int(mark_of(fact)[2:-1])


def is_a_retraction(fact, clone):
    return fact.path.endswith(".jsonl") and '"status"' in clone.read(fact.path).split("\n")[fact.line - 1]


def sync_and_die(memory, calls, seconds):
    """Sync, and die together with the git that has been running for a moment by then."""
    start = subprocess.Popen

    def start_or_die(*arguments, **options):
        nonlocal calls
        process, calls = start(*arguments, **options), calls - 1
        if calls == 0:
            time.sleep(seconds)
            with suppress(OSError):
                process.kill()
            os.kill(os.getpid(), signal.SIGKILL)
        return process

    subprocess.Popen = start_or_die
    memory.sync()


@needs_git
@posix_only
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + int(RUNS or 1)))
def test_no_fact_is_lost_doubled_or_revived_and_all_clones_end_equal(tmp_path, seed):
    chance, world = random.Random(seed), World(tmp_path, seed)
    for name in chance.choices(list(STEPS), list(STEPS.values()), k=100 if RUNS else 30):
        world.step(name, chance.random())
        TOTALS["steps"] += 1
    for clone in (*world.clones, *world.clones[:-1]):
        world.save(clone)
    faults = world.faults(world.clones[0], world.deeds)
    TOTALS.update({name: len(marks) for name, marks in faults.items()})
    print("So far:", dict(TOTALS))
    assert len({repo.git("rev-parse", "main") for repo in (*world.clones, world.remote)}) == 1
    if BY == "sync":
        assert (faults, world.clones[0].check().code) == ({}, 0)
        assert all(clone.is_clean for clone in world.clones)
