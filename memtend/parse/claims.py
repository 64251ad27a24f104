"""What a fact names that the code can be asked about: paths, names, scripts, targets and versions."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend.model.regex import regex
from memtend.parse.inline import CODE_SPAN, without_struck
from memtend.parse.paths import has_extension, names_a_place_here, without_position

_CALL = regex(r"(?:[\w$]+(?:\.|::|->))*(?P<name>[A-Za-z_]\w{2,})\(.*\)", re.ASCII)
# A plain word, such as `find`, is in some comment by chance.
_NAME = regex(r"(?=.*(?:[_-]|[a-z][A-Z]))[A-Za-z_][\w-]+\w", re.ASCII)
_PATH = regex(r"[\w.@\[(][\w.@/\[\]()+-]*")
_PATH_IN_PROSE = regex(r"(?<![\w/.:@~<>{}*$-])(?:[\w.-]+/)+[\w.-]*\w\.[A-Za-z]\w*(?![\w/*-])", re.ASCII)
_SCRIPT = regex(
    r"\b(?:(?:npm|pnpm|yarn|bun) run|npm(?= (?:test|start)\b)|pnpm|yarn) (\w[\w:.-]*\w)", re.ASCII
)
_TARGET = regex(r"(?:^|[;&|] )make (\w[\w./-]*)(?![\w./-]*=)", re.ASCII)
_VERSION = regex(
    r"(?<![\w@/.-])(?P<name>@?[A-Za-z](?:[\w./-]*\w)?)[*_`]*(?:@|==|[:：]?[*_`]* (?:· )?[(（]?`?|[(（])[v^~]?"
    r"(?P<version>\d+(?:\.\d+)*)"
    # A least version stays true when the dependency moves on.
    r"(?!\.?[\d+]|[\w%-]|\.x\+|`? ?(?:or|and) (?:later|newer|higher|above|up)|`? ?(?:이상|以上|以降))",
    re.ASCII,
)
_LONGEST_FACT = 4000


class Claim(NamedTuple):
    kind: Literal["path", "name", "script", "target", "version"]
    name: str
    version: str = ""


def claims_in(words: str) -> list[Claim]:
    """Return all that may be in the code. Only the code can tell which of it ever was."""
    text = without_struck(words[:_LONGEST_FACT])
    spans = [span[0].strip("` ") for span in CODE_SPAN.finditer(text)]
    claims = [
        *(claim for span in spans for claim in _in_backticks(span)),
        *_paths(_PATH_IN_PROSE.findall(CODE_SPAN.sub(" ", text))),
        *(Claim("script", name) for name in _SCRIPT.findall(text)),
        *(Claim("version", found["name"], found["version"]) for found in _VERSION.finditer(text)),
    ]
    return list(dict.fromkeys(claims))


def _in_backticks(span: str) -> Iterator[Claim]:
    if call := _CALL.fullmatch(span):
        yield Claim("name", call["name"])
    elif _NAME.fullmatch(span):
        yield Claim("name", span)
    else:
        yield from (Claim("target", name) for name in _TARGET.findall(span))
        yield from _paths(re.split(r"""[\s="',;]+""", span))


def _paths(words: list[str]) -> Iterator[Claim]:
    for word in words:
        path = without_position(word.partition("#")[0]).removeprefix("./")
        if _PATH.fullmatch(path) and ("/" in path or has_extension(path)) and names_a_place_here(path):
            yield Claim("path", path.rstrip("/"))
