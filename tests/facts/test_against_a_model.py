"""Random writes and edits by hand, held against a plain list of what should be there.

`MEMTEND_MODEL_RUNS=400` makes it a long run, with new random choices.
"""

import json
import os
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support.repo import HAS_GIT, Repo

from memtend.api import Memory, RefusedError, UsageError

LOG, JOURNAL, PEOPLE, HERMES = "episodes.jsonl", "memory/journal.md", "memory/people.md", "memories/MEMORY.md"
FILES = {
    ".memtend.yaml": f"collections:\n  journal: {{files: {JOURNAL}, entry: item, append_only: true}}\n"
    f"  episodes: {{files: {LOG}, append_only: true}}\n",
    "AGENTS.md": "# Agents\n",
    LOG: "",
    JOURNAL: "# Journal\n",
    PEOPLE: "# People\n\n## Alice\n\n- Likes jazz\n\n## Bob\n\n- Likes jazz\n",
    HERMES: "Mina has diabetes\n§\nJun likes\nfootball\n",
    "memory/cars.md": "# Cars\n\n- The Volvo\n  - Is leased\n    - Until May\n- The Honda\n  - Is leased\n",
    "memory/rules.md": "# Rules\n\nNever do any of these:\n\n- Push on a Friday\n- Delete a backup\n",
    "memory/table.md": "---\nagent: codex\n---\n# Table\n\nA wrapped\nparagraph.\n\n"
    "| Host | Port |\n|---|---|\n| db | 5432 |\n",
    "memory/saved.md": "\ufeff# 메모\r\n\r\n・서울에 산다\r\n・東京で働く",
}
AT_FIRST = {
    PEOPLE: [("People", "Alice", "Likes jazz"), ("People", "Bob", "Likes jazz")],
    HERMES: [("Mina has diabetes",), ("Jun likes football",)],
    "memory/cars.md": [
        ("Cars", "The Volvo"),
        ("Cars", "The Volvo", "Is leased"),
        ("Cars", "The Volvo", "Is leased", "Until May"),
        ("Cars", "The Honda"),
        ("Cars", "The Honda", "Is leased"),
    ],
    "memory/rules.md": [
        ("Rules", "Never do any of these:"),
        ("Rules", "Never do any of these:", "Push on a Friday"),
        ("Rules", "Never do any of these:", "Delete a backup"),
    ],
    "memory/table.md": [("Table", "A wrapped paragraph."), ("Table", "db · 5432")],
    "memory/saved.md": [("메모", "서울에 산다"), ("메모", "東京で働く")],
}
LEAD_IN = "Never do any of these:"
NEAR_EQUALS = [
    "Take 12 pills", "Take 1~2 pills", "take 12 pills", "Take 1.2 pills", "Take 12 pills?",
    "The balance is $500", "The balance is -$500", "Use `git branch -d`", "Use `git branch -D`",
    "약은 12알", "약은 1~2알", "좋아요~~ 내일~~ 봐요", "薬は１２錠", "薬は12錠",
    "दाल खाओ", "दिल खाओ", "ข้าว", "ข่าว",
    "Order 1 (status: shipped)", "Order 1 (status: lost)", "Status: deprecated", "Flight (date: 2026-01-05)",
    "See [it](https://a.invalid/1)", "See [it](https://a.invalid/2)", "Likes jazz", "# not a title",
    "1. first", "C:\\_tmp\\", "__init__.py", "List<String> <!-- x", "Meet ~~Tue~~ Wed", "[ ] a box", "a | b",
    "§ 12 applies",
]  # fmt: skip
TEXTS = st.sampled_from(NEAR_EQUALS)
DESTINATIONS = st.sampled_from(
    [*((path, None) for path in (LOG, LOG, JOURNAL, *AT_FIRST)), (PEOPLE, "Alice"), (PEOPLE, "Bob")]
)
PICK = st.integers(0, 10**6)
STEPS = Counter()


@dataclass
class Known:
    note: str
    setting: tuple
    words: str
    place: str = ""
    """As it was first given. Lines move, and it is not kept up."""
    mark: str = "live"
    pinned: bool = False
    expires: date | None = None

    @property
    def key(self):
        return self.note, self.setting, self.words

    @property
    def id(self):
        return self.place.rpartition("@")[2]


