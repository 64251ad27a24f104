"""Opens zip and tar archives and compressed files in memory, within limits."""

import io
from collections.abc import Iterator
from importlib import import_module
from typing import IO, NamedTuple

MOST_BYTES = 128 * 2**20
MOST_MEMBERS = 10_000
MOST_LAYERS = 5

_ZIP = (b"PK\3\4", b"PK\7\x08PK\3\4", b"PK00PK\3\4")
_COMPRESSORS = {
    b"\x1f\x8b\x08": "gzip",
    b"\xfd7zXZ\0": "lzma",
    **{b"BZh%d1AY" % n: "bz2" for n in range(1, 10)},
}
_CLOSED_FORMATS = {b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR", b"\x28\xb5\x2f\xfd": "Zstandard"}
_STARTS = (*_ZIP, *_COMPRESSORS, *_CLOSED_FORMATS)
_ENCRYPTED = 1
_CHUNK_BYTES = 2**16

_TOO_LARGE = f"it unpacks to more than {MOST_BYTES // 2**20} MiB"
_TOO_MANY = f"it holds more than {MOST_MEMBERS:,} files"
_TOO_DEEP = f"it is packed more than {MOST_LAYERS} layers deep"


class Member(NamedTuple):
    name: str
    """The names of the archives around it come first, as folders. A compressed file adds no name."""
    content: bytes
    """Empty if it is an archive itself, or could not be read."""


def is_archive(content: bytes) -> bool:
    return content.startswith(_STARTS) or content[257:263] in (b"ustar\0", b"ustar ")


class Unpacker:
    """The limits hold for one archive together with all the archives in it."""

    def __init__(self) -> None:
        self.gaps: set[str] = set()
        """The reasons why some of it was not read."""
        self._bytes_left, self._members_left = MOST_BYTES, MOST_MEMBERS

    def members(self, content: bytes, within: str = "", layer: int = 1) -> Iterator[Member]:
        for name, inner in self._opened(content):
            path = "/".join(filter(None, [within, name]))
            is_packed = is_archive(inner)
            yield Member(path, b"" if is_packed else inner)
            if is_packed and layer == MOST_LAYERS:
                self.gaps.add(_TOO_DEEP)
            elif is_packed:
                yield from self.members(inner, path, layer + 1)

    def _opened(self, content: bytes) -> Iterator[Member]:
        compressor = next((name for start, name in _COMPRESSORS.items() if content.startswith(start)), "")
        closed = next((name for start, name in _CLOSED_FORMATS.items() if content.startswith(start)), "")
        try:
            if closed:
                self.gaps.add(f"memtend cannot open {closed}")
            elif compressor:
                yield Member("", self._read(import_module(compressor).open(io.BytesIO(content))))
            else:
                yield from self._in_zip(content) if content.startswith(_ZIP) else self._in_tar(content)
        except Exception:
            self._note_damage()

    def _in_zip(self, content: bytes) -> Iterator[Member]:
        import zipfile

        archive = zipfile.ZipFile(io.BytesIO(content))
        for info in archive.infolist():
            if not self._counts_one_more():
                return
            inner = b""
            if info.flag_bits & _ENCRYPTED:
                self.gaps.add("it is encrypted")
            elif info.file_size > self._bytes_left:
                self.gaps.add(_TOO_LARGE)
            else:
                try:
                    inner = self._read(archive.open(info))
                except Exception:
                    self._note_damage()
            yield Member(info.filename.replace("\\", "/"), inner)

    def _in_tar(self, content: bytes) -> Iterator[Member]:
        import tarfile

        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            for info in archive:
                if not self._counts_one_more():
                    return
                file = archive.extractfile(info) if info.isfile() else None
                if file and info.issparse():
                    inner = self._read(file)
                else:
                    # These bytes were counted when the tar itself was read.
                    inner = content[info.offset_data : info.offset_data + info.size] if file else b""
                yield Member(info.name.removeprefix("./"), inner)

    def _read(self, file: IO[bytes]) -> bytes:
        """Return what comes before the limit, or before the damage."""
        chunks = []
        try:
            while chunk := file.read1(_CHUNK_BYTES):  # type: ignore[attr-defined]
                if len(chunk) > self._bytes_left:
                    self.gaps.add(_TOO_LARGE)
                    break
                self._bytes_left -= len(chunk)
                chunks.append(chunk)
        except Exception:
            self._note_damage()
        return b"".join(chunks)

    def _counts_one_more(self) -> bool:
        self._members_left -= 1
        if self._members_left < 0:
            self.gaps.add(_TOO_MANY)
        return self._members_left >= 0

    def _note_damage(self) -> None:
        """Each kind of damage has an exception of its own. What the limit cut off looks damaged too."""
        if _TOO_LARGE not in self.gaps:
            self.gaps.add("it is damaged")
