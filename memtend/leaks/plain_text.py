"""A file's text with its escapes undone, and the way back to where each character was."""

import json
import re
from bisect import bisect_right
from functools import cached_property, lru_cache

from memtend.leaks.prefilter import vocabulary
from memtend.model.regex import regex
from memtend.parse.text import nfc

_DISGUISED = regex(
    r"""(?:\\u[0-9a-fA-F]{4})+|\\["\\/nrt_]|[\u1100-\u11ff]{2,}|[\u3041-\u30ff][\u3099\u309a]"""
)
_ODD_FORM = regex("[\u1100-\u11ff\u3099\u309a\uff01-\uff5e\u3000\xa0]")
_ONE_ESCAPE = regex(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....")
_WITH_LINE_BREAKS = json.JSONDecoder(strict=False)
_FULL_WIDTH = regex("[\uff01-\uff5e\u3000\xa0]")


class PlainText:
    r"""Undoes JSON escapes, Markdown's `\_`, decomposed Hangul and kana, and full-width ASCII."""

    def __init__(self, source: str) -> None:
        self._source = source
        if not _may_be_disguised(source):
            self.content = source
        else:
            undone = _as_one_json_string(source) or _DISGUISED.sub(lambda match: _undone(match[0]), source)
            self.content = _FULL_WIDTH.sub(_narrow, undone)

    def source_offset(self, offset: int) -> int:
        """Return where a character of `content` stands in the source."""
        plain_starts, source_starts = self._starts
        index = bisect_right(plain_starts, offset) - 1
        return source_starts[index] + offset - plain_starts[index]

    @cached_property
    def _starts(self) -> tuple[list[int], list[int]]:
        """Where each stretch that follows a disguised character starts, in the content and in the source."""
        plain_starts, source_starts, shrunk = [0], [0], 0
        if self.content is self._source:
            return plain_starts, source_starts
        for run in _DISGUISED.finditer(self._source):
            characters = _ONE_ESCAPE.finditer(self._source, *run.span()) if run[0][:2] == "\\u" else [run]
            for character in characters:
                shrunk += len(character[0]) - len(_undone(character[0]))
                plain_starts.append(character.end() - shrunk)
                source_starts.append(character.end())
        return plain_starts, source_starts


def _may_be_disguised(source: str) -> bool:
    return "\\" in source or (not source.isascii() and bool(_ODD_FORM.search(vocabulary(source).non_ascii)))


@lru_cache(maxsize=1)
def _as_one_json_string(source: str) -> str | None:
    """Undo all of a text's escapes in one call, or return None if `json` would read them differently."""
    # Python's `json` writes every Korean or Japanese letter as an escape, so a log can have millions.
    paired = source.replace("\\\\", "\\u005c")
    if not source.isascii() or "\\b" in paired or "\\f" in paired:
        return None
    try:
        return _json_string(paired.replace('\\"', '"').replace('"', '\\"'))
    except ValueError:
        return None


def _undone(disguised: str) -> str:
    if disguised == "\\_":
        return "_"
    return _json_string(disguised) if disguised[0] == "\\" else nfc(disguised)


def _json_string(body: str) -> str:
    return str(_WITH_LINE_BREAKS.decode(f'"{body}"'))


def _narrow(match: re.Match[str]) -> str:
    return " " if match[0].isspace() else chr(ord(match[0]) - 0xFEE0)
