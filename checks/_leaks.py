"""What `credential` and `personal-data` share: the values in a file's name, its text and its packed files."""

from collections.abc import Container, Iterator
from functools import cache
from typing import Literal, NamedTuple

from memtend.engine.file import File
from memtend.engine.rule import Problem
from memtend.leaks.credentials import Credential
from memtend.leaks.evidence import Source, Weight, is_exact, ships_by_its_name, weight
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

    def problem(self, remedy: str, severity: Severity) -> Problem:
        found, identity = self.found, self.found.identity
        line, column = (found.line, found.column) if self.place == "text" else (0, 1)
        message = f"{found.name} is {self.where} (fingerprint {identity})"
        return Problem(
            self.path, line, column, message, remedy, identity, "", severity, identity, fingerprint=identity
        )


def leaks_in(file: File, kinds: Container[str]) -> Iterator[Leak]:
    path, scan = file.path, file.scan
    in_name = find_in_name(path)
    if not (in_name or scan.credentials or scan.packed):
        return
    source, read = _source(file), cache(lambda: file.text)
    for found in in_name:
        if found.kind in kinds and (source != "foreign" or is_exact(found)):
            yield Leak(path, found, "leak", "name", "in the file's name")
    for found in scan.credentials:
        if found.kind in kinds and (counts := weight(found, path, source, read)) != "none":
            yield Leak(path, found, counts, "text", "written here")
    for each in scan.packed:
        if each.needs_prose and not is_named_as_prose(path):
            continue
        if each.found.kind in kinds and (source != "foreign" or is_exact(each.found)):
            counts = "shipped" if ships_by_its_name(each.found, path) else each.weight
            yield Leak(path, each.found, counts, "packed", _where(each))


def values_in(version: Version, path: str) -> dict[str, str]:
    """Map fingerprints to values. That of a short value follows its line, which an edit changes."""
    short = [each for each in version.scan(path).credentials if each.kind != "token"]
    text = text_at(version.snapshot, path) if short else ""
    in_name = {each.identity: path[each.start : each.end] for each in find_in_name(path)}
    return in_name | {each.identity: PlainText(text[each.start : each.end]).content for each in short}


def _source(file: File) -> Source:
    if file.is_left_out or file.role == "vendored":
        return "foreign"
    return "data" if file.role == "data" else "prose"


def _where(packed: Packed) -> str:
    line = f", on line {packed.found.line:,}" if packed.found.line else ""
    return f"inside this file{f', in {quoted(packed.member)}' if packed.member else ''}{line}"
