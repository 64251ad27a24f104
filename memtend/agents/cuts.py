"""Where each agent cuts what it loads, counted in that agent's own unit."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from memtend.agents import facts
from memtend.agents.facts import Limit, Unit
from memtend.agents.loading import Loaded, Omitted, Use
from memtend.agents.tree import FRONT_MATTER, Tree
from memtend.model.regex import regex
from memtend.parse.blocks import Lines

Limits = Mapping[str, Limit]

_HERMES_MEMORY = regex(f"{facts.HERMES_MEMORY}$")
_FENCE_OR_COMMENT = regex(
    r"^ {0,3}(?:(```|~~~).*?(?:^ {0,3}\1|\Z)|<!--.*?(?:-->(?:[^\S\n]*\n)*|\Z))",
    re.DOTALL | re.MULTILINE,
)


def claude_file(tree: Tree, file: Loaded, limits: Limits) -> Loaded:
    """Lose all of a file that is too large."""
    use = _use(limits, "file_bytes", len(tree.content(file.path)))
    # So far off, the limit would only clutter the figures.
    if use.used * 2 < use.allowed:
        return file
    return file._replace(uses=(use,), lost=_whole(tree.text(file.path)) if use.is_over else None)


def claude_index(tree: Tree, file: Loaded, limits: Limits) -> Loaded:
    """Lose whole lines from the end, until the index is within both of its limits."""
    numbers, text = _as_claude_keeps(tree.text(file.path))
    lines = _use(limits, "index_lines", len(numbers))
    length = _use(limits, "index_characters", _length(text, "UTF-16 units"))
    if not (lines.is_over or length.is_over):
        return file._replace(uses=(lines, length))
    fitting = _line_at(text, length.allowed + 1, length.unit) - 1 if length.is_over else len(numbers)
    kept = min(lines.allowed, fitting, len(numbers) - 1)
    return file._replace(uses=(lines, length), lost=Lines(numbers[kept], numbers[-1]))


def codex_chain(tree: Tree, files: list[Loaded], limits: Limits) -> Iterator[Loaded]:
    """Spend one limit on the files in their order, and lose what comes after it."""
    before = 0
    for file in files:
        content = tree.content(file.path)
        use = _use(limits, "total_bytes", before + len(content))
        first = content.count(b"\n", 0, max(use.allowed - before, 0)) + 1
        lost = (
            Lines(first, max(first, content.rstrip().count(b"\n") + 1)) if use.is_over and content else None
        )
        yield file._replace(uses=(use,), lost=lost)
        before = use.used


def openclaw_workspace(tree: Tree, files: list[Loaded], limits: Limits) -> Iterator[Loaded]:
    """Lose the middle of each file that is over its own limit, or over what is left of the total."""
    spent = 0
    for file in files:
        name, text = posixpath.basename(file.path), tree.text(file.path).rstrip()
        is_capped = name == "USER.md" and limits["user_characters"] < limits["file_characters"]
        own = _use(
            limits, "user_characters" if is_capped else "file_characters", _length(text, "UTF-16 units")
        )
        total = _use(limits, "total_characters", spent + min(own.used, own.allowed))
        left = total.allowed - spent
        room, lost = min(own.allowed, left), None
        if left < facts.OPENCLAW_LEAST_ROOM:
            room, lost = 0, _whole(text) if text else None
        elif own.used > room and name == "AGENTS.md":
            lost = _middle(text, room, facts.OPENCLAW_KEEPS_OF_AGENTS, own.unit)
        elif own.used > room:
            marker = facts.OPENCLAW_MARKER_LENGTH + 2 * len(name)
            lost = _middle(text, max(room - marker, 0), facts.OPENCLAW_KEEPS, own.unit)
        shows_total = file is files[-1] or (lost and not own.is_over)
        yield file._replace(uses=(own, total) if shows_total else (own,), lost=lost)
        spent += min(own.used, room)


def hermes_file(tree: Tree, file: Loaded, limits: Limits) -> Loaded:
    """Lose the middle of a file that is too long."""
    text, name = tree.text(file.path), posixpath.basename(file.path)
    if _HERMES_MEMORY.search(file.path):
        # It loads these whole, but refuses to add to one that is full.
        limit = "user_characters" if name == "USER.md" else "memory_characters"
        return file._replace(uses=(_use(limits, limit, len(text.strip())),))
    body = (FRONT_MATTER.sub("", text) if "hermes" in name.lower() else text).strip()
    use = _use(limits, "file_characters", len(body))
    if not use.is_over:
        return file._replace(uses=(use,))
    above = text.count("\n", 0, text.rindex(body))
    first, last = _middle(body, use.allowed, facts.HERMES_KEEPS, use.unit)
    return file._replace(uses=(use,), lost=Lines(first + above, last + above))


def hermes_drops(tree: Tree, path: str) -> Omitted | None:
    """Say why Hermes takes a file for a prompt injection, if it does."""
    text = tree.text(path)
    if _HERMES_MEMORY.search(path) or not (match := re.search(facts.HERMES_DROPS_FOR, text)):
        return None
    if match[0].startswith("<"):
        what = "a comment that says ignore, override, system, secret or hidden"
        remedy = "Reword the comment."
    else:
        what = f"the character U+{ord(match[0][0]):04X}"
        remedy = "Delete it, or the emoji that it is a part of."
    line = text.count("\n", 0, match.start()) + 1
    return Omitted(path, f"it drops a whole file for {what}", "error", remedy, (path, line))


def at_the_end(tree: Tree, file: Loaded, limits: Limits, included: Sequence[str] = ()) -> Loaded:
    """Lose the end of a file that, with those that it includes, is over the agent's one limit."""
    ((name, limit),), text = limits.items(), tree.text(file.path)
    use = _use(limits, name, sum(_length(tree.text(path), limit.unit) for path in (file.path, *included)))
    last = _whole(text).last
    first = min(_line_at(text, use.allowed, use.unit), last)
    return file._replace(uses=(use,), lost=Lines(first, last) if use.is_over else None)


