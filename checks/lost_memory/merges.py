"""What a merge has dropped of one side's work: facts that it wrote, and retractions that it made."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend.checks.lost_memory import is_guarded
from memtend.checks.lost_memory.elsewhere import Elsewhere
from memtend.checks.lost_memory.hunks import Part, parts_of
from memtend.checks.lost_memory.losses import Loss, compared, losses
from memtend.model.fact import RETIRED
from memtend.repo.edits import edited_file
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version


class Revival(NamedTuple):
    """A fact that one side struck through, and that stands again after the merge."""

    log: Log
    live: Part
    struck: Part
    side: Log


class Merge:
    def __init__(self, result: Version, sides: Sequence[Version]) -> None:
        self._result, self._sides = result, sides
        commit = result.workspace.fork_point(*(each.snapshot.tips[0] for each in sides[:2]))
        self._fork = result.at_commit(commit) if commit else None

    def dropped(self, now: Version) -> Iterator[Loss]:
        """`now` is the merge itself, or a later version in which the facts are still missing."""
        for side, path in self._changed_on_a_side():
            others = [log_of(each, path) for each in self._sides if each is not side]
            merged = {each for log in others for each in _ids(log)}
            loss = self._lost(self._result, side, path, merged, others)
            if loss and now is not self._result:
                later = self._lost(now, side, path, merged, others)
                loss = later and later.keeping(loss.parts)
            if loss and loss.gaps:
                yield loss

    def lost_by_hand(self, paths: Sequence[str]) -> Iterator[Loss]:
        """What every side had, only whoever settled the merge can have taken out."""
        first, *others = self._sides
        shared = [
            path for path in paths if all(edited_file(self._result, each, path).taken_out for each in others)
        ]
        for loss in losses(self._result, first, shared):
            ids = set.intersection(*(_ids(log_of(each, loss.comparison.old.path)) for each in others))
            if (
                kept := loss.keeping([each for each in loss.parts if each.fact and each.fact.id in ids])
            ).gaps:
                yield kept

    def revived(self, now: Version) -> Iterator[Revival]:
        for side, path in self._changed_on_a_side(even_if_kept=True):
            if self._fork is None or "~~" not in (log := log_of(side, path)).text.content:
                continue
            own = {each.fact.id: each for each in parts_of(log) if each.fact}
            struck = (_ids(log_of(self._fork, path), only_live=True) & own.keys()) - _ids(log, only_live=True)
            struck &= _ids(log_of(self._result, path), only_live=True)
            for part in parts_of(log_of(now, path)) if struck else ():
                if part.fact and part.fact.status == "live" and part.fact.id in struck:
                    yield Revival(log_of(now, path), part, own[part.fact.id], log)

    def _changed_on_a_side(self, *, even_if_kept: bool = False) -> Iterator[tuple[Version, str]]:
        for side in self._sides:
            own = set(side.changed_since(self._fork) if self._fork else side.files)
            for path in self._result.changed_since(side):
                is_its_own = path in own and is_guarded(side, path)
                if is_its_own and (even_if_kept or edited_file(self._result, side, path).taken_out):
                    yield side, path

    def _lost(
        self, now: Version, side: Version, path: str, merged: set[str], others: list[Log]
    ) -> Loss | None:
        comparison = compared(now, side, path, Elsewhere(now, side), merged)
        if comparison is None:
            return None
        loss, older = Loss(comparison, comparison.gaps(), "merge"), self._fork and log_of(self._fork, path)
        # What the other side has too is `lost_by_hand`'s.
        known = merged | (_ids(older) if older else set())
        own = [each for each in loss.parts if each.fact and each.fact.id not in known]
        contested = self._edited_on_both_sides(side, others) if own else set()
        return loss.keeping([each for each in own if each not in contested])

    def _edited_on_both_sides(self, side: Version, others: list[Log]) -> set[Part]:
        """Of two new wordings of one fact, a merge has to choose one."""
        fork, path = self._fork, others[0].path
        if fork is None or not fork.snapshot.is_file(path):
            return set()
        versions = (side, *(each.version for each in others))
        comparisons = (compared(each, fork, path, Elsewhere(each, fork)) for each in versions)
        own, *theirs = (each.reworded() if each else {} for each in comparisons)
        return {new for old, new in own.items() if any(old in each for each in theirs)}


def unstruck(version: Version, earlier: Version, path: str) -> Iterator[Revival]:
    """Outside a merge, that is what a stale copy of the note does when it is written back."""
    if not any("~~" in each for each in edited_file(version, earlier, path).taken_out):
        return
    old, new = log_of(earlier, path), log_of(version, path)
    standing, texts = _ids(old, only_live=True), {each.text for each in parts_of(new)}
    struck = {
        each.fact.id: each
        for each in parts_of(old)
        if each.fact and each.fact.status in RETIRED and each.text not in texts
    }
    for part in parts_of(new):
        if part.fact and part.fact.status == "live" and part.fact.id in struck.keys() - standing:
            yield Revival(new, part, struck[part.fact.id], old)


def _ids(log: Log, *, only_live: bool = False) -> set[str]:
    facts = (each.fact for each in parts_of(log) if each.fact)
    return {each.id for each in facts if each.status == "live" or not only_live}
