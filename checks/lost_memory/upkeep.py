"""Tells the losses that are worth a warning from the ordinary upkeep of a page."""

import re
from collections.abc import Iterable

from memtend.checks.lost_memory.hunks import Part
from memtend.checks.lost_memory.losses import Loss
from memtend.checks.lost_memory.vanished import Comparison, Gap
from memtend.model.regex import regex
from memtend.notes.file_kinds import is_log, is_working_document
from memtend.notes.status import MAIN_FIELDS
from memtend.notes.terms import CJK

_PASSING = regex(
    r"(?i)^\[[ x]\]|\[FLOW\]|\bexpires:|^(?:_[^_].*_|\*[^*].*\*|[(（].*[)）])$|[:：]\**$"
    r"|^\W*no\b.{0,30}\byet\b|\bTBD\b|^아직 .{0,30}없|^まだ.{0,20}(?:ない|ません)|^暂无"
)
_OPENS_WITH_A_LINK = regex(r"[^\w\[`]*(?:\[[^\]]*\]\([^):]+\)|\[\[|`[^` ]+\.md`)")
_FEWEST_TERMS = 2
_MOST_OF_A_FILE = 0.6
_WRITTEN_IN_PLACE = 0.4
_EARLIER_EDITS = 4


def is_worth_telling(loss: Loss) -> bool:
    comparison, old = loss.comparison, loss.comparison.old
    if loss.evidence != "gone":
        return True
    if is_working_document(old.path) and not old.version.config.is_configured(old.path):
        return False
    told = [each for gap in loss.gaps for each in gap.lost if _lasts(comparison, each)]
    facts = sum(each.fact is not None for each in comparison.old_parts)
    is_overwritten = len(loss.parts) >= facts * _MOST_OF_A_FILE
    if old.format == "jsonl":
        told = (
            told if is_overwritten or any(f'"{each}"' in told[0].text for each in MAIN_FIELDS if told) else []
        )
    elif not is_overwritten or not _is_written_afresh(loss):
        kept_up = {each for gap in loss.gaps if _is_rewritten(comparison, gap) for each in gap.lost}
        told = [each for each in told if each not in kept_up]
    return bool(told) and not _is_a_habit(loss)


def _lasts(comparison: Comparison, part: Part) -> bool:
    """A task, a template's hint and an index's line are there to go."""
    assert part.fact is not None
    text = part.fact.text
    is_passing = _PASSING.search(text) or _OPENS_WITH_A_LINK.match(text)
    return not is_passing and len(comparison.terms(part)) >= _FEWEST_TERMS


def _is_written_afresh(loss: Loss) -> bool:
    """Tell a write in place of an append from a new edition, or a translation, of the same page."""
    comparison = loss.comparison
    written = [each for gap in loss.gaps for each in gap.unrelated if each.fact]
    if is_log(comparison.old.path, among_topics=True):
        return True
    return not (_is_translated(loss.parts, written) or _shared(comparison, loss.parts, written) > 1 / 6)


def _is_rewritten(comparison: Comparison, gap: Gap) -> bool:
    """About as much was written in the same place, and it is about the same."""
    written = [*gap.unrelated, *gap.heirs.values()]
    if comparison.size(gap.unrelated) < comparison.size(gap.lost) * _WRITTEN_IN_PLACE:
        return _shared(comparison, gap.lost, written) >= _WRITTEN_IN_PLACE
    return _is_translated(gap.lost, written) or _shared(comparison, gap.lost, written) > 0


def _shared(comparison: Comparison, lost: Iterable[Part], written: Iterable[Part]) -> float:
    was, now = (frozenset().union(*map(comparison.terms, each)) for each in (lost, written))
    return len(was & now) / max(len(was), 1)


def _is_translated(lost: list[Part], written: list[Part]) -> bool:
    was, now = (" ".join(each.text for each in parts) for parts in (lost, written))
    was_cjk, is_cjk = (len(re.findall(f"[{CJK}]", each)) * 10 > len(each) for each in (was, now))
    return was_cjk != is_cjk and len(written) * 2 >= len(lost)


def _is_a_habit(loss: Loss) -> bool:
    """A page from which nearly every commit takes as much is one of current state, whatever its name."""
    old = loss.comparison.old
    edits = old.version.timeline.lines_taken_out([old.path], last=_EARLIER_EDITS).get(old.path, [])
    return (
        loss.comparison.new.exists and sum(each * 2 > len(loss.parts) for each in edits) >= _EARLIER_EDITS - 1
    )