class Memories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.repo = Repo.init(Path(tempfile.mkdtemp()).resolve())
        self.repo.commit(FILES)
        self.today, self.banned, self.forgotten_ids, self.by_hand = date(2026, 3, 1), set(), set(), 0
        self.known = [Known(note, each[:-1], each[-1]) for note, rows in AT_FIRST.items() for each in rows]
        for known in self.known:
            known.place = self.current(known).place

    def teardown(self):
        shutil.rmtree(self.repo.root, ignore_errors=True)

    @property
    def memory(self):
        return Memory(self.repo.root, today=self.today)

    def status(self, known):
        return "expired" if known.mark == "live" and (known.expires or date.max) < self.today else known.mark

    def state(self, known):
        return (*known.key, self.status(known), known.pinned, known.expires)

    def stored(self):
        """Return each fact with its state. A row that only retires another is none."""
        found = []
        for fact in self.memory.facts():
            note = {"episodes": LOG, "journal": JOURNAL}.get(Path(fact.path).name.split("-")[0], fact.path)
            row = json.loads(self.repo.read(fact.path).split("\n")[fact.line - 1]) if note == LOG else {}
            if "status" not in row:
                found.append((fact, (note, fact.setting, fact.words, fact.status, fact.pinned, fact.expires)))
        return found

    def current(self, known):
        found = [fact for fact, state in self.stored() if state == self.state(known)]
        return next(each for each in found if known.id in ("", each.id))

    def name_of(self, known, how):
        """A stale place, unless the fact has a twin in its note: then only the line tells them apart."""
        others = [each for each in self.known if each is not known]
        if known.id in self.forgotten_ids or any(
            (each.id, each.note) == (known.id, known.note) for each in others
        ):
            # Until a commit, a place cannot show which twin has slid onto its line.
            self.repo.commit()
            return self.current(known).place
        if how == "id" and all(each.id != known.id for each in others):
            return known.id
        if how == "words" and all(known.words not in each.words for each in others):
            return known.words
        return known.place

    def under(self, known):
        inside = (*known.setting, known.words)
        return [
            each for each in self.known if each.note == known.note and each.setting[: len(inside)] == inside
        ]

    def retire(self, known, mark):
        nested = [] if known.words == LEAD_IN else self.under(known)
        for each in (known, *nested):
            each.mark = mark if each.mark == "live" else each.mark

    def written(self, outcome, note, text, *, pin, expires, old=None):
        """Take in what `remember` has acknowledged."""
        fact = next(each for each, _ in self.stored() if each.place == outcome.place)
        assert fact.words == text
        assert not fact.context or (old and fact.setting == old.setting)
        new = Known(note, fact.setting, text, outcome.place, pinned=pin, expires=expires)
        assert new.key not in self.banned
        twins = [each for each in self.known if each.key == new.key and self.status(each) == "live"]
        twins = [each for each in twins if each is not old]
        twin = next((each for each in twins if each.expires == expires), None)
        if twin is None and twins and old is None:
            old = twins[0]
        if old:
            new.pinned |= old.pinned
            self.retire(old, "superseded")
        if twin and new.pinned and not twin.pinned and note == LOG:
            self.retire(twin, "superseded")
        elif twin:
            twin.pinned |= new.pinned
            return
        self.known.append(new)

    def require_a_ban(self, error, note, text):
        assert "was forgotten" in str(error), error.findings
        assert any((each[0], each[2]) == (note, text) for each in self.banned)

    @rule(text=TEXTS, where=DESTINATIONS, pin=st.booleans(), days=st.none() | st.integers(0, 3))
    def remember(self, text, where, pin, days):
        (note, heading), expires = where, None if days is None else self.today + timedelta(days)
        options = {"kind": "gotcha"} if note == LOG else {"file": note, "heading": heading}
        try:
            outcome = self.memory.remember(text, agent="claude", pin=pin, expires=expires, **options)
        except RefusedError as error:
            self.require_a_ban(error, note, text)
        else:
            self.written(outcome, note, text, pin=pin, expires=expires)

    @precondition(lambda self: any(each.mark == "live" for each in self.known))
    @rule(pick=PICK, text=TEXTS, how=st.sampled_from(["place", "id", "words"]))
    def supersede(self, pick, text, how):
        old = chosen([each for each in self.known if each.mark == "live"], pick)
        options = {"kind": "gotcha"} if old.note == LOG else {"file": old.note}
        try:
            outcome = self.memory.remember(
                text, agent="codex", supersedes=self.name_of(old, how), reason="Changed", **options
            )
        except RefusedError as error:
            self.require_a_ban(error, old.note, text)
        else:
            if outcome.place.endswith(old.id) and not outcome.retired:
                assert (text, outcome.plan) == (old.words, ())
                return
            assert outcome.retired[0].words == old.words
            self.written(outcome, old.note, text, pin=False, expires=None, old=old)

    @precondition(lambda self: self.known)
    @rule(pick=PICK, how=st.sampled_from(["place", "id", "words"]))
    def retract(self, pick, how):
        known = chosen(self.known, pick)
        outcome = self.memory.retract(self.name_of(known, how), reason="Wrong: see (this)", agent="claude")
        assert known.words in outcome.account[0]
        self.retire(known, "retracted")

    @precondition(lambda self: self.known)
    @rule(pick=PICK, how=st.sampled_from(["place", "id", "words"]))
    def forget(self, pick, how):
        known = chosen(self.known, pick)
        name, under = self.name_of(known, how), self.under(known)
        if any(each.mark == "live" for each in under):
            with pytest.raises(RefusedError, match="stand under"):
                self.memory.forget(name, reason="Asked")
            return
        if known.words == LEAD_IN:
            return
        self.memory.forget(name, reason="Asked")
        going = [known, *under]
        going += [
            each for each in self.known if each.mark != "live" and any(each.key == one.key for one in going)
        ]
        self.known = [each for each in self.known if all(each is not one for one in going)]
        self.forgotten_ids |= {each.id for each in going}
        self.banned |= {each.key for each in going} - {each.key for each in self.known}
        if all(each.id != known.id for each in self.known):
            with pytest.raises(UsageError, match="was forgotten"):
                self.memory.forget(known.place, reason="Sent again")

    @precondition(lambda self: self.known)
    @rule(pick=PICK, text=TEXTS, supersedes=st.booleans())
    def take_back_a_commit(self, pick, text, supersedes):
        """A retraction or a successor is committed and undone, which must leave everything as it was."""
        self.commit()
        name = self.name_of(chosen(self.known, pick), "place")
        with suppress(RefusedError):
            if supersedes:
                self.memory.remember(f"{text} again", agent="gemini", supersedes=name)
            else:
                self.memory.retract(name, reason="A mistake", agent="gemini")
        self.memory.undo(self.repo.commit())

    @precondition(lambda self: any(each.mark == "live" for each in self.known))
    @rule(pick=PICK)
    def retract_and_undo(self, pick):
        known = chosen([each for each in self.known if each.mark == "live"], pick)
        self.memory.undo(self.memory.retract(self.name_of(known, "place"), reason="A mistake").place)

    @rule(days=st.sampled_from([1, 2, 100]))
    def let_time_pass(self, days):
        self.today += timedelta(days)

    @rule()
    def rotate(self):
        self.memory.rotate(before=self.today)

    @rule()
    def commit(self):
        errors = [each for each in self.repo.gate().findings if each.new and each.severity == "error"]
        assert not errors
        self.repo.commit()

    @rule(note=st.sampled_from([PEOPLE, "memory/cars.md", "memory/saved.md", HERMES]))
    def write_above_by_hand(self, note):
        self.by_hand += 1
        words, text = (
            f"Typed by hand, number {self.by_hand}.",
            self.repo.read(note) if (self.repo.root / note).exists() else "",
        )
        if note == HERMES:
            known, text = Known(note, (), words), f"{words}\n§\n{text}"
        else:
            title, _, rest = text.partition("\n")
            known, text = Known(note, (title.strip("\ufeff# \r"),), words), f"{title}\n\n{words}\n\n{rest}"
        self.repo.write({note: text})
        known.place = self.current(known).place
        self.known.append(known)

    @rule(note=st.sampled_from([PEOPLE, "memory/cars.md", "memory/rules.md"]))
    def wrap_by_hand(self, note):
        self.repo.write(
            {
                note: self.repo.read(note)
                .replace("- Likes jazz", "- Likes\n  jazz")
                .replace("- The ", "* The ")
            }
        )

    @invariant()
    def each_fact_is_there_once_as_written(self):
        STEPS["all"] += 1
        stored = self.stored()
        assert Counter(state for _, state in stored) == Counter(map(self.state, self.known))
        live = {fact.place for fact, _ in stored if fact.status == "live"}
        found = self.memory.recall("pills jazz leased 12알 balance", limit=1000)
        assert {each.place for each in found} <= live
        served = {place for each in found for place in (each.place, *each.copies)}
        assert {fact.place for fact, _ in stored if fact.status == "live" and "pills" in fact.words} <= served


def chosen(known, pick):
    return known[pick % len(known)]


@pytest.mark.skipif(not HAS_GIT, reason="needs git")
def test_every_acknowledged_fact_is_there_once_and_no_other_changes():
    runs = int(os.environ.get("MEMTEND_MODEL_RUNS", "0"))
    run_state_machine_as_test(
        Memories,
        settings=settings(
            max_examples=runs or 2,
            stateful_step_count=40 if runs else 20,
            derandomize=not runs,
            database=None,
            deadline=None,
            report_multiple_bugs=False,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(f"{STEPS['all']:,} states were checked.")
