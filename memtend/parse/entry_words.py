"""An entry's exact words, without its day and who wrote it."""

import re

from memtend.model.regex import regex
from memtend.parse.dates import find_date, real_date
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, spellings
from memtend.parse.signatures import agent_in, date_of_heading, stamp_of
from memtend.parse.text import nfc

_BULLET = regex(r"^\s*[-+*]\s+")
_NUMBER_OR_HASHES = regex(r"^\s*(?:\d+[.)]|#+)\s+")
_GAP = regex(r"(?:[,;·]\s*)?[*_(（\[]*\0(?:[T ]\d\d:[\d:.Z+]+)?[*_)）\]]*[,;:]?[*_]*(?:\s+[·—–:-](?=\s))?")
"""Where a part of the signature stood, with the marks that set it off."""


def said_fields(record: Entry, aliases: Aliases) -> dict[str, object]:
    """Return the fields of a JSON object or a table's row, without its signature."""
    signature = _signature(record, aliases)
    said = ((key, value) for key, value in record.data.items() if key not in signature)
    return {key: nfc(" ".join(value.split())) if isinstance(value, str) else value for key, value in said}


def undated_words(passage: Entry, aliases: Aliases) -> str:
    """Return an item or a section without its marks and its signature. A date within a sentence stays."""
    written = _NUMBER_OR_HASHES.sub("", _BULLET.sub("", passage.text.partition("\n")[0]))
    is_stamped = date_of_heading(written) if passage.text.startswith("#") else stamp_of(written)[1]
    stamp = find_date(written) if is_stamped else None
    first, *others = _with_gaps(passage, aliases)
    return _joined([_NUMBER_OR_HASHES.sub("", first.replace(stamp, "\0", 1) if stamp else first), *others])


def _with_gaps(passage: Entry, aliases: Aliases) -> list[str]:
    """Return the lines, with a NUL for each field of the signature."""
    lines = passage.text.split("\n")
    for key, value in _signature(passage, aliases).items():
        index = max(passage.line_of(key) - passage.line, 0)
        name = re.escape(key).replace("_", "[ _-]")
        label = rf"(?i)(?<!\w){name}[*_`]*\s?[:：]+[*_`\s]*{re.escape(str(value))}`?"
        lines[index] = re.sub(label, "\0", lines[index], count=1)
    return [_BULLET.sub("", line) if not index or "\0" in line else line for index, line in enumerate(lines)]


def _joined(lines: list[str]) -> str:
    return nfc(" ".join(word for line in lines for word in _GAP.sub(" ", line).split()))


def _signature(entry: Entry, aliases: Aliases) -> dict[str, object]:
    dates = entry.fields(spellings("date", aliases))
    agents = entry.fields(spellings("agent", aliases))[:1] if agent_in(entry, aliases) else []
    return dict([*(field for field in dates if real_date(str(field[1]))), *agents])
