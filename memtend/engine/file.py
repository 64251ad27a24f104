"""One file, as a rule sees it. All rules share it, so nothing in it is worked out twice."""

from functools import cached_property
from typing import NamedTuple

from memtend.engine.check import Check
from memtend.parse.document import NO_DOCUMENT, Document
from memtend.parse.file_kinds import format_of
from memtend.parse.references import Reference
from memtend.parse.text import Text
from memtend.reading.scan import Scan
from memtend.repo.collections import breaches_in
from memtend.repo.log import Log, log_of
from memtend.repo.references.resolve import Resolver
from memtend.validation.contract import Breach


class Link(NamedTuple):
    reference: Reference
    target: str | None
    is_sound: bool
    """The target is there, and has the heading that the reference names."""


class File:
    def __init__(self, check: Check, path: str) -> None:
        self.check, self.version, self.config = check, check.version, check.config
        self.path, self.role = path, check.version.role(path)

    @property
    def is_in_git(self) -> bool:
        return self.version.workspace.git is not None

    @property
    def is_left_out(self) -> bool:
        """Tell whether `include` or `exclude` leaves the file out. Only leak rules are given such files."""
        return not self.config.includes(self.path)

    @cached_property
    def scan(self) -> Scan:
        return self.version.scan(self.path)

    @property
    def text(self) -> Text:
        return self.version.text(self.path)

    @cached_property
    def document(self) -> Document:
        """The file as it is parsed. At a gate, the old rows of a log that was appended to are blank."""
        if format_of(self.path) == "other":
            return NO_DOCUMENT
        whole = self.version.document(self.path)
        old_lines = self.check.old_lines.get(self.path)
        return whole.after_line(old_lines) if old_lines else whole

    @property
    def log(self) -> Log:
        return log_of(self.version, self.path)

    @cached_property
    def breaches(self) -> list[Breach]:
        """The ways in which its entries fail their collections' terms."""
        return breaches_in(self.config, self.path, self.document)

    @cached_property
    def links(self) -> list[Link]:
        """The references that count as links, each with where it leads."""
        version, path, links = self.version, self.path, []
        resolver = version.shared(Resolver)
        is_appended_to = path in self.check.old_lines
        references = self.document.references if is_appended_to else version.references(path)
        for reference in references:
            if resolver.counts(path, reference):
                target = resolver.target(path, reference)
                is_sound = target is not None and resolver.has_anchor(target, reference)
                links.append(Link(reference, target, is_sound))
        return links
