"""The owner's language. Rules write English, and what the owner reads is translated by `sentences.yaml`."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from memtend.report.render.markdown import CODE_SPAN

Say = Callable[[str], str]

_COLUMNS = ("ko", "ja")
_CODE = "\0[0-9]+\0"
# The page's script fills a `{name}` in later.
_SLOTS = {"n": r"[+-]?[\d,]+%?|\{\w+\}", "day": r"\d{4}-\d\d-\d\d", "code": _CODE, "words": r"(?:(?!\. ).)+?"}


def english(text: str) -> str:
    return text


def speaking(language: str) -> Say:
    """Return what translates a text. Users' text stands in backticks, and what is not known stays English."""
    return partial(_translated, _COLUMNS.index(language)) if language in _COLUMNS else english


def _translated(column: int, text: str) -> str:
    spans: list[str] = []

    def set_aside(span: re.Match[str]) -> str:
        spans.append(span[0])
        return f"\0{len(spans) - 1}\0"

    said = _said(column, CODE_SPAN.sub(set_aside, text.replace("\0", "\ufffd")))
    return re.sub(_CODE, lambda number: spans[int(number[0].strip("\0"))], said)


def _said(column: int, text: str) -> str:
    for pattern, translations in _sentences():
        if slots := pattern.fullmatch(text):
            values = {
                name: _said(column, each) if name.startswith("words") else each
                for name, each in slots.groupdict().items()
            }
            return translations[column].format_map(values)
    first, *others = re.split(r"(?<=\.) ", text, maxsplit=1)
    if others:
        return f"{_said(column, first)} {_said(column, others[0])}".replace("。 ", "。")
    if text.endswith(".") and (inner := _said(column, text[:-1])) != text[:-1]:
        return inner + ".。"[column]
    return text


@cache
def _sentences() -> list[tuple[re.Pattern[str], list[str]]]:
    import yaml

    def pattern(sentence: str) -> re.Pattern[str]:
        escaped = re.escape(sentence).replace(r"\(s\)", "s?")
        return re.compile(
            re.sub(r"\\\{(([a-z]+)\d?)\\\}", lambda slot: f"(?P<{slot[1]}>{_SLOTS[slot[2]]})", escaped)
        )

    table = yaml.safe_load(Path(__file__).with_name("sentences.yaml").read_bytes())
    return [(pattern(each), translations) for each, translations in table.items()]
