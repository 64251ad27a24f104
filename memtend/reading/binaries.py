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
from memtend.leaks.office import Part, documents
from memtend.leaks.private_files import HEAD_CHARACTERS, content_sign, private_kind
from memtend.leaks.tokens import find_providers_tokens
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
_PROSE = regex(r"(?i)\.(?:md|markdown|mdc|jsonl|txt|text|rst|org|adoc)(?:\.(?:gz|bz2|xz))?$")
_INSTALLED = regex(r"(?:^|/)(?:node_modules|(?:site|dist)-packages|\.venv)/|\.min\.(?:js|css)$")


class Packed(NamedTuple):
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
    head = content[:PROBE_BYTES]
    # A crash leaves a few NULs in a log, and it is still text.
    is_text = head.count(0) * 20 < len(head) and "\ufffd" not in head.decode(errors="replace")[:-1]
    return (0 in head and not is_text) or head.startswith(b"%PDF-")


def search_binary(content: bytes) -> Searched:
    if not is_archive(content):
        return Searched(_sign(content), tuple(_in_member(Member("", content), "file")), ())
    unpacker, sign = Unpacker(), ""
    packed: dict[str, Packed] = {}
    for member, part in documents(unpacker.members(content)):
        if not member.name:
            sign = _sign(member.content)
        elif private_kind(member.name, _sign(member.content)):
            sign = "backup"
        for each in _in_member(member, part):
            packed.setdefault(each.found.identity, each)
    return Searched(sign, tuple(packed.values()), tuple(sorted(unpacker.gaps)))


def _sign(content: bytes) -> str:
    head = content[: 4 * HEAD_CHARACTERS]
    if not head.startswith(b"SQLite format 3\0"):
        return content_sign(head.decode(errors="replace"))
    is_an_agents = b"CREATE TABLE" in head and any(all(word in head for word in each) for each in _TABLES)
    return "database" if is_an_agents else ""


def _in_member(member: Member, part: Part) -> Iterator[Packed]:
    name, content = member
    shown = with_names_masked(name)
    yield from (Packed(shown, each, "leak") for each in find_in_name(name))
    has_lines, source = part == "file", _source(name, part)
    if content.startswith(UTF16_MARKS) or not is_binary(content):
        texts = _readings(content)
    else:
        texts, has_lines, source = ["\n".join(_strings(content))], False, "foreign"
    taken: set[int] = set()
    for text in texts:
        if source == "foreign" and not any(find_providers_tokens(text)):
            return
        read, fresh = (
            cache(partial(Text, text)),
            [each for each in find_credentials(text) if each.line not in taken],
        )
        taken.update(each.line for each in fresh)
        for found in fresh:
            if (counts := weight(found, name, source, read)) != "none":
                needs_prose = not name and weight(found, name, "data", read) == "none"
                yield Packed(shown, found if has_lines else found._replace(line=0), counts, needs_prose)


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


def _source(name: str, part: Part) -> Source:
    if part == "markup" or _INSTALLED.search(name):
        return "foreign"
    return "prose" if part == "text" or not name or is_named_as_prose(name) else "data"


def is_named_as_prose(name: str) -> bool:
    return bool(_PROSE.search(name))


def _strings(content: bytes) -> Iterator[str]:
    """Yield the runs of printable ASCII that are long enough to hold a token."""
    printable, end = content.translate(_PRINTABLE) + b"\0", 0
    while (start := printable.find(_SHORTEST_STRING, end)) >= 0:
        end = printable.index(0, start)
        yield content[start:end].decode()
