"""Merges two versions of a Markdown note by its facts, and proves a merge of them right."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from memtend.edit.merging.joining import Joined
from memtend.edit.merging.matching import Versions
from memtend.edit.merging.parts import Part
from memtend.facts.diff import diff
from memtend.facts.identity import without_its_box
from memtend.model.fact import RETIRED, Fact
from memtend.parse.conflicts import conflict_mark
from memtend.parse.file_kinds import is_log
from memtend.repo.log import Log
from memtend.repo.losses import replacements


class Notes(NamedTuple):
    """A note in the base and on both sides."""

    base: Log
    ours: Log
    theirs: Log

    @property
    def is_a_log(self) -> bool:
        """Tell whether the same words, written twice, tell of two events."""
        log = self.ours
        is_append_only = log.version.config.is_append_only(log.path)
        return is_append_only or log.shape != "file" or is_log(log.path, among_topics=True)

    def are_kept_in(self, result: Log) -> bool:
        """Tell whether a merge has each fact that a side added or both kept, and revives none."""
        base, ours, theirs, merged = map(_facts, (*self, result))
        if len(result.document.flaws) > max(len(side.document.flaws) for side in self):
            return False
        settings: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for fact in merged:
            settings[self._name(fact)].add(fact.setting)
        changes = diff(base, ours), diff(base, theirs)
        # A side may have renamed a heading, or reworded the line that a list stands under.
        renamed: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for old, new in (pair for change in changes for pair in change.pairs):
            renamed[old.setting].add(new.setting)
        for fact in (fact for change in changes for fact in change.added):
            if settings[self._name(fact)].isdisjoint(_with_renamed(fact.setting, renamed)):
                return False
        kept_by_us, kept_by_them = (dict(change.pairs) for change in changes)
        if _ids(old for old in kept_by_us if old in kept_by_them) - _ids(merged):
            return False
        for side, change, others in ((ours, *changes), (theirs, *changes[::-1])):
            retired = {new.id for _, new in change.changed if new.status in RETIRED}
            if not retired.isdisjoint(_live_ids(merged) - _live_ids([*side, *others.added])):
                return False
        return True

    def are_doubled_in(self, result: Log) -> bool:
        """Tell whether a merge has some fact more often than either side has."""
        ours, theirs, merged = (
            Counter((self._name(fact), fact.setting) for fact in _facts(log))
            for log in (self.ours, self.theirs, result)
        )
        return bool(merged - (ours | theirs))

    def conflict_marks(self, versions: Mapping[Part, Versions], joined: Joined) -> dict[Versions, str]:
        """Return the comment for each fact that is left of one which both sides changed differently."""
        marks: dict[Versions, str] = {}
        for old, heirs in self._contested(versions, joined).items():
            live = [same for same in heirs if all(_is_live(part) for part in same.sides)]
            if len(live) > 1:
                marks |= dict.fromkeys(live, conflict_mark(old.id))
            elif live and len(live[0].sides) == 1 and not self.is_a_log:
                marks[live[0]] = conflict_mark(None)
        return marks

    def _contested(self, versions: Mapping[Part, Versions], joined: Joined) -> dict[Fact, set[Versions]]:
        """Map each fact that one side removed and the other touched to what is left of it."""
        removed = {
            same.base.fact: same
            for same in versions.values()
            if same.base and same.base.fact and same.base.kind != "heading" and len(same.sides) < 2
            if not same.sides or same in joined.kept
        }
        heirs = {old: {same} & joined.kept for old, same in removed.items()}
        for log, side in ((self.ours, "ours"), (self.theirs, "theirs")) if removed else ():
            added = {part.fact: same for same in versions.values() if (part := getattr(same, side))}
            for new, olds in replacements(self.base, log).items():
                for old in removed.keys() & olds:
                    if new in added and (new.agent, new.date) == (old.agent, old.date):
                        heirs[old].add(added[new])
        return heirs

    def _name(self, fact: Fact) -> str:
        return fact.id if self.is_a_log else without_its_box(fact.words)


def _facts(log: Log) -> list[Fact]:
    """Return a note's facts, without a heading or front matter that is one only while no text follows."""
    if not log.exists:
        return []
    headings, top = {heading.line for heading in log.note.blocks.headings}, log.note.front_matter.last
    return [fact for fact, _ in log.facts if fact.line > top and fact.line not in headings]


def _with_renamed(
    setting: tuple[str, ...], renamed: Mapping[tuple[str, ...], set[tuple[str, ...]]]
) -> Iterator[tuple[str, ...]]:
    """Yield a setting, and what it is once an outer part of it has changed as it did for other facts."""
    yield setting
    for old, news in renamed.items():
        for new in news - {old}:
            # What the two end with alike was not renamed, and may be another subsection.
            for length in range(min(len(old), len(new)) + 1):
                outer = old[: len(old) - length]
                if old[len(outer) :] == new[len(new) - length :] and setting[: len(outer)] == outer:
                    yield (*new[: len(new) - length], *setting[len(outer) :])


def _is_live(part: Part) -> bool:
    return part.fact is not None and part.fact.status not in RETIRED


def _ids(facts: Iterable[Fact]) -> Counter[str]:
    return Counter(fact.id for fact in facts)


def _live_ids(facts: list[Fact]) -> Counter[str]:
    return _ids(fact for fact in facts if fact.status not in RETIRED)
