"""Link definitions and footnotes. They stand at a note's end, and belong to whatever uses their label."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend.model.regex import regex

_DEFINITION = regex(r" {0,3}(\[[^\[\]]+\]):")
_OPENS_A_BLOCK = regex(r" {0,3}(?:[#>|]|[-+*] |\d+[.)] |```|~~~|\[[^\[\]]+\]:)")


class Definition(NamedTuple):
    label: str
    """In lower case, with its brackets."""
    lines: range
    """Their indexes."""


def definitions_in(lines: Sequence[str]) -> Iterator[Definition]:
    for first, line in enumerate(lines):
        if "]:" in line and (match := _DEFINITION.match(line)):
            yield Definition(
                _plain(match[1]), range(first, _end_of(lines, first, is_a_footnote=match[1][1] == "^"))
            )


def undefined_in(lines: Sequence[str], elsewhere: Sequence[str]) -> list[int]:
    """Return the indexes of the other lines that define what these use, and what those use in turn."""
    offered = {each.label: each.lines for each in reversed(list(definitions_in(elsewhere)))}
    for each in definitions_in(lines) if offered else ():
        offered.pop(each.label, None)
    text, needed = _plain("\n".join(lines)) if offered else "", list[int]()
    while used := [index for label in list(offered) if label in text for index in offered.pop(label)]:
        text, needed = _plain("\n".join(elsewhere[each] for each in used)), needed + used
    return sorted(needed)


def used_in(text: str, lines: Sequence[str]) -> dict[str, Definition]:
    """Return, by label, those of a note's definitions that a text uses."""
    words = _plain(text)
    return {each.label: each for each in reversed(list(definitions_in(lines))) if each.label in words}


def _plain(text: str) -> str:
    """A label may be wrapped, or spaced otherwise."""
    return " ".join(text.lower().split()).replace("[ ", "[").replace(" ]", "]")


def _end_of(lines: Sequence[str], first: int, *, is_a_footnote: bool) -> int:
    """A footnote goes on to the end of its paragraph, and with whatever is indented."""
    end = (
        first
        + 1
        + (lines[first].rstrip().endswith("]:") and bool("".join(lines[first + 1 : first + 2]).strip()))
    )
    for index in range(end, len(lines)):
        line = lines[index]
        if not line.strip():
            continue
        is_indented = line.startswith(("  ", "\t")) and (is_a_footnote or index == end)
        if not (is_indented or (is_a_footnote and index == end and not _OPENS_A_BLOCK.match(line))):
            break
        end = index + 1
    return end
