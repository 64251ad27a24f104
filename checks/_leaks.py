"""What `credential` and `personal-data` share: the values in a file's name, its text and its packed files."""

from collections.abc import Container, Iterator
from functools import cache
from typing import Literal, NamedTuple

from memtend.engine.file import File
from memtend.engine.rule import Problem
from memtend.leaks.credentials import Credential
from memtend.leaks.evidence import Source, Weight, is_in_an_app_file, is_known_by_format, weight
from memtend.leaks.names import find_in_name
from memtend.leaks.plain_text import PlainText
from memtend.model.finding import Severity
from memtend.model.wording import quoted
from memtend.reading.binaries import Packed, is_named_as_prose
from memtend.reading.scan import text_at
from memtend.repo.version import Version


class Leak(NamedTuple):
    path: str
    found: Credential
    weight: Weight
    place: Literal["name", "text", "packed"]
    where: str
    """The place, as the message words it."""

    def problem(self, remedy: str, severity: Severity) -> Problem:
        found, identity = self.found, self.found.identity
        line, column = (found.line, found.column) if self.place == "text" else (0, 1)
        message = f"{found.name} is {self.where} (fingerprint {identity})"
        return Problem(
            self.path, line, column, message, remedy, identity, "", severity, identity, fingerprint=identity
        )


def leaks_in(file: File, kinds: Container[str]) -> Iterator[Leak]:
    """Yield the values of some kinds that count as leaks in this file."""
    path, scan = file.path, file.scan
    in_name = find_in_name(path)
    if not (in_name or scan.credentials or scan.packed):
        return
    source, read = _source(file), cache(lambda: file.text)
    for found in in_name:
        if found.kind in kinds and (source != "foreign" or is_known_by_format(found)):
            yield Leak(path, found, "leak", "name", "in the file's name")
    for found in scan.credentials:
        if found.kind in kinds and (counts_as := weight(found, path, source, read)) != "none":
            yield Leak(path, found, counts_as, "text", "written here")
    for packed in scan.packed:
        if packed.needs_prose and not is_named_as_prose(path):
            continue
        if packed.found.kind in kinds and (source != "foreign" or is_known_by_format(packed.found)):
            counts_as = "shipped" if is_in_an_app_file(packed.found, path) else packed.weight
            yield Leak(path, packed.found, counts_as, "packed", _where(packed))


def values_in(version: Version, path: str) -> dict[str, str]:
    """Map fingerprints to values, for those whose fingerprint changes when their line is reworded."""
    short = [found for found in version.scan(path).credentials if found.kind != "token"]
    text = text_at(version.snapshot, path) if short else ""
    in_name = {found.identity: path[found.start : found.end] for found in find_in_name(path)}
    return in_name | {found.identity: PlainText(text[found.start : found.end]).content for found in short}


def _source(file: File) -> Source:
    if file.is_left_out or file.role == "vendored":
        return "foreign"
    return "data" if file.role == "data" else "prose"


def _where(packed: Packed) -> str:
    member = f", in {quoted(packed.member)}" if packed.member else ""
    line = f", on line {packed.found.line:,}" if packed.found.line else ""
    return f"inside this file{member}{line}"