def whole_or_nothing(tree: Tree, file: Loaded, limits: Limits) -> Loaded:
    cut = at_the_end(tree, file, limits)
    return cut._replace(lost=cut.lost and _whole(tree.text(file.path)))


def letta_memory(tree: Tree, files: list[Loaded], limits: Limits) -> Iterator[Loaded]:
    """Measure the files, and lose nothing: Letta refuses a commit that takes them over a limit."""
    total = _use(limits, "total_characters", sum(len(tree.text(file.path)) for file in files))
    for file in files:
        own = _use(limits, "file_characters", len(tree.text(file.path)))
        yield file._replace(uses=(own, total) if file is files[-1] else (own,))


def _as_claude_keeps(text: str) -> tuple[list[int], str]:
    """Take off the front matter, outer space, and block comments with the blank lines after them.

    Return the number that each remaining line has in the file, and the remaining text.
    """
    matter = FRONT_MATTER.match(text)
    start = matter.end() if matter else 0
    comments = [
        match.span()
        for match in _FENCE_OR_COMMENT.finditer(text, start)
        if not match[1] and "-->" in match[0]
    ]
    numbers: list[int] = []
    pieces = []
    for first, last in [*comments, (len(text), len(text))]:
        pieces.append(text[start:first])
        line = text.count("\n", 0, start) + 1
        numbers += range(line, line + pieces[-1].count("\n"))
        start = last
    kept = "".join(pieces)
    numbers.append(text.count("\n") + 1)
    blank = kept.count("\n", 0, len(kept) - len(kept.lstrip()))
    kept = kept.strip()
    return numbers[blank : blank + kept.count("\n") + bool(kept)], kept


def _use(limits: Limits, name: str, used: int) -> Use:
    return Use(name, used, *limits[name])


def _length(text: str, unit: Unit) -> int:
    if unit == "bytes":
        return len(text.encode())
    return len(text.encode("utf-16-le")) // 2 if unit == "UTF-16 units" else len(text)


def _line_at(text: str, length: int, unit: Unit) -> int:
    """Return the line of the first character that a start of some length leaves out."""
    if unit == "bytes":
        return text.encode().count(b"\n", 0, length) + 1
    start = (
        text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
        if unit == "UTF-16 units"
        else text[:length]
    )
    return start.count("\n") + 1


def _middle(text: str, room: int, shares: tuple[float, float], unit: Unit) -> Lines:
    head, tail = (int(room * share) for share in shares)
    return Lines(_line_at(text, head, unit), _line_at(text, _length(text, unit) - tail - 1, unit))


def _whole(text: str) -> Lines:
    return Lines(1, text.rstrip().count("\n") + 1)
