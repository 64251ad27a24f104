"""Writes one fact into a file, in the form that the file has."""

import re
from datetime import date, datetime
from typing import Any, NamedTuple

from memtend.edit.arguments import one_line
from memtend.edit.draft import Draft
from memtend.edit.new_passage import new_passage
from memtend.edit.new_record import as_line, new_record
from memtend.memory.log import Log
from memtend.model.errors import UsageError
from memtend.model.fact import Fact
from memtend.model.finding import Splice
from memtend.model.regex import regex
from memtend.model.wording import quoted
from memtend.parse.blocks import ITEM_MARK
from memtend.parse.code_spans import CODE_SPAN
from memtend.parse.entries import Entry
from memtend.parse.fields import field_name, spellings
from memtend.parse.file_kinds import is_entry_file
from memtend.parse.filing import Arrival, filed
from memtend.parse.outline import Frame, Line
from memtend.parse.signatures import agent_in
from memtend.parse.status import MAIN_FIELDS

LIST_MARK = regex(rf"[ \t>]*{ITEM_MARK}")

_FACTS_IN = {"ko": "사실", "ja": "事実"}
_FACTS = regex(r"(?i)facts|사실|事実|事实")
_OPENS_A_BLOCK = regex(
    r"^(?:[#>|§]|[-+*_](?=[ *_-]|$)|```|~~~|\[[ xX]\]|\[[^\]]*\]:)|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )"
)
_HIDES_TEXT = r"<(?=[!/?]|[A-Za-z][\w-]*(?:[\s/>]|$))|~(?=~)|%(?=%)|\\$"
_IMPORTS = r"|(?<!\S)@"
_HERMES_MEMORY = regex(r"(?:^|/)memories/(?:MEMORY|USER)\.md$")


class NewFact(NamedTuple):
    text: str
    agent: str
    topic: str | None = None
    kind: str | None = None
    heading: str | None = None
    expires: date | None = None
    pin: bool = False
    supersedes: Fact | None = None

    @property
    def remarks(self) -> dict[str, Any]:
        old = self.supersedes
        every = {
            "expires": self.expires and str(self.expires),
            "pinned": self.pin,
            "supersedes": old and old.id,
        }
        return {name: value for name, value in every.items() if value}


def agent_named(name: str) -> str:
    """Return a name that will read as a signature."""
    name = one_line(name, "`--agent`")
    if re.search(r"[^\w .-]", name) or not agent_in(Entry(1, 1, "", {"agent": name}), {}):
        raise UsageError(f"{quoted(name)} is not an agent's name. Give your own, such as `claude`.")
    return name


def write_fact(draft: Draft, path: str, fact: NewFact, now: datetime) -> None:
    file = draft.open(path)
    if file.log.format == "jsonl":
        draft.edit(path, [appended_row(file.log, _fields(file.log, fact), now)])
    else:
        draft.edit(path, _in_a_note(file.log, fact, now.date()))


def appended_row(log: Log, fields: dict[str, Any], now: datetime) -> Splice:
    config, last = log.version.config, log.text.content.rstrip().rpartition("\n")[2]
    schema = next((each.schema for each in config.collections_of(log.path) if each.schema), None)
    record = new_record(fields, schema, spellings("date", config.aliases), log.parsed(last), now)
    return Splice(len(log.text.lines) + 1, 0, (as_line(record, like=last),))


def record_of(log: Log, fact: Fact) -> dict[str, Any]:
    """Return a row's fields, without those that are true of that row alone."""
    aliases = log.version.config.aliases
    own = ("date", "agent", "status", "source", "reviewed_by", "expires", "pinned", "supersedes", "id")
    apart = {each for name in own for each in spellings(name, aliases)}
    data = next(each.data for each in log.statements if each.line == fact.line)
    fields = data if isinstance(data, dict) else {"text": data}
    return {key: value for key, value in fields.items() if field_name(key) not in apart}


def as_prose(text: str, path: str) -> str:
    """Escape what would hide the words, strike them or import a file. Links and code stay as they are."""
    marks = re.compile(rf"{CODE_SPAN.pattern}|(?P<mark>{_HIDES_TEXT}{_IMPORTS * is_entry_file(path)})")
    inert = marks.sub(lambda match: f"\\{match[0]}" if match["mark"] else match[0], text)
    return _OPENS_A_BLOCK.sub(r"\\\g<0>", inert)


