"""The blocks of a note that keeps to plain Markdown, without the time that markdown-it takes.

At anything less than plain, this gives up. A test holds it to markdown-it's results.
"""

from memtend.model.regex import regex
from memtend.parse.blocks import Blocks, Heading, Lines, Table, cells

_MAY_OPEN_A_BLOCK = frozenset("#`~-+*_=>|<:\t0123456789")
_OPENS_A_BLOCK = regex(
    r"#{1,6}(?:[ \t]|$)|```|~~~|[-+*](?:[ \t]|$)|\d{1,9}[.)](?:[ \t]|$)|[>|<\t]|[-*_=:| \t]+$"
)
_HEADING = regex(r"(#{1,6}) +(\S(?:.*[^\s#])?)(?<!#) *")
_ITEM = regex(r"(?:[-+*]|([0-9]{1,9})[.)]) {1,4}(?=[^ \t])")
_FENCE = regex(r"(```+|~~~+)[^`]*")
_RULE = regex(r"(?:-{3,}|\*{3,}) *")
_DELIMITERS = regex(r"\|(?: *:?-+:? *\|)+ *")
_COMMENT = regex(r"<!--.*-->.*")
_DEEPEST = 8


class _NotPlainError(Exception):
    pass


def read_plain_blocks(lines: list[str]) -> Blocks | None:
    try:
        return _Reader(lines).read()
    except _NotPlainError:
        return None


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines if lines[-1].strip(" \t") else lines[:-1]
        self._blocks = Blocks([], [], [], [], [], [])
        self._indents: list[int] = []
        """Where the text of each open list item starts."""
        self._item = self._paragraph = 0
        """The first lines of the open outermost item and of the open paragraph."""

    def read(self) -> Blocks:
        number = 1
        while number <= len(self._lines):
            number = self._take(number) + 1
        self._close(number, depth=0)
        return self._blocks

    def _take(self, number: int) -> int:
        """Read the block or the line that starts here, and return its last line."""
        line = self._lines[number - 1]
        text = line.lstrip(" ")
        if not text:
            self._close(number, len(self._indents))
            return number
        indent = len(line) - len(text)
        depth = sum(each <= indent for each in self._indents) if indent else 0
        if indent - (self._indents[depth - 1] if depth else 0) > 3:
            raise _NotPlainError
        if _is_prose(text):
            if not self._paragraph:
                self._close(number, depth)
                self._paragraph = number
            return number
        if item := _ITEM.match(text):
            continues = self._paragraph and depth == len(self._indents) and item[1] not in (None, "1")
            if continues or depth > _DEEPEST or not _is_prose(text[item.end() :]):
                raise _NotPlainError
            self._close(number, depth)
            self._indents.append(indent + item.end())
            self._item, self._paragraph = self._item or number, number
            return number
        follows_text = bool(self._paragraph), bool(self._indents)
        self._close(number, depth)
        if fence := _FENCE.fullmatch(text):
            return self._fence(number, fence[1], line[:indent])
        if indent:
            raise _NotPlainError
        return self._at_the_margin(number, line, *follows_text)

    def _at_the_margin(self, number: int, line: str, follows_text: bool, follows_item: bool) -> int:
        if heading := _HEADING.fullmatch(line):
            self._blocks.headings.append(Heading(number, len(heading[1]), heading[2]))
        elif line[0] == ">":
            return self._quote(number)
        elif line[0] == "|" and not (follows_text and follows_item):
            return self._table(number)
        elif _RULE.fullmatch(line) and not follows_text:
            return number
        elif not _COMMENT.fullmatch(line):
            raise _NotPlainError
        self._blocks.prose.append(Lines(number, number))
        return number

    def _fence(self, first: int, mark: str, indent: str) -> int:
        for last in range(first + 1, len(self._lines) + 1):
            line = self._lines[last - 1]
            if line.rstrip(" ") == indent + mark:
                self._blocks.code.append(Lines(first, last))
                return last
            if line.lstrip().startswith(mark) or (line.strip(" ") and not line.startswith(indent)):
                break
        raise _NotPlainError

    def _table(self, header: int) -> int:
        last = self._run_of("|", header)
        title, delimiters = self._lines[header - 1], self._lines[min(header, last - 1)]
        is_ruled = last > header and _DELIMITERS.fullmatch(delimiters)
        if not is_ruled or "\\" in title or len(cells(title)) != len(cells(delimiters)):
            raise _NotPlainError
        rows = list(range(header + 2, last + 1))
        self._blocks.tables.append(Table(header, rows))
        self._blocks.prose.extend(Lines(row, row) for row in (header, *rows))
        return last

    def _quote(self, first: int) -> int:
        last = self._run_of(">", first)
        for number in range(first, last + 1):
            text = self._lines[number - 1][1:].removeprefix(" ")
            if not text:
                self._close(number, depth=0)
            elif text[0] != " " and _is_prose(text):
                self._paragraph = self._paragraph or number
            else:
                raise _NotPlainError
        self._close(last + 1, depth=0)
        return last

    def _run_of(self, mark: str, first: int) -> int:
        """Return the last of the lines that start with a mark. A blank one has to follow."""
        last = first
        while last < len(self._lines) and self._lines[last].startswith(mark):
            last += 1
        if last < len(self._lines) and self._lines[last].strip(" "):
            raise _NotPlainError
        return last

    def _close(self, before: int, depth: int) -> None:
        """End the open paragraph, and the items that are deeper than some."""
        if self._paragraph:
            self._blocks.prose.append(Lines(self._paragraph, before - 1))
            self._paragraph = 0
        if self._item and not depth:
            self._blocks.items.append(Lines(self._item, before - 1))
            self._item = 0
        del self._indents[depth:]


def _is_prose(text: str) -> bool:
    return text[0] not in _MAY_OPEN_A_BLOCK or not _OPENS_A_BLOCK.match(text)
