"""An entry's exact words, without its day and who wrote it."""

import re
from datetime import date

from memtend.model.regex import regex
from memtend.parse.dates import find_date, read_date
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, spellings
from memtend.parse.signatures import agent_in, date_of_heading, stamp_of
from memtend.parse.text import nfc

_BLOCK_MARK = regex(r"^\s*(?:[-+*]|\d+[.)]|#+)\s+")
_GAP = regex(r"[\s,;·*_(（\[]*\0(?:[T ]\d\d:[\d:.Z+]+)?[\s,;·*_)）\]:]*(?:[—–-]\s)?")
"""Where a part of the signature stood, with the marks that set it off."""


def said_fields(record: Entry, aliases: Aliases) -> dict[str, object]:
    """For a JSON object, or the cells of a table's row."""
    signature = _signature(record, aliases)
    said = ((key, value) for key, value in record.data.items() if key not in signature)
    return {key: nfc(" ".join(value.split())) if isinstance(value, str) else value for key, value in said}


def words_of_passage(passage: Entry, aliases: Aliases) -> str:
    """For a list item or a section. A date within a sentence is part of what it says."""
    first, *others = (_BLOCK_MARK.sub("", line) for line in passage.text.split("\n"))
    is_stamped = date_of_heading(first) if passage.text.startswith("#") else stamp_of(first)[1]
    stamp = find_date(first) if is_stamped else None
    lines = [first, *others]
    for key, value in _signature(passage, aliases).items():
        index = max(passage.line_of(key) - passage.line, 0)
        name = re.escape(key).replace("_", "[ _-]")
        label = rf"(?i)(?<!\w){name}[*_`]*\s?[:：]+[*_`\s]*{re.escape(str(value))}`?"
        lines[index] = re.sub(label, "\0", lines[index], count=1)
    lines[0] = lines[0].replace(stamp, "\0", 1) if stamp else lines[0]
    return nfc(" ".join(word for line in lines for word in _GAP.sub(" ", line).split()))


def _signature(entry: Entry, aliases: Aliases) -> dict[str, object]:
    dates = entry.fields(spellings("date", aliases))
    agents = entry.fields(spellings("agent", aliases))[:1] if agent_in(entry, aliases) else []
    return dict([*(each for each in dates if isinstance(read_date(str(each[1])), date)), *agents])
