"""The lines of the block of core memories, and whether a block has them."""

import posixpath
import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from memtend.facts.wording import setting_of, shortened
from memtend.migrations import first_core_words
from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.parse.blocks import ITEM_MARK
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, field_name
from memtend.parse.status import MAIN_FIELDS, gist_of, text_of

_SOURCE = regex(r"pinned in `(.+)`\)\s*$")
_LONGEST_LINE = 300


class CoreLine(NamedTuple):
    text: str
    first_form: str
    """The line as version 1 of the block has it, without the setting and the last day."""
    expires: date | None


def line_of_pin(fact: Fact, entry: Entry, aliases: Aliases) -> CoreLine:
    """Return the line for a pinned fact. It names the file that the fact is in."""
    said = _words_of_record(entry, aliases) if entry.text.lstrip().startswith("{") else ""
    setting = _setting_beyond_the_path(fact).rstrip(":：")
    words = said or shortened(fact.words, _LONGEST_LINE)
    first_words = said or _as_one_line(first_core_words(fact, aliases))
    return CoreLine(
        _line(f"{setting}: {words}" if setting else words, fact.date, fact.expires, fact.path),
        _line(first_words, fact.date, None, fact.path),
        fact.expires,
    )


def line_of_entry(entry: Entry, day: date | None, expires: date | None, aliases: Aliases) -> CoreLine:
    """Return the line for an entry that the config's `core_memory` picks."""
    words = _words_of_record(entry, aliases) or _as_one_line(gist_of(entry, aliases))
    return CoreLine(_line(words, day, expires), _line(words, day, None), expires)


def lines_on(wanted: Sequence[CoreLine], today: date) -> list[str]:
    """Return the lines that have not expired on a day, each once."""
    return list(dict.fromkeys(line.text for line in wanted if (line.expires or date.max) >= today))


def first_forms(wanted: Sequence[CoreLine]) -> list[str]:
    return list(dict.fromkeys(line.first_form for line in wanted))


def is_up_to_date(block: Sequence[str], wanted: Sequence[CoreLine]) -> bool:
    """Tell whether a block has the wanted lines, in their present or their first form."""
    # A line that expires may be there or not, so that the answer is the same on any day.
    for forms in ([line.text for line in wanted], [line.first_form for line in wanted]):
        due = (form for form, line in zip(forms, wanted, strict=True) if not line.expires or form in block)
        if list(dict.fromkeys(due)) == list(block):
            return True
    return False


def source_of(line: str) -> str | None:
    """Return the file in which a line's fact is pinned."""
    match = _SOURCE.search(line)
    return match[1] if match else None


def _setting_beyond_the_path(fact: Fact) -> str:
    """Return a fact's setting without the headings that only repeat a part of its path."""
    names = set(map(field_name, posixpath.splitext(fact.path)[0].split("/")))
    headings = (title for title in fact.headings if field_name(title) not in names)
    return setting_of(fact._replace(headings=tuple(headings)))


def _words_of_record(entry: Entry, aliases: Aliases) -> str:
    """Return a record's main field after its context, or nothing if it has no main field."""
    said = next(filter(None, (text_of(entry, name, aliases) for name in MAIN_FIELDS)), "")
    context = " ".join(text_of(entry, "context", aliases).split()) if said else ""
    return _as_one_line(said, f"{context}: " if context else "")


def _as_one_line(text: str, opening: str = "") -> str:
    words = " ".join(re.sub(rf"^(?:{ITEM_MARK}|#+\s+)", "", text).split())
    return shortened(opening + words, _LONGEST_LINE)


def _line(words: str, day: date | None, expires: date | None, source: str = "") -> str:
    # In an entry file, a memory's words must not become an import, a link from the wrong folder or a comment.
    inert = re.sub(r"[\\`@\[\]<>→]|~(?=~)|^[#+*-]", r"\\\g<0>", words)
    remarks = []
    if day and str(day) not in words:
        remarks.append(str(day))
    if expires:
        remarks.append(f"until {expires}")
    if source:
        remarks.append(f"pinned in `{source}`")
    return f"- {inert} ({', '.join(remarks)})" if remarks else f"- {inert}"
