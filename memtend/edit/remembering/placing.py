"""Puts a new fact into its file, and reads it back."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from memtend.edit.draft import Draft
from memtend.edit.new_passage import inserted_under, new_passage
from memtend.edit.remembering.new_fact import NewFact, appended_row, as_prose, fields_of_row
from memtend.facts.diff import diff
from memtend.facts.wording import FACTS_HEADING
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import STANDING, Fact, on_day
from memtend.model.finding import Splice
from memtend.model.regex import regex
from memtend.parse.blocks import Heading
from memtend.parse.core_block import core_block_lines
from memtend.parse.markdown_entries import entry_marks
from memtend.parse.outline import Frame, Line
from memtend.parse.setting import LIST_MARK, end_of_nested
from memtend.parse.text import nfc
from memtend.repo.facts import with_rows_about
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.version import Version

_FACTS_IN = {"ko": "사실", "ja": "事実"}
_HERMES_MEMORY = regex(r"(?:^|/)memories/(?:MEMORY|USER)\.md$")


def place_fact(draft: Draft, path: str, new: NewFact, now: datetime) -> Fact:
    """Add the fact to the draft, and return it as it reads there."""
    file = draft.open(path)

    def read(version: Version) -> Log:
        return log_of(with_rows_about(version, [path], new.subjects), path)

    had = [fact for fact, _ in read(file.log.version).facts]
    old = _goes_beside(new, path)
    for splices in _ways_to_write(file.log, new, now):
        draft.put(path, file.saved.edited(splices).encoded())
        log = read(draft.version)
        added = diff(had, [fact for fact, _ in log.facts]).added
        # Below `Never do any of these:`, it would say the opposite.
        if all(fact.context in ((), old and old.context) for fact in added):
            return _read_back(log, added, new, now)
    raise RefusedError(f"in `{path}` this would stand under another line. Name a heading with `--heading`.")


def _goes_beside(new: NewFact, path: str) -> Fact | None:
    """Return the fact that a new one supersedes, if the new one is to stand next to it."""
    old = new.supersedes
    return old if old and old.path == path and not new.heading else None


def _read_back(log: Log, added: list[Fact], new: NewFact, now: datetime) -> Fact:
    """Return the one fact that was added. Refuse if it is not as given, or would not hold."""
    text = nfc(new.text)
    is_whole = len(added) == 1 and (
        text in added[0].words if log.format == "jsonl" else text == added[0].words
    )
    if not is_whole or (added[0].agent, added[0].date) != (new.agent.casefold(), now.date()):
        raise RefusedError(
            f"in `{log.path}` this would not read as one fact of yours. Close any code fence or comment "
            "that the file or the text leaves open."
        )
    fact = on_day(added[0], now.date())
    for entry, record in log.version.shared(Forgotten).come_back(log):
        if fact.line in entry.lines:
            raise RefusedError(
                f"this was forgotten on {record.date}, so it may not come back. If the owner wants it again, "
                "delete its row in `.memtend/forgotten.jsonl`."
            )
    if fact.status not in STANDING:
        raise RefusedError(
            f"in `{log.path}` this would be {fact.status} from the start, as what it stands under is. "
            "Name another place with `--topic`, `--file` or `--heading`."
        )
    return fact


def _ways_to_write(log: Log, new: NewFact, now: datetime) -> Iterator[list[Splice]]:
    """Yield the edits that would add the fact, the most natural first."""
    if log.format == "jsonl":
        yield [appended_row(log, fields_of_row(log, new), now)]
        return
    if log.shape in ("row", "section"):
        name = log.version.config.collections_of(log.path)[0].name
        raise UsageError(
            f"an entry of `{log.path}` has fields of its own. Use `memtend add {name} KEY=VALUE`."
        )
    text = new.as_prose(log, now.date())
    signed = new.signed(text, now.date())
    lines, old = log.text.lines, _goes_beside(new, log.path)
    if log.shape == "item":
        yield new_passage(log, {"text": text, **new.signature(now.date())}, now.date())
        yield [_at_the_top(log, f"- {signed}", log.outline.frame(len(lines) + 1))]
    elif _is_hermes_memory(log):
        last = log.outline.text_end(len(lines))
        needs_a_mark = last and lines[last - 1].strip() != "§"
        yield [Splice(last + 1, 0, ("§", signed) if needs_a_mark else (signed,))]
    elif old and (mark := LIST_MARK.match(lines[old.line - 1])):
        yield [Splice(end_of_nested(lines, old.line, old.last_line) + 1, 0, (mark[0] + signed,))]
    else:
        frame = (
            log.outline.frame(old.line)._replace(columns=(), table_lines=())
            if old
            else frame_for(log, new.heading)
        )
        yield inserted_under(frame, log, "item", [f"- {signed}"])
        yield from _other_ways_to_write(log, f"- {signed}", frame, has_heading=bool(new.heading))


def _is_hermes_memory(log: Log) -> bool:
    """Tell whether a file parts its entries with `§`, as Hermes does."""
    if entry_marks(log.text):
        return True
    # A file with a single entry has no mark yet. One with headings or a list was written otherwise.
    copied = core_block_lines(log.text)
    own = [statement for statement in log.statements if statement.line not in copied]
    is_one_entry = len(own) <= 1 and not any(
        LIST_MARK.match(statement.text) or statement.text[0] == "#" for statement in own
    )
    return is_one_entry and bool(_HERMES_MEMORY.search(log.path))


def _other_ways_to_write(log: Log, item: str, frame: Frame, *, has_heading: bool) -> Iterator[list[Splice]]:
    """Yield other places for an item, in case the section ends in a list that has a lead-in line."""
    free = [
        fact
        for fact, entry in log.facts
        if not fact.context
        and LIST_MARK.match(entry.text)
        and log.outline.frame(fact.line).titles == frame.titles
    ]
    if free:
        yield [Splice(end_of_nested(log.text.lines, free[-1].line, free[-1].last_line) + 1, 0, (item,))]
    if not (has_heading or any(FACTS_HEADING.fullmatch(title) for _, title in frame.titles)):
        yield inserted_under(_new_section(log, None), log, "item", [item])
    yield [_at_the_top(log, item, frame)]


def _at_the_top(log: Log, item: str, frame: Frame) -> Splice:
    """Put an item first in its section."""
    above = max(log.note.front_matter.last, *core_block_lines(log.text)[-1:], 0)
    if frame.heading_lines:
        above = frame.heading_lines[-1][-1].origin
    is_spaced = not log.text.span(above + 1, above + 1).strip()
    return Splice(above + 1, 0, (*([""] if above else []), item, *([] if is_spaced else [""])))


def frame_for(log: Log, heading: str | None) -> Frame:
    """Return the headings that a fact goes under: the one that is named, or else `Facts`."""
    outline, headings = log.outline, log.note.blocks.headings
    titles = 1 if _has_a_title(log) else 0
    named = [found for found in headings if _is_named(log, found, heading)]
    if heading and len({outline.above(found.line) for found in named}) > 1:
        lines = ", ".join(str(found.line) for found in named)
        raise UsageError(
            f"`{log.path}` has that heading in several sections, on the lines {lines}. "
            "Name it as `OUTER > INNER`."
        )
    # `Facts` within the section on one subject is for facts about that.
    named = [found for found in named if heading or len(outline.above(found.line)) <= titles]
    if named:
        return outline.frame_below(named[0])
    if heading and " > " in heading:
        raise UsageError(f"`{log.path}` has no such heading. To start a new one, name it without `>`.")
    if not heading and len(headings) <= titles:
        return outline.frame(len(log.text.lines) + 1)
    # Below whatever section comes last, a fact would seem to be about that.
    return _new_section(log, heading)


def _is_named(log: Log, found: Heading, name: str | None) -> bool:
    """Tell whether a heading has a name, which may begin with outer headings as `recall` shows them."""
    if name is None:
        return bool(FACTS_HEADING.fullmatch(found.title))
    titles = [*(outer.title for outer in log.outline.above(found.line)), found.title]
    return nfc(f" > {' > '.join(titles)}").casefold().endswith(nfc(f" > {name}").casefold())


def _new_section(log: Log, heading: str | None) -> Frame:
    title = as_prose(heading or _FACTS_IN.get(log.version.config.language, "Facts"), log.path)
    return frame_of_new_headings(log, [title])


def frame_of_new_headings(log: Log, titles: Sequence[str]) -> Frame:
    """Return the frame of some headings, each within the one before, that start below the note's title."""
    headings, has_a_title = log.note.blocks.headings, _has_a_title(log)
    first = 2 if has_a_title or not headings else min(found.level for found in headings)
    above = log.outline.last_titles[:1] if has_a_title else ()
    own = [(min(level, 6), title) for level, title in enumerate(titles, first)]
    lines = ((Line(f"{'#' * level} {title}"),) for level, title in own)
    return Frame((*above, *own), heading_lines=(*[()] * len(above), *lines))


def _has_a_title(log: Log) -> bool:
    levels = [found.level for found in log.note.blocks.headings]
    return levels[:1] == [1] and 1 not in levels[1:]
