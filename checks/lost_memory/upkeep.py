"""Tells the losses that are worth a warning from the ordinary upkeep of a page."""

import re
from collections.abc import Iterable

from memtend.checks.lost_memory.hunks import Part
from memtend.checks.lost_memory.losses import Loss
from memtend.checks.lost_memory.vanished import Comparison, Gap
from memtend.model.regex import regex
from memtend.parse.file_kinds import is_archived, is_log, is_working_document
from memtend.parse.status import MAIN_FIELDS
from memtend.parse.terms import CJK

_PASSING = regex(
    r"(?i)^\[[ x]\]|\[FLOW\]|\bexpires:|^(?:_[^_].*_|\*+[^*]*\*+\W*|[(（].*[)）])$|[:：]\**$"
    r"|^\W*no\b.{0,30}\byet\b|\bTBD\b|tool_?result|^아직 .{0,30}없|^まだ.{0,20}(?:ない|ません)|^暂无"
)
_OPENS_WITH_A_LINK = regex(r"[^\w\[`]*(?:\[[^\]]*\]\([^):]+\)|\[\[|`[^` ]+\.md`)")
_FEWEST_TERMS = 2
_MOST_OF_A_FILE = 0.6
_WRITTEN_IN_PLACE = 0.4
_MORE_THAN_LEFTOVERS = 0.25
_SAME_SUBJECT = 1 / 8
_MOST_OF_THE_WORDS = 0.6
_WORDS_IN_A_DIGEST = 0.25
_EARLIER_EDITS = 4
_GENERATED = regex(r"(?im)auto-?generated|^\W*generated\b|do not edit|자동 생성|自動生成|自动生成")


def is_worth_telling(loss: Loss) -> bool:
    comparison, old = loss.comparison, loss.comparison.old
    if loss.evidence != "gone" and not (loss.evidence == "merge" and _is_disposable(loss)):
        return True
    told = [each for each in loss.parts if _lasts(comparison, each)]
    # What `remember` wrote is a memory by itself, whatever becomes of the page around it.
    if any("(agent: " in each.text for each in told):
        return True
    if not told or _is_disposable(loss):
        return False
    share = len(loss.parts) / sum(each.fact is not None for each in comparison.old_parts)
    if old.format == "jsonl":
        is_told = share >= _MOST_OF_A_FILE or any(f'"{each}"' in told[0].text for each in MAIN_FIELDS)
    elif not comparison.new.exists:
        is_told = share >= _MORE_THAN_LEFTOVERS
    elif share >= _MOST_OF_A_FILE and is_log(old.path, among_topics=True):
        is_told = True
    else:
        kept_up = {each for gap in loss.gaps if _is_rewritten(comparison, gap) for each in gap.lost}
        is_told = (share >= _MOST_OF_A_FILE or not kept_up.issuperset(told)) and not _is_a_new_edition(
            loss, share
        )
    return is_told and not (_went_into_one_file(loss) or _is_a_habit(loss))


def _is_disposable(loss: Loss) -> bool:
    old, new = loss.comparison.old, loss.comparison.new
    is_generated = any(_GENERATED.search(each.text.content, 0, 400) for each in (old, new))
    return (is_working_document(old.path) or is_generated) and not old.version.config.is_configured(old.path)


def _is_a_new_edition(loss: Loss, share: float) -> bool:
    """The file has gained much on the same subject. A write in place of an append changes the subject."""
    comparison = loss.comparison
    known = {each.text for each in comparison.old_parts}
    written = [each for hunk in comparison.hunks for each in hunk.new if each.text not in known]
    is_much = comparison.size(written) >= comparison.size(loss.parts) * (
        _WRITTEN_IN_PLACE if share < _MOST_OF_A_FILE else 0.1
    )
    is_same_subject = _shared(comparison, loss.parts, written) > _SAME_SUBJECT
    return is_much and (is_same_subject or (share >= _MOST_OF_A_FILE and _is_translated(loss.parts, written)))


def _went_into_one_file(loss: Loss) -> bool:
    """What the change wrote in some other file has most of their words, or is their digest in an archive."""
    comparison = loss.comparison
    said = frozenset().union(*map(comparison.terms, loss.parts))
    pools = comparison.elsewhere.written_by_file(comparison.new.path)
    enough = (
        len(said & terms) >= len(said) * (_WORDS_IN_A_DIGEST if is_archived(path) else _MOST_OF_THE_WORDS)
        for path, terms in pools.items()
    )
    return len(loss.parts) > 1 and any(enough)


def _lasts(comparison: Comparison, part: Part) -> bool:
    """A task, a template's hint and an index's line are there to go."""
    assert part.fact is not None
    text = part.fact.text
    is_passing = _PASSING.search(text) or _OPENS_WITH_A_LINK.match(text)
    return not is_passing and len(comparison.terms(part)) >= _FEWEST_TERMS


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
    edits = old.version.history.lines_taken_out([old.path], last=_EARLIER_EDITS).get(old.path, [])
    return (
        loss.comparison.new.exists and sum(each * 2 > len(loss.parts) for each in edits) >= _EARLIER_EDITS - 1
    )
