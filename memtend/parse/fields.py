"""The names of an entry's fields, and the labels that give them in Markdown."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from memtend.model.regex import regex
from memtend.parse.inline import CODE_SPAN

Aliases = Mapping[str, Sequence[str]]

ALIASES: Aliases = {
    "agent": ("author", "by", "by_whom", "from", "작성자", "에이전트", "エージェント", "記録者", "作者"),
    "date": ("ts", "timestamp", "created", "created_at", "updated", "modified", "날짜", "日付", "日期"),
    "status": ("state", "상태", "状態", "状态"),
    "category": ("tags", "카테고리", "カテゴリ", "分类"),
    "source": ("origin", "출처", "出典", "情報源", "来源"),
    "reviewed_by": ("reviewer", "approved_by", "검토자", "確認者", "レビュアー", "审核人"),
}

_NAME = r"(?P<name>[^\W\d_](?:[\w -]{0,30}?[^\W_])??)"
_COLON = r"[*_`]{0,3}[^\S\n]?(?:::?|：)(?!//)(?:[*_]{1,3}|`(?=\s))?"
_BLOCK_MARKS = r"[\s>]*(?:(?:[-+*・•]|\d+[.)]|#{1,6})\s+)?(?:\[[ xX]\]\s+)?(?:[^\w\s*`(（]{1,3}\s+)?"
_LABEL = regex(
    rf"(?:^{_BLOCK_MARKS}|(?P<lead>[(（\[,，、;；|｜·]|\s[/—–-]\s|(?<=\s)(?=\*\*))\s?)[*_`]{{0,3}}{_NAME}{_COLON}"
)
_CLOSERS = {"(": ")", "（": "）", "[": "]"}


@lru_cache(maxsize=4096)
def field_name(written: str) -> str:
    """Return a name without its case, emphasis and spacing."""
    bare = unicodedata.normalize("NFKC", written).strip().strip("*_`:").strip()
    return re.sub(r"[\s-]+", "_", bare.casefold())


def spellings(name: str, extra: Aliases) -> tuple[str, ...]:
    """Return every name that a field goes by, its own first."""
    return _spellings(name, tuple((field, tuple(names)) for field, names in extra.items()) if extra else ())


@lru_cache(maxsize=1024)
def _spellings(name: str, more: tuple[tuple[str, tuple[str, ...]], ...]) -> tuple[str, ...]:
    extra = dict(more)
    name = field_name(name)
    for field in (*ALIASES, *extra):
        family = [field_name(other) for other in (field, *ALIASES.get(field, ()), *extra.get(field, ()))]
        if name in family:
            return (name, *(other for other in family if other != name))
    return (name,)


def may_hold(text: str, words: Iterable[str]) -> bool:
    """Tell, without cutting a file into entries, whether it may have some fields or values."""
    lowered = unicodedata.normalize("NFC", text).lower()
    return "\\u" in lowered or any(stem in lowered for stem in {word.partition("_")[0][:5] for word in words})


def may_have_field(text: str, names: Sequence[str]) -> bool:
    """Like `may_hold`, but count only a name that has a colon after it or stands in a table."""
    if not may_hold(text, names):
        return False
    parts = (before_colon[-40:] for line in text.split("\n") for before_colon in re.split("[:：]", line)[:-1])
    cells = (line for line in text.split("\n") if "|" in line)
    return may_hold("\n".join([*parts, *cells]), names)


def field_value(written: str) -> str:
    """Return a value without the emphasis or backticks around it."""
    value = written.strip()
    wrapped = re.fullmatch(r"(\*\*|__|\*|_|`)((?:(?!\1).)*)\1", value)
    return wrapped[2].strip() if wrapped else value


def as_list(value: Any) -> list[Any]:
    """Return the values of a field that may hold one or a list of them."""
    return value if isinstance(value, list) else [value]


def labels(line: str) -> Iterator[tuple[str, str]]:
    """Yield a line's `name: value` pairs: one that starts it, and any in a bracket or after a divider."""
    if ":" not in line and "：" not in line:
        return
    matches = list(_LABEL.finditer(line))
    if "`" in line and re.search(r"\w", CODE_SPAN.sub("", line)):
        # Code within a sentence is quoted, and says nothing of the entry.
        code = [range(*span.span()) for span in CODE_SPAN.finditer(line)]
        matches = [label for label in matches if not any(_is_quoted(label, span) for span in code)]
    closer = ""
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        value = line[match.end() : following.start() if following else None]
        closer = _CLOSERS.get(match["lead"] or "", closer)
        if closer and (end := _unmatched(value, closer)) is not None:
            value, closer = value[:end], ""
        yield field_name(match["name"]), field_value(value)


def _is_quoted(label: re.Match[str], code: range) -> bool:
    """Tell whether a label's value starts within the same backticks as its name."""
    return label.start("name") in code and label.end() in code[:-1]


def _unmatched(value: str, closer: str) -> int | None:
    """Return the offset of the first closing bracket that the value itself did not open."""
    depth = 0
    for index, character in enumerate(value):
        depth += (_CLOSERS.get(character) == closer) - (character == closer)
        if depth < 0:
            return index
    return None
