"""The edits that put a note's lost facts back where they stood, with the headings that went with them."""

from collections.abc import Iterator, Sequence

from memtend.checks.lost_memory.hunks import Part
from memtend.checks.lost_memory.vanished import Comparison, Gap
from memtend.model.finding import Splice
from memtend.model.regex import regex
from memtend.repo.log import Log
from memtend.repo.logs.removal import has_text

_GOES_ON = regex(r"\s*(?:[-+*] |\d+[.)] |\|)")


def restoration(
    comparison: Comparison, gaps: Sequence[Gap], placeholders: Sequence[int]
) -> tuple[Splice, ...]:
    """What was written in their place stays, below them."""
    splices = [Splice(line, 1, ()) for line in placeholders]
    for gap in gaps:
        for after, parts in _runs(comparison, gap):
            lines, below = (
                _laid_out(comparison, after, parts, placeholders),
                comparison.new.text.lines[after:],
            )
            # Deleting a section's only fact leaves the blank line that stood above it.
            is_left_over = len(below) > 1 and not (lines[0] + below[0] + below[1]).strip()
            splices.append(Splice(after + 1, int(is_left_over), lines))
    return tuple(splices)


def _runs(comparison: Comparison, gap: Gap) -> Iterator[tuple[int, list[tuple[int, Part]]]]:
    """Yield the line to put some parts after, and each part with the line above it."""
    wanted, hunk = _wanted(comparison, gap), gap.hunk
    after, above = max(hunk.new_above, comparison.new.note.front_matter.last), hunk.old_above
    run: list[tuple[int, Part]] = []
    for part in hunk.old:
        if part in wanted:
            run.append((above, part))
        elif part in gap.heirs:
            yield from [(after, run)] if run else ()
            after, run = gap.heirs[part].last_line, []
        above = part.last_line
    yield from [(after, run)] if run else ()


def _wanted(comparison: Comparison, gap: Gap) -> set[Part]:
    """A heading comes back with a fact below it. So do the code, labels and struck facts beside that."""
    old, new, lost = comparison.old, comparison.new, set(gap.lost)
    if old.format != "markdown":
        return lost
    headings = {each.line for part in lost for each in old.outline.above(part.line)}
    sections = {old.outline.above(part.line) for part in lost}
    tables = {each.header for each in old.note.blocks.tables if any(part.line in each.rows for part in lost)}
    frames = {each.line for each in old.note.blocks.headings} | {
        each.header for each in old.note.blocks.tables
    }
    kept = {each.text for each in comparison.new_parts}
    ids = {each.fact.id for each in comparison.new_parts if each.fact}

    def comes_along(part: Part) -> bool:
        if part.line == old.note.front_matter.first:
            return not new.note.front_matter.last
        if part.line in frames:
            return part.line in headings | tables
        # A struck fact that stands again is mended where it stands.
        is_judged = part.fact is not None and (part.fact.status == "live" or part.fact.id in ids)
        return not is_judged and part.text not in kept and old.outline.above(part.line) in sections

    return lost | set(filter(comes_along, gap.hunk.old))


def _laid_out(
    comparison: Comparison, after: int, parts: list[tuple[int, Part]], placeholders: Sequence[int]
) -> tuple[str, ...]:
    old, new = comparison.old, comparison.new
    lines = [line for before, part in parts for line in _lines(old, before + 1, part.last_line)]
    while not (after or lines[0].strip()):
        del lines[0]
    if after + 1 in placeholders or not has_text(new, after + 1) or old.format != "markdown":
        return tuple(lines)
    goes_on = _GOES_ON.match(lines[-1]) and _GOES_ON.match(new.text.lines[after])
    if old.text.lines[parts[-1][1].last_line : parts[-1][1].last_line + 1] == ["§"] or "§" in new.text.lines:
        return (*lines, *["§"] * (new.text.lines[after] != "§"))
    return (*lines, *[""] * (not goes_on))


def _lines(log: Log, first: int, last: int) -> list[str]:
    end = log.text.offset(last) + len(log.text.lines[last - 1])
    return log.redacted(log.text.offset(first), end).split("\n")
