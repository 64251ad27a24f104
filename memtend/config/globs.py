"""Gitignore-style globs, in which a placeholder such as `{project}` stands for one name."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import cast

from memtend.git.snapshot import Snapshot
from memtend.model.errors import UsageError
from memtend.model.regex import regex
from memtend.parse.text import nfc
from memtend.validation.time_limit import LimitedPattern

PLACEHOLDER = regex(r"\{(\w+)\}")


_NEEDS_PATHSPEC = regex(r"^[!#]|[\[\\]|\s$|^\s|//|(?:^|/)\*+/?$|[^/]\*\*|\*\*[^/]|^/?$")
_WILDCARDS = {"**/": "(?:[^/]+/)*", "*": "[^/]*", "?": "[^/]"}
_LITERAL_START = regex(r"[\w./-]*", re.ASCII)
_BELOW_A_FOLDER = regex(r"(?<=[^*])/\*\*$")
_OPEN_ENDED = regex(r"\*+|\{\w+\}")
_MOST_WILDCARDS_UNTIMED = 3


class Globs:
    def __init__(self, patterns: Sequence[str]) -> None:
        self.patterns = tuple(patterns)

    def matches(self, path: str) -> bool:
        return bool(self.patterns and self._match(path if path.isascii() else nfc(path)))

    def longest_match(self, path: str) -> int:
        """Return the length of the longest glob that matches a path by itself."""
        return max((len(each) for each in self.patterns if Globs([each]).matches(path)), default=0)

    def among(self, snapshot: Snapshot) -> Iterator[str]:
        """Yield the matching paths. A glob is tried only in its folder, or on paths with its longest word."""
        patterns = [_for_git(each) for each in self.patterns if not each.startswith("!")]
        starts = [
            _LITERAL_START.match(each.lstrip("/")) if "/" in each.rstrip("/") else None for each in patterns
        ]
        if len(patterns) == 1 and starts[0] is None and not _NEEDS_PATHSPEC.search(patterns[0]):
            longest = max(_LITERAL_START.findall(patterns[0].rstrip("/")), key=len)
            return filter(self.matches, sorted(snapshot.holding(longest * patterns[0].isascii())))
        prefixes = sorted({start[0] if start else "" for start in starts})
        outermost = (
            each
            for each in prefixes
            if not any(each != other and each.startswith(other) for other in prefixes)
        )
        return (path for prefix in outermost for path in snapshot.starting_with(prefix) if self.matches(path))

    @cached_property
    def placeholders(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.patterns for name in PLACEHOLDER.findall(each)))

    def names_in(self, path: str) -> dict[str, str]:
        """Return what each placeholder stands for in a path."""
        matches = (_naming(each).match(nfc(path)) for each in self.patterns if PLACEHOLDER.search(each))
        return next((match.groupdict() for match in matches if match), {})

    def name_of_place(self, name: str, path: str) -> str | None:
        """Return what a placeholder stands for, if a path is or lies in the folder that it names."""
        folders = (
            each[: each.index(f"{{{name}}}/") + len(name) + 2]
            for each in self.patterns
            if f"{{{name}}}/" in each
        )
        return next(
            (match[name] for each in folders if (match := _naming(f"/{each.lstrip('/')}").match(nfc(path)))),
            None,
        )

    @cached_property
    def _match(self) -> Callable[[str], object]:
        """pathspec takes longer to load than a small repo takes to check, so plain globs do without it."""
        patterns = [_for_git(pattern) for pattern in self.patterns]
        expressions = list(map(_plain_expression, patterns))
        if all(expressions) and not any(map(_can_run_away, patterns)):
            return re.compile("|".join(filter(None, expressions)), re.DOTALL).match

        from pathspec import GitIgnoreSpec

        spec = GitIgnoreSpec.from_lines(patterns, backend="simple")
        for each in spec.patterns:
            if each.regex and _can_run_away(glob := str(each.pattern)):
                each.regex = _compiled(each.regex.pattern, glob)
        return spec.match_file


NO_GLOBS = Globs(())


@cache
def _naming(pattern: str) -> re.Pattern[str]:
    seen = set()

    def translated(part: str) -> str:
        if named := PLACEHOLDER.fullmatch(part):
            group = f"(?P={named[1]})" if named[1] in seen else f"(?P<{named[1]}>[^/]+?)"
            seen.add(named[1])
            return group if named[1].isidentifier() else "[^/]+?"
        return _WILDCARDS.get(part) or ("[^/]" if part.startswith("[") else re.escape(part))

    plain = re.sub(r"^\./", "/", nfc(pattern))
    parts = re.split(r"(\{\w+\}|\*\*/|\*|\?|\[[^\]]*\])", plain.strip("/"))
    start = "" if "/" in plain.rstrip("/") else "(?:.*/)?"
    return _compiled(start + "".join(map(translated, parts)) + r"(?:/|\Z)", pattern)


def _can_run_away(glob: str) -> bool:
    """Each wildcard multiplies the ways to try a path."""
    return len(_OPEN_ENDED.findall(glob)) > _MOST_WILDCARDS_UNTIMED


def _compiled(expression: str, glob: str) -> re.Pattern[str]:
    if _can_run_away(glob):
        return cast("re.Pattern[str]", LimitedPattern(expression, glob, "use fewer wildcards"))
    return re.compile(expression)


def _plain_expression(pattern: str) -> str | None:
    is_anchored = "/" in pattern.rstrip("/")
    pattern = _BELOW_A_FOLDER.sub("/", pattern)
    if _NEEDS_PATHSPEC.search(pattern):
        return None
    parts = re.split(r"(\*\*/|\*|\?)", pattern.removeprefix("/"))
    body = "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
    return ("" if is_anchored else "(?:.*/)?") + body + ("" if pattern.endswith("/") else r"(?:/|\Z)")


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


def _for_git(pattern: str) -> str:
    return PLACEHOLDER.sub("*", re.sub(r"^(!?)\./", r"\1/", nfc(pattern)))
