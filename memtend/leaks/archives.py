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
    b"]\0\0\x80\0": "lzma",
    **{b"BZh%d1AY" % n: "bz2" for n in range(1, 10)},
}
_UNSUPPORTED = {
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"Rar!\x1a\x07": "RAR",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"\x04\x22\x4d\x18": "LZ4",
    b"ALZ\1": "ALZ",
    b"# v2 git bundle\n": "a git bundle",
    b"# v3 git bundle\n": "a git bundle",
}
_STARTS = (*_ZIP, *_COMPRESSORS, *_UNSUPPORTED)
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
    return content.startswith(_STARTS) or _is_tar(content) or _is_zip(content)


def _is_tar(content: bytes) -> bool:
    return content[257:263] in (b"ustar\0", b"ustar ")


def _is_zip(content: bytes) -> bool:
    # One that runs or unpacks itself starts with a program, and is known by its last record.
    return content.startswith(_ZIP) or content[-22:-18] == b"PK\5\6"


class Unpacker:
    """Reads one archive and all the archives in it, which share the limits."""

    def __init__(self) -> None:
        self.gaps: set[str] = set()
        """The reasons why some of it was not read."""
        self._bytes_left, self._members_left = MOST_BYTES, MOST_MEMBERS

    def members(self, content: bytes, within: str = "", layer: int = 1) -> Iterator[Member]:
        """Yield every file in an archive, at any depth."""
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
        unsupported = next((name for start, name in _UNSUPPORTED.items() if content.startswith(start)), "")
        try:
            if unsupported:
                self.gaps.add(f"memtend cannot open {unsupported}")
            elif compressor:
                yield Member("", self._read(import_module(compressor).open(io.BytesIO(content))))
            else:
                yield from self._in_zip(content) if _is_zip(content) else self._in_tar(content)
        except Exception:  # Each library raises its own errors for damage.
            self._note_damage()

    def _in_zip(self, content: bytes) -> Iterator[Member]:
        import zipfile

        archive = zipfile.ZipFile(io.BytesIO(content))
        files = archive.infolist()
        preamble = content[: min((info.header_offset for info in files), default=0)]
        if header := b"\n".join(filter(None, [preamble, archive.comment, *(info.comment for info in files)])):
            yield Member("[header]", header)
        for info in files:
            if not self._take_member():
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

        with tarfile.open(fileobj=io.BytesIO(content), mode="r:", ignore_zeros=True) as archive:
            for info in archive:
                if not self._take_member():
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

    def _take_member(self) -> bool:
        """Count one more file, and tell whether it is within the limit."""
        self._members_left -= 1
        if self._members_left < 0:
            self.gaps.add(_TOO_MANY)
        return self._members_left >= 0

    def _note_damage(self) -> None:
        # What the limit cut off looks damaged too.
        if _TOO_LARGE not in self.gaps:
            self.gaps.add("it is damaged")
