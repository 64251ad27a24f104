"""What each file has lost, and how strong the evidence is that nobody meant it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from memtend.checks.lost_memory.elsewhere import Elsewhere
from memtend.checks.lost_memory.hunks import Part
from memtend.checks.lost_memory.placeholders import is_placeholder
from memtend.checks.lost_memory.vanished import Comparison, Gap
from memtend.config.settings import KIT_RECORD_PATH
from memtend.git.snapshot import Node
from memtend.repo.edits import edited_file
from memtend.repo.log import log_of
from memtend.repo.version import Version

Evidence = Literal["merge", "placeholder", "signed", "gone"]

_THE_KIT = "memtend"
"""The kit signs a new note's front matter so. That signs none of the facts that come later."""


class Loss(NamedTuple):
    comparison: Comparison
    gaps: list[Gap]
    evidence: Evidence = "gone"
    placeholders: tuple[int, ...] = ()

    @property
    def parts(self) -> list[Part]:
        return [each for gap in self.gaps for each in gap.lost]

    @property
    def ids(self) -> list[str]:
        return [each.fact.id for each in self.parts if each.fact]

    def keeping(self, parts: Sequence[Part]) -> "Loss":
        wanted = set(parts)
        gaps = (gap._replace(lost=[each for each in gap.lost if each in wanted]) for gap in self.gaps)
        return self._replace(gaps=[gap for gap in gaps if gap.lost])


def losses(version: Version, earlier: Version, paths: Sequence[str]) -> Iterator[Loss]:
    elsewhere, kits = Elsewhere(version, earlier), _upgraded_files(version, earlier)
    for path in paths:
        if path not in kits and (comparison := compared(version, earlier, path, elsewhere)):
            loss = Loss(comparison, comparison.gaps())
            if loss.gaps:
                yield _with_evidence(loss)


def compared(
    version: Version, earlier: Version, path: str, elsewhere: Elsewhere, merged: set[str] | None = None
) -> Comparison | None:
    """Return None for a file that moved as it was, or of which another rule has more to say."""
    home = path
    if path not in version.snapshot.nodes:
        home = next((new for new, old in version.former_paths(earlier).items() if old == path), path)
    is_there = version.snapshot.is_file(home)
    if version.config.is_append_only(home) or (
        not is_there and earlier.snapshot.nodes[path] in version.shared(_nodes)
    ):
        return None
    if is_there and (
        version.snapshot.nodes[home] == earlier.snapshot.nodes[path] or version.scan(home).misencoded_line
    ):
        return None
    if not edited_file(version, earlier, path).is_readable or (
        home in version.snapshot.nodes and not is_there
    ):
        return None
    return Comparison(log_of(earlier, path), log_of(version, home), elsewhere, merged)


def _nodes(version: Version) -> set[Node]:
    return set(version.snapshot.nodes.values())


def is_signed(comparison: Comparison, part: Part) -> bool:
    config, path = comparison.old.version.config, comparison.old.path
    is_named = config.is_configured(path) or bool(config.map and config.map.notes.matches(path))
    return is_named and part.fact is not None and part.fact.agent not in (None, _THE_KIT)


def _with_evidence(loss: Loss) -> Loss:
    old, new = loss.comparison.old, loss.comparison.new
    put_in = set(map(str.strip, new.text.lines)) - set(map(str.strip, old.text.lines))
    found = {line for line in put_in if is_placeholder(line)}
    if found:
        lines = tuple(number for number, line in enumerate(new.text.lines, 1) if line.strip() in found)
        return loss._replace(evidence="placeholder", placeholders=lines)
    is_any_signed = any(is_signed(loss.comparison, each) for each in loss.parts)
    return loss._replace(evidence="signed") if is_any_signed else loss


def _upgraded_files(version: Version, earlier: Version) -> list[str]:
    """`upgrade` rewrites the kit's own sentences, and keeps the owner's."""
    with suppress(ValueError, KeyError, TypeError):
        if version.snapshot.is_file(KIT_RECORD_PATH) and earlier.snapshot.is_file(KIT_RECORD_PATH):
            now, then = (
                json.loads(each.text(KIT_RECORD_PATH).content)["files"] for each in (version, earlier)
            )
            return [path for path in then if path not in now or now[path] != then[path]]
    return []