def _fields(log: Log, fact: NewFact) -> dict[str, Any]:
    """A row that replaces another of its log keeps that one's kind and context."""
    config, old = log.version.config, fact.supersedes
    inherited: dict[str, Any] = {}
    if old and config.live_path(old.path) == log.path:
        record = record_of(Log(log.version, old.path), old)
        inherited = {
            key: value for key, value in record.items() if key in ("kind", "type", "context", "category")
        }
    schemas = [each.schema for each in config.collections_of(log.path) if each.schema]
    last = log.parsed(log.text.content.rstrip().rpartition("\n")[2])
    known = [
        *(name for each in schemas for name in each.field_names),
        *(last if isinstance(last, dict) else ()),
    ]
    main = next((name for name in MAIN_FIELDS if name in known), "text")
    defaults = {"kind": "implementation", "context": "general"} if main == "learning" else {}
    given = {name: value for name, value in (("kind", fact.kind), ("context", fact.topic)) if value}
    return {"agent": fact.agent, **defaults, **inherited, **given, main: fact.text, **fact.remarks}


def _in_a_note(log: Log, fact: NewFact, today: date) -> list[Splice]:
    if log.shape in ("row", "section"):
        name = log.version.config.collections_of(log.path)[0].name
        raise UsageError(
            f"an entry of `{log.path}` has fields of its own. Use `memtend add {name} KEY=VALUE`."
        )
    labels = {
        "agent": fact.agent,
        "date": today,
        **({"kind": fact.kind} if fact.kind else {}),
        **fact.remarks,
    }
    written = {name: "true" if value is True else str(value) for name, value in labels.items()}
    text, lines = as_prose(fact.text, log.path), log.text.lines
    if log.shape == "item":
        return new_passage(log, {"text": text, **written}, today)
    signed = f"{text} ({', '.join(f'{name}: {value}' for name, value in written.items())})"
    if "§" in map(str.strip, lines) or _HERMES_MEMORY.search(log.path):
        last = log.outline.text_end(len(lines))
        return [Splice(last + 1, 0, (*["§"] * bool(last and lines[last - 1].strip() != "§"), signed))]
    old = (
        fact.supersedes if fact.supersedes and fact.supersedes.path == log.path and not fact.heading else None
    )
    if old and (mark := LIST_MARK.match(lines[old.line - 1])):
        return [Splice(_end_of_item(log, old, mark.end()) + 1, 0, (mark[0] + signed,))]
    frame = (
        log.outline.frame(old.line)._replace(columns=(), table_lines=()) if old else _frame(log, fact.heading)
    )
    insertions = filed(log.outline, "item", [Arrival([Line(f"- {signed}")], frame)])
    return [Splice(after + 1, 0, tuple(line.text for line in each)) for after, each in insertions.items()]


def _end_of_item(log: Log, item: Fact, indent: int) -> int:
    """What is nested in the old item stays with it."""
    last = item.last_line
    for number, line in enumerate(log.text.lines[last:], last + 1):
        if line.strip() and len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip()) < indent:
            break
        last = number if line.strip() else last
    return last


def _frame(log: Log, heading: str | None) -> Frame:
    """Below whatever section comes last, a fact would seem to be about that."""
    outline, headings = log.outline, log.note.blocks.headings
    for each in headings:
        if each.title.casefold() == heading.casefold() if heading else _FACTS.fullmatch(each.title):
            return Frame(tuple((one.level, one.title) for one in (*outline.above(each.line), each)))
    has_a_title = bool(headings) and headings[0].level == 1 and all(each.level > 1 for each in headings[1:])
    if not heading and len(headings) <= has_a_title:
        return outline.frame(len(log.text.lines) + 1)
    title, level = (
        as_prose(heading or _FACTS_IN.get(log.version.config.language, "Facts"), log.path),
        2 if has_a_title or not headings else min(each.level for each in headings),
    )
    above = outline.last_titles[:1] if has_a_title else ()
    return Frame(
        (*above, (level, title)), heading_lines=(*[()] * len(above), (Line(f"{'#' * level} {title}"),))
    )
