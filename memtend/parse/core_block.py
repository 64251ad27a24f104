"""Where the block of core memories stands in an entry file."""

import re

from memtend.parse.text import Text

START = "<!-- core-memory: start. `memtend check --fix` writes this block. -->"
START_OF_PINNED = "<!-- core-memory: start of what is pinned. `memtend check --fix` writes this block. -->"
"""It opens a block that no config asks for."""
END = "<!-- core-memory: end -->"
PINNED_INTO = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "MEMORY.md")
"""The files that can have such a block."""


def marks_in(text: Text) -> tuple[list[int], list[int]]:
    """Return the lines that open a block, and those that close one."""
    lines = text.lines if "<!-- core-memory: " in text.content else []
    starts, ends = (
        [number for number, line in enumerate(lines, 1) if re.match(rf"<!-- core-memory: {word}\b", line)]
        for word in ("start", "end")
    )
    return starts, ends


def core_block_lines(text: Text) -> range:
    """Return the lines of the block. They are copies, and so no facts of their own."""
    starts, ends = marks_in(text)
    return range(starts[0], ends[0] + 1) if starts and ends else range(0)
