"""Marks a fact as no longer holding. Its words stay, so that nobody learns them anew."""

import re
from datetime import datetime

from memtend.edit.arguments import line_at
from memtend.edit.draft import Draft
from memtend.edit.remembering.new_fact import appended_row, as_prose, record_of
from memtend.memory.all_facts import facts_as_written
from memtend.memory.log import Log, log_of
from memtend.memory.roles import MEMORY
from memtend.memory.version import Version
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import RETIRED, Fact, Status
from memtend.model.finding import Edit
from memtend.model.regex import regex
from memtend.parse.blocks import LINE_MARKS, cells
from memtend.parse.core_block import core_block_lines
from memtend.parse.fields import field_name
from memtend.parse.inline import STRIKE_MARK
from memtend.parse.status import bookkeeping_names

_BLOCK_MARKS = regex(rf"{LINE_MARKS}(?:\[[ xX]\][ \t]+)?")


def fact_at(version: Version, place: str, now: datetime) -> Fact:
    path, line = line_at(version, place)
    if version.role(path) not in MEMORY:
        raise UsageError(f"`{path}` holds no memories: {version.roles.of(path)[1]}.")
    if line in core_block_lines(version.text(path)):
        raise UsageError(
            f"line {line} of `{path}` is a copy of a core memory. Name the fact where it was written."
        )
    facts = [fact for fact, _ in facts_as_written(version, [path], now.date())]
    if found := [each for each in facts if each.line <= line <= each.last_line]:
        return found[-1]
    nearest = min(
        (each.line for each in facts), key=lambda each: (each < line, abs(each - line)), default=None
    )
    hint = f" There is one on line {nearest}." if nearest else ""
    raise UsageError(f"no fact of `{path}` is on line {line}.{hint}")


def retire(draft: Draft, fact: Fact, how: Status, reason: str, agent: str | None, now: datetime) -> None:
    version = draft.version
    log = log_of(version, fact.path)
    if log.format == "jsonl":
        # Rows are never edited, and an archive is never added to.
        path = version.config.live_path(fact.path)
        fields = {"agent": agent or "unknown", **record_of(log, fact), "status": how, "reason": reason}
        draft.edit(path, [appended_row(draft.open(path).log, {**fields, "supersedes": fact.id}, now)])
        return
    if (log.format != "markdown" and fact.path.endswith(".json")) or fact.line <= log.note.front_matter.last:
        raise RefusedError(f"{fact.path}:{fact.line} cannot be struck through. Set its `status` to `{how}`.")
    by = f" by {agent}" if agent else ""
    remark = f" ({how} {now.date()}{by}: {as_prose(reason, fact.path)})"
    log = draft.open(fact.path).log
    is_row = any(fact.line in each.rows for each in log.note.blocks.tables)
    draft.edit(fact.path, _struck_row(log, fact.line, remark) if is_row else _struck_lines(log, fact, remark))
    _require_retired(draft.version, fact, now)


def _require_retired(version: Version, fact: Fact, now: datetime) -> None:
    """Read it back, since unbalanced marks in a fact can undo those that were put around it."""
    facts = (each for each, _ in facts_as_written(version, [fact.path], now.date()))
    if not any(each.line == fact.line and each.status in RETIRED for each in facts):
        raise RefusedError(f"{fact.path}:{fact.line} would not read as struck through. Edit it by hand.")


def _struck_lines(log: Log, fact: Fact, remark: str) -> list[Edit]:
    lines = log.text.lines
    opening, closing = _marks(log.text.span(fact.line, fact.last_line))
    marks = _BLOCK_MARKS.match(lines[fact.line - 1])
    assert marks is not None
    return [
        Edit(fact.line, marks.end() + 1, "", opening),
        Edit(fact.last_line, len(lines[fact.last_line - 1].rstrip()) + 1, "", closing + remark),
    ]


def _struck_row(log: Log, line: int, remark: str) -> list[Edit]:
    """The cells that say who wrote it, when, and how it stands are left as they are."""
    header = next(each for each in log.note.blocks.tables if line in each.rows)
    apart, columns = bookkeeping_names(log.version.config.aliases), log.outline.columns(header)
    filled = [
        (n, *each) for n, each in enumerate(cells(log.text.lines[line - 1])) if re.search(r"\w", each[1])
    ]
    said = [
        each for each in filled if field_name("".join(columns[each[0] : each[0] + 1])) not in apart
    ] or filled
    edits = []
    for index, start, cell in said:
        opening, closing = _marks(cell)
        reason = remark.replace("|", "\\|") * (index == said[-1][0])
        edits.append(Edit(line, start + len(cell) - len(cell.lstrip()) + 1, "", opening))
        edits.append(Edit(line, start + len(cell.rstrip()) + 1, "", closing + reason))
    return edits


def _marks(text: str) -> tuple[str, str]:
    """Tildes cannot enclose other tildes."""
    is_plain = not (
        STRIKE_MARK.search(text) or text.rstrip().endswith("~") or re.search(r"(?m)^[\W\d]*~", text)
    )
    return ("~~", "~~") if is_plain else ("<del>", " </del>" if text.rstrip().endswith("\\") else "</del>")
