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
    """Cut from the start, so that appending moves no earlier cut."""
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
    above = list(accumulate((each.size.lines for each in scans), initial=0))
    before = list(accumulate((each.characters for each in scans), initial=0))
    placed = list(zip(scans, above, before, strict=False))
    ascii_characters = sum(each.ascii_characters for each in scans)
    others = sum(each.size.tokens - (each.ascii_characters + 3) // 4 for each in scans)
    return scans[0]._replace(
        size=Size((ascii_characters + 3) // 4 + others, above[-1], sum(each.size.bytes for each in scans)),
        misencoded_line=next(
            (scan.misencoded_line + lines for scan, lines, _ in placed if scan.misencoded_line), 0
        ),
        credentials=[
            each._replace(line=each.line + lines, start=each.start + offset, end=each.end + offset)
            for scan, lines, offset in placed
            for each in scan.credentials
        ],
        packed=tuple(
            each._replace(found=each.found._replace(line=each.found.line + lines))
            for scan, lines, _ in placed
            for each in scan.packed
        ),
        unseen=[each._replace(line=each.line + lines) for scan, lines, _ in placed for each in scan.unseen],
        sign=_sign_of(content[: _head_bytes(placed)]),
        addresses_memtend=any(each.addresses_memtend for each in scans),
        characters=before[-1],
        ascii_characters=ascii_characters,
    )


def _head_bytes(placed: Sequence[tuple[Scan, int, int]]) -> int:
    """Return a length that surely covers the characters which give a sign, and that no append changes."""
    head = [scan for scan, _, offset in placed if offset < HEAD_CHARACTERS]
    return sum(_MOST_BYTES_IN_A_CHARACTER * each.characters - 3 * each.ascii_characters for each in head)


@lru_cache(maxsize=1)
def _sign_of(head: bytes) -> str:
    """A push holds many versions of a log, and they start alike."""
    return content_sign(readable(head))
