"""A long JSONL log in pieces, so that after an append only the last one is searched for leaks."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from memtend.leaks.private_files import HEAD_CHARACTERS, content_sign
from memtend.parse.sizes import Size
from memtend.reading.scan import Scan, readable

_PIECE_BYTES = 32 * 1024
_MOST_BYTES_IN_A_CHARACTER = 4


def pieces_of(content: bytes) -> list[bytes]:
    """Cut a log between records, counting from its start so that an append moves no earlier cut."""
    # Each append has the end read again, so that is cut finer.
    sizes = (_PIECE_BYTES, _PIECE_BYTES // 8)
    if len(content) < 2 * sizes[-1] or b"\0" in content:
        return [content]
    cuts = [0]
    for size in sizes:
        while (end := _next_cut(content, cuts[-1] + size)) is not None:
            cuts.append(end)
    return [content[start:end] for start, end in zip(cuts, [*cuts[1:], len(content)], strict=True)]


def _next_cut(content: bytes, start: int) -> int | None:
    while (start := content.find(b"\n{", start) + 1) > 0:
        if content.endswith((b"}\n", b"}\r\n"), 0, start):
            return start
    return None


def joined_scans(scans: Sequence[Scan], content: bytes) -> Scan:
    """Return the scan of a whole log, given the scans of its pieces."""
    lines_before = list(accumulate((scan.size.lines for scan in scans), initial=0))
    characters_before = list(accumulate((scan.characters for scan in scans), initial=0))
    placed = list(zip(scans, lines_before, characters_before, strict=False))
    ascii_characters = sum(scan.ascii_characters for scan in scans)
    others = sum(scan.size.tokens - (scan.ascii_characters + 3) // 4 for scan in scans)
    return scans[0]._replace(
        size=Size(
            (ascii_characters + 3) // 4 + others, lines_before[-1], sum(scan.size.bytes for scan in scans)
        ),
        misencoded_line=next(
            (scan.misencoded_line + lines for scan, lines, _ in placed if scan.misencoded_line), 0
        ),
        credentials=[
            found._replace(line=found.line + lines, start=found.start + offset, end=found.end + offset)
            for scan, lines, offset in placed
            for found in scan.credentials
        ],
        packed=tuple(
            leak._replace(found=leak.found._replace(line=leak.found.line + lines))
            for scan, lines, _ in placed
            for leak in scan.packed
        ),
        unseen=[run._replace(line=run.line + lines) for scan, lines, _ in placed for run in scan.unseen],
        sign=_sign_of(content[: _head_bytes(placed)]),
        addresses_memtend=any(scan.addresses_memtend for scan in scans),
        characters=characters_before[-1],
        ascii_characters=ascii_characters,
    )


def _head_bytes(placed: Sequence[tuple[Scan, int, int]]) -> int:
    """Return a length that surely covers the characters which give a sign, and that no append changes."""
    head = [scan for scan, _, offset in placed if offset < HEAD_CHARACTERS]
    return sum(_MOST_BYTES_IN_A_CHARACTER * scan.characters - 3 * scan.ascii_characters for scan in head)


@lru_cache(maxsize=1)
def _sign_of(head: bytes) -> str:
    # The cache helps a push, which holds many versions of a log that start alike.
    return content_sign(readable(head))
