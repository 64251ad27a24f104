"""What a file that is not UTF-8 gives away: its readable text, and the files that are packed in it."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from memtend.leaks.archives import Member, Unpacker, is_archive
from memtend.leaks.credentials import Credential, find_credentials
from memtend.leaks.evidence import Source, Weight, weight
from memtend.leaks.names import find_in_name, with_names_masked
from memtend.leaks.private_files import HEAD_CHARACTERS, content_sign, private_kind
from memtend.model.regex import regex
from memtend.parse.text import Text, decode

PROBE_BYTES = 8000
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_LEGACY_ENCODINGS = ("cp949", "cp932", "gb18030", "cp950")
"""What Excel and Notepad write in Korea, Japan, China and Taiwan."""
_TABLES = (
    (b"sessions", b"messages", b"tool_call"),
    (b"chunks", b"embedding_cache"),
    (b"threads", b"rollout_path"),
    (b"memory_id", b"action", b"is_deleted"),
)
"""Words of the schemas of Hermes's, OpenClaw's, Codex's and mem0's databases."""
_PRINTABLE = bytes(int(32 <= byte < 127 or byte in b"\n\r\t") for byte in range(256))
_SHORTEST_STRING = b"\1" * 20
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
"""How `.doc`, `.xls` and `.ppt` files start. They keep much of their text as UTF-16."""
_PDF_GAP = "memtend does not read a PDF's compressed text"
_PROSE = regex(r"(?i)\.(?:md|markdown|mdc|jsonl|txt|text|rst|org|adoc)(?:\.(?:gz|bz2|xz))?$")
_INSTALLED = regex(r"(?:^|/)(?:node_modules|(?:site|dist)-packages|\.venv)/|\.min\.(?:js|css)$")


class Packed(NamedTuple):
    """A leak inside an archive, another binary file, or a text that is not UTF-8."""

    member: str
    """Its file's masked name in the archive, if it has one."""
    found: Credential
    weight: Weight
    needs_prose: bool = False
    """It counts only if the compressed file's own name is that of prose. A scan does not know that name."""


class Searched(NamedTuple):
    sign: str
    """What the file gives itself away as, such as `database` or `backup`."""
    packed: tuple[Packed, ...]
    gaps: tuple[str, ...]


def is_binary(content: bytes) -> bool:
    """Tell from its first bytes whether a file is not text."""
    head = content[:PROBE_BYTES]
    # A crash leaves a few NULs in a log, and it is still text.
    is_text = head.count(0) * 20 < len(head) and "\ufffd" not in head.decode(errors="replace")[:-1]
    return (0 in head and not is_text) or head.startswith(b"%PDF-")


def search_binary(content: bytes) -> Searched:
    """Search an archive, another binary file, or a text in another encoding."""
    if is_archive(content):
        return _search_archive(content)
    return Searched(_sign(content), tuple(_leaks_in("", content, "prose")), _unread_parts(content))


def _search_archive(content: bytes) -> Searched:
    # Few runs meet an archive, and the XML parser is slow to import.
    from memtend.leaks import office

    unpacker, sign = Unpacker(), ""
    leaks: list[Packed] = []
    document_parts: list[Member] = []
    for member in unpacker.members(content):
        name, inner = member
        if not name:
            sign = _sign(inner)
        elif (kind := private_kind(name, _sign(inner))) and not kind.is_bookkeeping:
            sign = "backup"
        unpacker.gaps.update(_unread_parts(inner))
        if office.is_markup(name):
            leaks += _without_lines(_leaks_in(name, inner, "foreign"))
        else:
            leaks += _leaks_in(name, inner, _source(name))
        if office.is_needed_for_text(name):
            document_parts.append(member)
    for name, text in office.document_texts(document_parts):
        leaks += _without_lines(_leaks_in(name, text, "foreign" if _INSTALLED.search(name) else "prose"))
    distinct: dict[str, Packed] = {}
    for leak in leaks:
        distinct.setdefault(leak.found.identity, leak)
    return Searched(sign, tuple(distinct.values()), tuple(sorted(unpacker.gaps)))


def _unread_parts(content: bytes) -> tuple[str, ...]:
    """Return the reasons why some of a file cannot be searched."""
    return (_PDF_GAP,) if content.startswith(b"%PDF-") and b"/FlateDecode" in content else ()


def _sign(content: bytes) -> str:
    """Say what kind of private file the content shows it to be, if any."""
    head = content[: 4 * HEAD_CHARACTERS]
    if not head.startswith(b"SQLite format 3\0"):
        return content_sign(head.decode(errors="replace"))
    is_an_agents = b"CREATE TABLE" in head and any(all(word in head for word in words) for words in _TABLES)
    return "database" if is_an_agents else ""


def _leaks_in(name: str, content: bytes, source: Source) -> Iterator[Packed]:
    """Search one file and its name. The file itself, or what a compressed file holds, has no name."""
    for found in find_in_name(name):
        yield Packed(with_names_masked(name), found, "leak")
    if content.startswith(UTF16_MARKS) or not is_binary(content):
        yield from _leaks_in_texts(name, _readings(content), source)
        return
    if content.startswith(_OLD_OFFICE):
        content += b"\xff" + content.replace(b"\0\0", b"\xff").replace(b"\0", b"")
    yield from _without_lines(_leaks_in_texts(name, ["\n".join(_strings(content))], "foreign"))


def _leaks_in_texts(name: str, readings: list[str], source: Source) -> Iterator[Packed]:
    """Search each reading of one file. A line is reported from the first reading that finds something."""
    from memtend.leaks.finders.tokens import find_provider_tokens

    reported_lines: set[int] = set()
    for text in readings:
        if source == "foreign" and not any(find_provider_tokens(text)):
            return
        read = cache(partial(Text, text))
        credentials = [found for found in find_credentials(text) if found.line not in reported_lines]
        reported_lines.update(found.line for found in credentials)
        for found in credentials:
            if (counts_as := weight(found, name, source, read)) != "none":
                needs_prose = not name and weight(found, name, "data", read) == "none"
                yield Packed(with_names_masked(name), found, counts_as, needs_prose)


def _without_lines(leaks: Iterator[Packed]) -> Iterator[Packed]:
    """Drop the line numbers of a text that no editor shows."""
    return (leak._replace(found=leak.found._replace(line=0)) for leak in leaks)


def _readings(content: bytes) -> list[str]:
    """Return each text that the bytes can stand for. Labels outside ASCII show only in the right one."""
    if content.startswith(UTF16_MARKS):
        return [content.decode("utf-16", "replace")]
    content = content.replace(b"\0", b"")
    texts = [decode(content, "replace")]
    for encoding in _LEGACY_ENCODINGS if "\ufffd" in texts[0] else ():
        with suppress(UnicodeDecodeError):
            texts.append(content.decode(encoding))
    return texts


def _source(name: str) -> Source:
    if _INSTALLED.search(name):
        return "foreign"
    return "prose" if not name or is_named_as_prose(name) else "data"


def is_named_as_prose(name: str) -> bool:
    return bool(_PROSE.search(name))


def _strings(content: bytes) -> Iterator[str]:
    """Yield the runs of printable ASCII that are long enough to hold a token."""
    printable, end = content.translate(_PRINTABLE) + b"\0", 0
    while (start := printable.find(_SHORTEST_STRING, end)) >= 0:
        end = printable.index(0, start)
        yield content[start:end].decode()
