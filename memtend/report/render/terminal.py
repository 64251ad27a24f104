"""Keeps users' text inert in a terminal and in a CI log."""

from collections.abc import Iterable

from memtend.model.regex import regex

_CONTROL = regex(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)

_MAY_HOLD_A_LEAK = regex(r"[A-Za-z0-9]{16}|[A-Za-z0-9_-]{24}|\d{5}|\d[-. _]\d{3}")


def without_leaks(text: str) -> str:
    """Mask the tokens and ids in the file names that a text quotes. Contents are masked as they are read."""
    if not _MAY_HOLD_A_LEAK.search(text):
        return text

    from memtend.leaks.names import with_names_masked

    return with_names_masked(text)


def inert(line: str) -> str:
    """Spell out control characters, and break up what a GitHub runner would take for a command."""
    line = without_leaks(line)
    spelled = line if line.isprintable() else _CONTROL.sub(lambda match: ascii(match[0])[1:-1], line)
    if spelled.lstrip().startswith("::"):
        spelled = spelled.replace("::", "./::", 1)
    return spelled.replace("##[", "## [")


def inert_lines(lines: Iterable[str]) -> str:
    """Return some lines as one text, each of them inert and with a line break after it."""
    return "".join(f"{inert(line)}\n" for line in lines)
