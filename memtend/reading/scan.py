"""What memtend learns from any file, whatever its format."""

from contextlib import suppress
from typing import Any, NamedTuple

from memtend.git.git import LFS_POINTER
from memtend.git.snapshot import Snapshot
from memtend.leaks.archives import is_archive
from memtend.leaks.credentials import Credential, find_credentials, masked
from memtend.leaks.invisible import Unseen, find_unseen
from memtend.leaks.private_files import content_sign
from memtend.model.errors import UnreadableError
from memtend.parse.file_kinds import Format
from memtend.parse.sizes import Size, ascii_length, measure_composed
from memtend.parse.text import Text, decode, nfc
from memtend.reading.binaries import PROBE_BYTES, UTF16_MARKS, Packed, is_binary, search_binary


class Scan(NamedTuple):
    is_text: bool
    size: Size
    misencoded_line: int
    """The first line that is not UTF-8, or 0."""
    is_utf16: bool
    credentials: list[Credential]
    unseen: list[Unseen]
    """The runs of invisible characters."""
    sign: str
    """The kind of private file that its content shows it to be, such as `transcript`."""
    addresses_memtend: bool
    """It has the word `memtend`, and so may have a comment that silences a rule."""
    characters: int = 0
    ascii_characters: int = 0
    nul_line: int = 0
    """The first line that has a NUL byte, or 0."""
    packed: tuple[Packed, ...] = ()
    """The leaks inside an archive or another binary file, and those that only another encoding shows."""
    gaps: tuple[str, ...] = ()
    """The reasons why some of an archive was not searched."""

    @classmethod
    def restore(cls, stored: list[Any]) -> "Scan":
        """Rebuild a scan from its JSON form in the cache."""
        scan = cls(*stored)
        return scan._replace(
            size=Size(*scan.size),
            credentials=[Credential(*found) for found in scan.credentials],
            unseen=[Unseen(*run) for run in scan.unseen],
            packed=tuple(
                Packed(member, Credential(*found), weight, needs_prose)
                for member, found, weight, needs_prose in scan.packed
            ),
            gaps=tuple(scan.gaps),
        )


EMPTY_SCAN = Scan(False, Size(), 0, False, [], [], "", False)


def scan_file(content: bytes, file_format: Format) -> Scan:
    """Measure a file, tell its encoding, and search it for leaks."""
    if content.startswith(b"\0GITCRYPT"):
        raise UnreadableError("git-crypt has encrypted it")
    if LFS_POINTER.fullmatch(content):
        raise UnreadableError("git-lfs keeps its content elsewhere. Run `git lfs pull`")
    head = content[:PROBE_BYTES]
    # A first line with no NUL around it is UTF-8, whatever was appended later.
    opens_wide = 0 in head[: head.find(b"\n") + 2] or b"\n" not in head
    is_utf16 = head.startswith(UTF16_MARKS) or (
        file_format != "other" and opens_wide and head.count(0) * 8 > len(head)
    )
    is_packed = is_archive(content)
    if file_format == "other" and (is_packed or (not is_utf16 and is_binary(content))):
        sign, packed, gaps = search_binary(content)
        return EMPTY_SCAN._replace(size=Size(bytes=len(content)), sign=sign, packed=packed, gaps=gaps)

    text = readable(content)
    credentials = find_credentials(text)
    misencoded_line = 1 if is_utf16 else _misencoded_line(content)
    _, packed, gaps = search_binary(content) if is_packed or misencoded_line else ("", (), ())
    if not is_packed:
        lines = {found.line for found in credentials}
        packed = tuple(leak for leak in packed if leak.found.line and leak.found.line not in lines)
    safe = Text(masked(text, [(found.start, found.end) for found in credentials]))
    unseen = [] if misencoded_line else find_unseen(safe, is_json=file_format.startswith("json"))
    composed, addresses_memtend = nfc(text), "memtend" in text
    return Scan(
        True,
        measure_composed(composed),
        misencoded_line,
        is_utf16,
        credentials,
        unseen,
        content_sign(text),
        addresses_memtend,
        len(text),
        ascii_length(composed),
        content.count(b"\n", 0, content.index(0)) + 1 if 0 in content else 0,
        packed,
        gaps,
    )


def readable(content: bytes) -> str:
    """Decode a file leniently. In another encoding, UTF-16 included, its ASCII stays readable."""
    return decode(content.replace(b"\0", b""), "replace")


def _misencoded_line(content: bytes) -> int:
    try:
        content.decode()
    except UnicodeDecodeError as error:
        return content.count(b"\n", 0, error.start) + 1
    return 0


def text_at(snapshot: Snapshot, path: str) -> str:
    """Return a file's text with nothing masked, or nothing if it cannot be read."""
    with suppress(UnreadableError):
        return readable(snapshot.read(path)) if snapshot.is_file(path) else ""
    return ""
