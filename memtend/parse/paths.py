"""Telling a path from the many things that look like one."""

from memtend.model.regex import regex

NOTE_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")

_URL = regex(r"[A-Za-z][A-Za-z0-9+.-]+:(?!\d+(?:[:-]\d+)*$)(?<![.]md:)|//|[^\s/@]+@[^\s/@]+\.[a-z]+$")
_HOST = regex(r"(?:www\.[^/]+|(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|ai|app|co|kr|jp|cn|edu|gov))(?:/|$)")
_ELSEWHERE = regex(r"~|[A-Za-z]:[\\/]|\\\\|/(?:home|Users|root|tmp|mnt|var|etc|opt|usr|srv|Volumes)/")
_PLACEHOLDER = regex(
    r"[<>{}$*…〈〉＜＞]|\.\.\.|%[sd]\b|%\w+%(?![0-9A-F]{2})|YYYY|yyyy|MM-?DD|\bpath/to\b|○○|〇〇"
    r"|(?<![A-Za-z])(?:[xX]{3,}|XX|N{2,}|W(?:NN|XX|nn)|Qn)(?![A-Za-z])|(?<=[-_/])[NX](?=[-_./])"
    r"|(?<=[a-z]{4})N(?=[-_.])"
    r"|(?:^|/)(?:foo|bar|baz|your[-_][\w-]+|file[-_]?name|slug|파일명|ファイル名|文件名)(?:\.\w+)?(?:/|$)"
)
_EXTENSION = regex(r"[^/.]\.(?=\d?[A-Za-z])[A-Za-z0-9]{1,8}$")
_POSITION = regex(r"(?:::[\w.:\[\]()-]+|:L?\d+(?:[-–~:,]L?\d+)*|(?<=\.\w\w):[\w.()]+)$")
_BRACKETED_PREFIX = regex(r"(?<![^/])\[[^\W\d]+\] (?=\w)")
_COMMAND = regex(
    r"""[|;=`"?\[\]\\]|&&|\s[-+>→]+\S|\s(?:->|→|\+)\s|\.\w+,?\s|\s[./~@]|/\s|^\S+\s+\S+/|^[-#!@]"""
    r"|^(?:cat|less|head|tail|open|code|vim?|nano|touch|rm|mv|cp|ls|cd|wc|git|grep|rg|sed|read|see|edit)\s"
)


def is_note(path: str) -> bool:
    return path.lower().endswith(NOTE_SUFFIXES)


def has_extension(path: str) -> bool:
    return bool(_EXTENSION.search(path))


def names_a_place_here(target: str) -> bool:
    """Tell whether a target can be in a repo at all: not a URL, a home path, a glob or a placeholder."""
    return not (
        _URL.match(target) or _HOST.match(target) or _ELSEWHERE.match(target) or is_placeholder(target)
    )


def is_placeholder(target: str) -> bool:
    return bool(_PLACEHOLDER.search(target))


def without_position(target: str) -> str:
    """Drop a `:line` or a `::name`."""
    return _POSITION.sub("", target)


def mentioned_path(text: str) -> tuple[str, str] | None:
    """Return the path and the fragment of a text that is, as a whole, shaped like a path."""
    if len(text) > 300 or "\n" in text or ("." not in text and "/" not in text):
        return None
    path, _, fragment = text.partition("#")
    path = without_position(path.rstrip())
    if not (has_extension(path) or "/" in path.strip("/") or path.endswith("/")):
        return None
    if (
        _COMMAND.search(_BRACKETED_PREFIX.sub("", path))
        or not path.strip("./")
        or not names_a_place_here(path)
    ):
        return None
    if " " in path and not has_extension(path):
        return None
    return path, fragment
