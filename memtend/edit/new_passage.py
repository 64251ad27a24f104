"""Writes the fields given to `add` as Markdown, in the shape and the place that a note's entries have."""

from collections.abc import Mapping, Sequence
from datetime import date

from memtend.model.errors import RefusedError
from memtend.model.finding import Splice
from memtend.model.wording import listed, quoted
from memtend.parse.dates import find_date, read_date, read_month
from memtend.parse.fields import field_name, spellings
from memtend.parse.filing import Arrival, filed
from memtend.parse.outline import Frame, Line
from memtend.repo.log import Log, LogEntry


def new_passage(log: Log, fields: Mapping[str, str], today: date) -> list[Splice]:
    aliases = log.version.config.aliases
    date_key = next((key for key in fields if field_name(key) in spellings("date", aliases)), "date")
    dated = {date_key: today.isoformat(), **fields}
    day = given if isinstance(given := read_date(dated[date_key]), date) else today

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
        return [_before(neighbour, lines, frame, old_frame)]
    arrival = Arrival([Line(text) for text in lines], frame, log.shape == "section")
    insertions = filed(log.outline, log.shape, [arrival])
    return [Splice(after + 1, 0, tuple(line.text for line in each)) for after, each in insertions.items()]


def new_note(record: Mapping[str, object]) -> list[str]:
    import yaml

    matter = {key: value for key, value in record.items() if key != "text"}
    front = yaml.safe_dump(matter, allow_unicode=True, sort_keys=False, width=2**20).rstrip("\n")
    return [
        "---",
        *front.split("\n"),
        "---",
        *(["", *str(record["text"]).split("\n")] if "text" in record else []),
    ]


def _empty_frame(log: Log, keys: Sequence[str]) -> Frame:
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
    """Under a heading for another day or month, an entry gets a heading of its own."""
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


def _before(first: LogEntry, lines: list[str], frame: Frame, old_frame: Frame) -> Splice:
    if frame == old_frame:
        return Splice(first.line, 0, (*lines, *[""] * (first.log.shape == "section")))
    depth = len(frame.titles) - 1
    opening = (frame.heading_lines[depth][0].text, "", *(line.text for line in frame.table_lines))
    return Splice(old_frame.heading_lines[depth][0].origin, 0, (*opening, *lines, ""))


def _row(log: Log, frame: Frame, fields: Mapping[str, str], optional: str | None) -> str:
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
    level = next((each.level for each in headings if neighbour and each.line == neighbour.line), 2)
    title = " ".join(fields.get("title", "").split())
    labels = _labels({key: value for key, value in fields.items() if key not in (date_key, "title", "text")})
    body = ["", *fields["text"].split("\n")] if "text" in fields else []
    return [f"{'#' * level} {fields[date_key]}{title and f': {title}'}", *labels, *body]


def _labels(fields: Mapping[str, str]) -> list[str]:
    labelled = (f"{key}: {value}".split("\n") for key, value in fields.items())
    return [
        line for first, *rest in labelled for line in (f"- {first}", *(_indented(each, 2) for each in rest))
    ]


def _indented(line: str, width: int) -> str:
    return " " * width + line if line.strip() else ""
