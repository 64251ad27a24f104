"""Marks a fact as no longer holding. Its words stay, so that nobody learns them anew."""

import re
from datetime import datetime

from memtend.edit.draft import Draft
from memtend.edit.remembering.new_fact import appended_row, as_prose, record_of
from memtend.facts.diff import Diff
from memtend.facts.identity import is_nested_in, key_of
from memtend.facts.wording import with_listing
from memtend.model.errors import RefusedError
from memtend.model.fact import RETIRED, SEE_THE_NEWER, Fact, Status
from memtend.model.finding import Edit
from memtend.model.regex import regex
from memtend.parse.blocks import LINE_MARKS, cells
from memtend.parse.conflicts import CONFLICT_MARK
from memtend.parse.fields import field_name
from memtend.parse.inline import STRIKE_MARK
from memtend.parse.markdown_entries import entry_marks
from memtend.parse.status import bookkeeping_names
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version

_BLOCK_MARKS = regex(rf"{LINE_MARKS}(?:\[[ xX]\][ \t]+)?")
_STRIKE_TAGS = ("del", "s", "strike")


def retire(draft: Draft, fact: Fact, how: Status, reason: str, agent: str | None, now: datetime) -> None:
    """Strike a fact through in a note, or append the row that retires it in a log of JSONL."""
    version = draft.version
    log = log_of(version, fact.path)
    if log.format == "jsonl":
        # Rows are never edited, and an archive is never added to.
        path = version.config.live_path(fact.path)
        fields = {
            "agent": agent or "unknown",
            **record_of(version, fact),
            "status": how,
            "reason": reason,
        }
        draft.edit(path, [appended_row(draft.open(path).log, {**fields, "supersedes": fact.id}, now)])
        return
    if (log.format != "markdown" and fact.path.endswith(".json")) or fact.line <= log.note.front_matter.last:
        raise RefusedError(f"{fact.place} cannot be struck through. Set its `status` to `{how}`.")
    by = f" by {agent}" if agent else ""
    remark = f" ({how} {now.date()}{by}: {as_prose(reason, fact.path, labels=True)})"
    log = draft.open(fact.path).log
    is_row = not entry_marks(log.text) and any(fact.line in table.rows for table in log.note.blocks.tables)
    draft.edit(fact.path, _struck_row(log, fact.line, remark) if is_row else _struck_lines(log, fact, remark))


def reason_for_superseding(old: Fact, new: Fact, given: str | None) -> str:
    """Return what is written on a superseded fact. It names the other note, if its successor is in one."""
    if old.path == new.path:
        return given or SEE_THE_NEWER
    return f"{given}; see {new.path}" if given else f"see {new.path}"


def retired_with(changes: Diff, fact: Fact | None, before: Version) -> list[Fact]:
    """Return a fact as a draft retires it, and then what stands under it or is the very same fact.

    Refuse a draft that fails to retire it, as unbalanced marks in its text can, or that changes any other.
    """
    retired: list[Fact] = []
    harmed = [gone for gone in changes.removed if not _stands_in_for_text(gone, before)]
    harmed += [old for old, new in changes.moved if old.setting != new.setting]
    for old, new in changes.changed:
        if fact and new.status in RETIRED and _goes_with(old, fact, before):
            retired.insert(0 if old == fact else len(retired), new)
        else:
            harmed.append(old)
    if fact and (fact in harmed or not retired):
        raise RefusedError(f"{fact.place} would not read as struck through. Edit it by hand.")
    if harmed:
        opening = "that would change other facts too, so nothing was written:"
        raise RefusedError(with_listing(opening, harmed))
    return retired


def _stands_in_for_text(fact: Fact, version: Version) -> bool:
    """Tell whether a fact is a heading or front matter. Those are facts only while no text follows."""
    note = log_of(version, fact.path).outline.note
    return fact.line <= note.front_matter.last or any(
        heading.line == fact.line for heading in note.blocks.headings
    )


def _goes_with(other: Fact, fact: Fact, version: Version) -> bool:
    """Tell whether retiring a fact rightly retires another: the same fact, or one that is nested in it."""
    live_path = version.config.live_path
    is_within = is_nested_in(other, fact) or (key_of(other), other.repo) == (key_of(fact), fact.repo)
    return is_within and live_path(other.path) == live_path(fact.path)


def _struck_lines(log: Log, fact: Fact, remark: str) -> list[Edit]:
    lines = log.text.lines
    opening, closing = _strike_marks(log.text.span(fact.line, fact.last_line))
    marks = _BLOCK_MARKS.match(lines[fact.line - 1])
    assert marks is not None
    return [
        Edit(fact.line, marks.end() + 1, "", opening),
        Edit(fact.last_line, len(lines[fact.last_line - 1].rstrip()) + 1, "", closing + remark),
    ]


def _struck_row(log: Log, line: int, remark: str) -> list[Edit]:
    """Strike a row's cells, but for those that say who wrote it, when, and how it stands."""
    table = next(table for table in log.note.blocks.tables if line in table.rows)
    bookkeeping = bookkeeping_names(log.version.config.aliases)
    names = dict(enumerate(map(field_name, log.outline.columns(table))))
    row = enumerate(cells(CONFLICT_MARK.sub("", log.text.lines[line - 1])))
    filled = [(column, start, cell) for column, (start, cell) in row if re.search(r"\w", cell)]
    worded = [(column, start, cell) for column, start, cell in filled if names.get(column) not in bookkeeping]
    struck, edits = worded or filled, []
    for number, (_, start, cell) in enumerate(struck, 1):
        opening, closing = _strike_marks(cell)
        if number == len(struck):
            closing += remark.replace("|", "\\|")
        edits.append(Edit(line, start + len(cell) - len(cell.lstrip()) + 1, "", opening))
        edits.append(Edit(line, start + len(cell.rstrip()) + 1, "", closing))
    return edits


def _strike_marks(text: str) -> tuple[str, str]:
    """Return what opens and closes a strike around a text: `~~`, or else a tag that it does not use."""
    is_plain = not (
        STRIKE_MARK.search(text) or text.rstrip().endswith(("~", "\\")) or re.search(r"(?m)^[\W\d]*~", text)
    )
    if is_plain:
        return "~~", "~~"
    tag = next((name for name in _STRIKE_TAGS if f"</{name}>" not in text.lower()), "del")
    return f"<{tag}>", f" </{tag}>" if text.rstrip().endswith("\\") else f"</{tag}>"
