"""Writes a new entry's fields as Markdown, in the shape and the place that a note's entries have."""

from collections.abc import Mapping, Sequence
from datetime import date

from memtend.config.settings import Config
from memtend.model.errors import RefusedError
from memtend.model.finding import Splice
from memtend.model.wording import listed, quoted
from memtend.parse.dates import find_date, read_date, read_month, real_date
from memtend.parse.entries import Shape
from memtend.parse.fields import field_name, spellings
from memtend.parse.filing import Arrival, filed
from memtend.parse.outline import Frame, Line
from memtend.repo.log import Log, LogEntry


def new_passage(log: Log, fields: Mapping[str, str], today: date) -> list[Splice]:
    """Return the edits that add a row, an item or a section at the end where the newest entries are."""
    aliases = log.version.config.aliases
    date_key = next((key for key in fields if field_name(key) in spellings("date", aliases)), "date")
    dated = {date_key: today.isoformat(), **fields}
    day = real_date(dated[date_key]) or today

    days = [entry.day for entry in log.entries if entry.day]
    is_newest_first = len(set(days)) > 1 and days == sorted(days, reverse=True)
    neighbour = log.entries[0 if is_newest_first else -1] if log.entries else None
    old_frame = log.outline.frame(neighbour.line) if neighbour else _empty_frame(log, list(dated))
    frame = _dated_for(old_frame, day)

    if log.shape == "row":
        lines = [_row(log, frame, dated, None if date_key in fields else date_key)]
    else:
        lines = _item(dated, neighbour) if log.shape == "item" else _section(dated, date_key, neighbour)
    if neighbour and is_newest_first:
        return [_on_top(neighbour, lines, frame, old_frame)]
    return inserted_under(frame, log, log.shape, lines)


def inserted_under(frame: Frame, log: Log, shape: Shape, lines: Sequence[str]) -> list[Splice]:
    """Return the edits that put an entry last under some headings, and add those if they are missing."""
    arrival = Arrival([Line(text) for text in lines], frame, shape == "section")
    insertions = filed(log.outline, shape, [arrival])
    return [Splice(after + 1, 0, tuple(line.text for line in new)) for after, new in insertions.items()]


def new_note(record: Mapping[str, object]) -> list[str]:
    """Return the lines of a note that has `text` as its body and the other fields as front matter."""
    import yaml

    matter = {key: value for key, value in record.items() if key != "text"}
    front = yaml.safe_dump(matter, allow_unicode=True, sort_keys=False, width=2**20).rstrip("\n")
    return [
        "---",
        *front.split("\n"),
        "---",
        *(["", *str(record["text"]).split("\n")] if "text" in record else []),
    ]


def required_front_matter(config: Config, path: str, agent: str, today: date) -> list[str]:
    """Return the lines that a new note opens with. There are none unless its collection requires fields."""
    if not any(
        collection.require and collection.entry == "file" for collection in config.collections_of(path)
    ):
        return []
    return new_note({**config.placeholders_in(path), "agent": agent, "date": today})


def _empty_frame(log: Log, keys: Sequence[str]) -> Frame:
    """Return the headings and the table under which the first entry of a log goes."""
    outline, tables = log.outline, log.outline.note.blocks.tables
    if log.shape == "row" and tables:
        return outline.frame(tables[-1].header)
    frame = outline.frame(len(log.text.lines) + 1)
    if log.shape == "section":
        return Frame()
    if log.shape == "item":
        return frame
    header = (Line(_cells(keys)), Line(_cells(["---"] * len(keys))))
    return frame._replace(columns=tuple(map(field_name, keys)), table_lines=header)


def _dated_for(frame: Frame, day: date) -> Frame:
    """Swap a heading for another day or month for one that fits the day."""
    for depth, (level, title) in enumerate(frame.titles):
        month = read_month(title)
        if find_date(title) and read_date(title) != day:
            own = day.isoformat()
        elif month and month != (day.year, day.month):
            own = day.isoformat()[:7]
        else:
            continue
        return frame._replace(
            titles=(*frame.titles[:depth], (level, own)),
            heading_lines=(*frame.heading_lines[:depth], (Line(f"{'#' * level} {own}"),)),
        )
    return frame


def _on_top(first: LogEntry, lines: list[str], frame: Frame, old_frame: Frame) -> Splice:
    """Return the edit that puts a new entry above the first one."""
    if frame == old_frame:
        return Splice(first.line, 0, (*lines, "") if first.log.shape == "section" else tuple(lines))
    depth = len(frame.titles) - 1
    opening = (frame.heading_lines[depth][0].text, "", *(line.text for line in frame.table_lines))
    return Splice(old_frame.heading_lines[depth][0].origin, 0, (*opening, *lines, ""))


def _row(log: Log, frame: Frame, fields: Mapping[str, str], optional: str | None) -> str:
    """Return a row of the table. Each field needs a column, but for the `optional` one."""
    values = dict.fromkeys(frame.columns, "")
    for key, value in fields.items():
        column = next((name for name in spellings(key, log.version.config.aliases) if name in values), None)
        if column is not None:
            values[column] = value
        elif key != optional:
            raise RefusedError(f"the table has no column {quoted(key)}. It has {listed(frame.columns)}.")
    return _cells([values[column] for column in frame.columns])


def _cells(values: Sequence[str]) -> str:
    return "| " + " | ".join(value.replace("|", "\\|").replace("\n", "<br>") for value in values) + " |"


def _item(fields: Mapping[str, str], neighbour: LogEntry | None) -> list[str]:
    marker = neighbour.text.split(maxsplit=1)[0] if neighbour else "-"
    if marker[:-1].isdigit():
        marker = f"{int(marker[:-1]) + 1}{marker[-1]}"
    first, *rest = fields.get("text", "").split("\n")
    labels = {key: value for key, value in fields.items() if key != "text"}
    short = {key: value for key, value in labels.items() if not set(value) & set("\n:：()（）")}
    head = f"{first} ({', '.join(f'{key}: {value}' for key, value in short.items())})".strip()
    below = [*rest, *_labels({key: value for key, value in labels.items() if key not in short})]
    return [f"{marker} {head}", *(_indented(line, len(marker) + 1) for line in below)]


def _section(fields: Mapping[str, str], date_key: str, neighbour: LogEntry | None) -> list[str]:
    headings = neighbour.log.outline.note.blocks.headings if neighbour else []
    level = next((heading.level for heading in headings if neighbour and heading.line == neighbour.line), 2)
    title = " ".join(fields.get("title", "").split())
    labels = _labels({key: value for key, value in fields.items() if key not in (date_key, "title", "text")})
    body = ["", *fields["text"].split("\n")] if "text" in fields else []
    return [f"{'#' * level} {fields[date_key]}{title and f': {title}'}", *labels, *body]


def _labels(fields: Mapping[str, str]) -> list[str]:
    labelled = (f"{key}: {value}".split("\n") for key, value in fields.items())
    return [
        line for first, *rest in labelled for line in (f"- {first}", *(_indented(more, 2) for more in rest))
    ]


def _indented(line: str, width: int) -> str:
    return " " * width + line if line.strip() else ""
