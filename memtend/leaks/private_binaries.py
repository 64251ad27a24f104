"""An agent's databases, and archives of its state, known by what they hold."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile

from memtend.leaks.private_files import HEAD_CHARACTERS, content_sign, private_kind

_TABLES = (
    (b"sessions", b"messages", b"tool_call"),
    (b"chunks", b"embedding_cache"),
    (b"threads", b"rollout_path"),
    (b"memory_id", b"action", b"is_deleted"),
)
"""Words of the schemas of Hermes's, OpenClaw's, Codex's and mem0's databases."""
_ENCRYPTED = 1
_MOST_MEMBERS, _MOST_BYTES = 10_000, 256 * 2**20


def binary_sign(content: bytes) -> str:
    """Say what a file that is not text gives itself away as: `database`, `backup` or nothing."""
    if content.startswith(b"SQLite format 3\0"):
        head = content[: 4 * HEAD_CHARACTERS]
        return (
            "database"
            if b"CREATE TABLE" in head and any(all(map(head.__contains__, each)) for each in _TABLES)
            else ""
        )
    if not (
        content.startswith((b"PK\3\4", b"\x1f\x8b", b"BZh", b"\xfd7zXZ")) or content[257:262] == b"ustar"
    ):
        return ""
    # Each kind of damage to each kind of archive has an error of its own, and none of them tells anything.
    with suppress(Exception):
        members = islice(_members(content), _MOST_MEMBERS)
        if any(private_kind(name, content_sign(head.decode(errors="replace"))) for name, head in members):
            return "backup"
    with suppress(Exception):
        import gzip

        return content_sign(gzip.open(io.BytesIO(content)).read(HEAD_CHARACTERS).decode(errors="replace"))
    return ""


def _members(content: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield each name, with the start of a JSON file. Nothing is unpacked to the disk."""
    import tarfile
    import zipfile

    if content.startswith(b"PK"):
        zipped = zipfile.ZipFile(io.BytesIO(content))
        for info in zipped.infolist():
            is_read = ".json" in info.filename and not info.flag_bits & _ENCRYPTED
            yield info.filename, zipped.open(info).read(HEAD_CHARACTERS) if is_read else b""
        return
    with tarfile.open(fileobj=io.BytesIO(content), mode="r|*") as archive:
        for member in takewhile(lambda each: each.offset_data + each.size < _MOST_BYTES, archive):
            file = archive.extractfile(member) if member.isfile() and ".json" in member.name else None
            yield member.name.removeprefix("./"), file.read(HEAD_CHARACTERS) if file else b""
