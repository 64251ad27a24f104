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


def definitions_needed(lines: Sequence[str], elsewhere: Sequence[str]) -> list[int]:
    """Return the indexes of the other lines that define what these use, and what those use in turn."""
    offered = dict(reversed(list(definitions_in(elsewhere))))
    if not offered:
        return []
    for definition in definitions_in(lines):
        offered.pop(definition.label, None)
    needed: list[int] = []
    text = _plain("\n".join(lines))
    while used := [index for label in list(offered) if label in text for index in offered.pop(label)]:
        needed += used
        text = _plain("\n".join(elsewhere[index] for index in used))
    return sorted(needed)


def used_in(text: str, lines: Sequence[str]) -> dict[str, Definition]:
    """Return, by label, those of a note's definitions that a text uses."""
    words = _plain(text)
    return {
        definition.label: definition
        for definition in reversed(list(definitions_in(lines)))
        if definition.label in words
    }


def _plain(text: str) -> str:
    """Return a text in the form in which labels are compared: without case, wrapping or padding."""
    return " ".join(text.lower().split()).replace("[ ", "[").replace(" ]", "]")


def _end_of(lines: Sequence[str], first: int, *, is_a_footnote: bool) -> int:
    """Return the index after a definition. A footnote takes its paragraph and whatever is indented."""
    end = first + 1
    if lines[first].rstrip().endswith("]:") and end < len(lines) and lines[end].strip():
        end += 1
    for index in range(end, len(lines)):
        line = lines[index]
        if not line.strip():
            continue
        is_indented = line.startswith(("  ", "\t")) and (is_a_footnote or index == end)
        if not (is_indented or (is_a_footnote and index == end and not _OPENS_A_BLOCK.match(line))):
            break
        end = index + 1
    return end
