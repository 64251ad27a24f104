"""Gitignore-style globs, in which a placeholder such as `{project}` stands for one name."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import cast

from memtend.git.snapshot import Snapshot
from memtend.model.errors import UsageError
from memtend.model.regex import regex
from memtend.parse.text import nfc
from memtend.validation.time_limit import LimitedPattern

PLACEHOLDER = regex(r"\{(\w+)\}")


_PART = regex(r"\{\w+\}|(?<![^/])\*{2,}(?:/|$)|\*+|\[[!^]?\]?[^\]]*\]|\\.|.", re.DOTALL)
_LITERAL_START = regex(r"[\w./-]*", re.ASCII)
_OPEN_ENDED = regex(r"\*+|\{\w+\}")
_MOST_WILDCARDS_UNTIMED = 3


class Globs:
    """A list of globs, in which a later one with `!` takes an earlier one back."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self.patterns = tuple(patterns)

    def matches(self, path: str) -> bool:
        """Tell whether the last glob that matches a path, or a folder above it, is one without `!`."""
        path = path if path.isascii() else nfc(path)
        is_matched = is_by_its_name = False
        for expression, is_wanted in self._expressions:
            if match := expression.match(path):
                is_by_a_folder = match[0].endswith("/")
                # As in git, a `!` on a folder does not take back a glob that matches the file itself.
                if is_wanted or not (is_by_a_folder and is_by_its_name):
                    is_matched, is_by_its_name = is_wanted, not is_by_a_folder
        return is_matched

    def longest_match(self, path: str) -> int:
        """Return the length of the longest glob that matches a path by itself."""
        return max((len(glob) for glob in self.patterns if Globs([glob]).matches(path)), default=0)

    def among(self, snapshot: Snapshot) -> Iterator[str]:
        """Yield the matching paths. A glob that names a folder is tried only there."""
        patterns = [_from_the_root(pattern) for pattern in self.patterns if not pattern.startswith("!")]
        starts = [
            _LITERAL_START.match(pattern.lstrip("/")) if "/" in pattern.rstrip("/") else None
            for pattern in patterns
        ]
        prefixes = sorted({start[0] if start else "" for start in starts})
        for index, prefix in enumerate(prefixes):
            # A shorter prefix has covered this one.
            if not prefix.startswith(tuple(prefixes[:index])):
                yield from filter(self.matches, snapshot.starting_with(prefix))

    @cached_property
    def placeholders(self) -> list[str]:
        return list(dict.fromkeys(name for glob in self.patterns for name in PLACEHOLDER.findall(glob)))

    def names_in(self, path: str) -> dict[str, str]:
        """Return what each placeholder stands for in a path."""
        for glob in filter(PLACEHOLDER.search, self.patterns):
            if match := _expression(glob, names=True).match(nfc(path)):
                return match.groupdict()
        return {}

    def name_of_place(self, name: str, path: str) -> str | None:
        """Return what a placeholder stands for, if a path is or lies in the folder that it names."""
        placeholder = f"{{{name}}}"
        for glob in self.patterns:
            above, found, _ = glob.lstrip("/").partition(f"{placeholder}/")
            if found and (match := _expression(f"/{above}{placeholder}", names=True).match(nfc(path))):
                return match[name]
        return None

    @cached_property
    def _expressions(self) -> list[tuple[re.Pattern[str], bool]]:
        return [
            (_expression(pattern.removeprefix("!")), not pattern.startswith("!"))
            for pattern in self.patterns
            if pattern.strip() and not pattern.startswith("#")
        ]


NO_GLOBS = Globs(())


@cache
def _expression(pattern: str, *, names: bool = False) -> re.Pattern[str]:
    """Translate a glob. With `names`, each placeholder is a group, and stands for one name throughout."""
    plain = re.sub(r"(?<!\\) +$", "", _from_the_root(pattern))
    if plain.endswith("**/") and plain.replace("**/", "").strip("/"):
        plain = plain.removesuffix("/")
    written, parts, named = _PART.findall(plain.strip("/")), [], set()
    for number, part in enumerate(written, 1):
        if names and (placeholder := PLACEHOLDER.fullmatch(part)) and (name := placeholder[1]).isidentifier():
            parts.append(f"(?P={name})" if name in named else f"(?P<{name}>[^/]+?)")
            named.add(name)
        elif number == len(written) and part == "**" and plain.endswith("/**"):
            parts.append(".+")
        else:
            parts.append(_translated(part))
    start = "" if "/" in plain.rstrip("/") else "(?:.*/)?"
    expression = "".join(["(?s)", start, *parts, "/" if plain.endswith("/") else r"(?:/|\Z)"])
    # Each wildcard multiplies the ways to try a path.
    if len(_OPEN_ENDED.findall(pattern)) > _MOST_WILDCARDS_UNTIMED:
        return cast("re.Pattern[str]", LimitedPattern(expression, pattern, "use fewer wildcards"))
    return re.compile(expression)


def _translated(part: str) -> str:
    """Return the regular expression for one part of a glob."""
    if part.startswith("**") and part.endswith("/"):
        return "(?:[^/]+/)*"
    if part.startswith("*") or PLACEHOLDER.fullmatch(part):
        return "[^/]*"
    if part.startswith("[") and len(part) > 2:
        is_negated = part[1] in "!^"
        members = re.sub(r"[\\\[\]&~|]", r"\\\g<0>", part[2:-1] if is_negated else part[1:-1])
        return f"(?!/)[{'^' if is_negated else ''}{members}]"
    if part in ("[", "\\"):
        raise ValueError(part)
    return "[^/]" if part == "?" else re.escape(part[-1])


def glob_fault(pattern: str) -> str | None:
    """Say why a glob cannot mean what its author meant."""
    if re.search(r"\{[^{}]*,[^{}]*\}", pattern):
        return "has a `{a,b}` choice, which gitignore-style globs lack. List each one"
    if re.search(r"\\(?![ !#*?\[\]\\])", pattern):
        return "has a backslash. Separate folders with `/`"
    if pattern.startswith("../"):
        return "leaves the repo"
    try:
        Globs([pattern]).matches("")
    except (re.error, ValueError, UsageError):
        return "is malformed. Check its brackets and backslashes"
    return None


def _from_the_root(pattern: str) -> str:
    return re.sub(r"^\./", "/", nfc(pattern))
