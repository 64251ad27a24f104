"""Takes back what the marks on facts record: a writing, a retirement or a pin."""

import re
from collections.abc import Iterator
from datetime import date

from memtend.edit.new_record import as_line
from memtend.edit.remembering.retiring import retire
from memtend.edit.transaction import Transaction
from memtend.facts.status import is_retraction_of
from memtend.migrations import first_id
from memtend.model.errors import RefusedError
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Splice
from memtend.model.regex import regex
from memtend.parse.blocks import cells
from memtend.parse.file_kinds import format_of
from memtend.parse.status import split_struck
from memtend.repo.facts import facts_in_families, memory_files
from memtend.repo.log import log_of

UNDONE = "undone"
_OWN_PIN = regex(r" \(pinned: true\)$")


class Marks:
    """Each method finds its fact anew in the draft, where earlier ones may have moved it."""

    def __init__(self, change: Transaction) -> None:
        self._change, self._draft = change, change.draft

    def successors(self, fact: Fact) -> list[Fact]:
        """Return the facts, in any note, that say that they supersede one. A log's retractions are none."""
        aliases = self._draft.version.config.aliases
        return [other for other in self._pointing_at(fact) if not is_retraction_of(other, fact, aliases)]

    def heirs(self, fact: Fact) -> list[Fact]:
        """Return a fact's successors, theirs, and so on."""
        found = self.successors(fact)
        for heir in found:
            found += [later for later in self.successors(heir) if later not in found]
        return found

    def with_id(self, fact_id: str) -> list[Fact]:
        version = self._draft.version
        facts = facts_in_families(version, memory_files(version), date.min)
        return [fact for fact in facts if fact.id == fact_id]

    def withdraw(self, fact: Fact, superseded: Fact | None = None) -> None:
        """Retract a fact. The reason names what it had superseded, so that this can be undone too."""
        reason = f"{UNDONE}; it superseded {superseded.id}" if superseded else UNDONE
        if now := self._now(fact, is_retired=False):
            retire(self._draft, now, "retracted", reason, None, self._change.now)

    def supersede_again(self, fact: Fact) -> None:
        if now := self._now(fact, is_retired=False):
            retire(self._draft, now, "superseded", "its successor is back", None, self._change.now)

    def restore(self, fact: Fact) -> None:
        """Let a retired fact hold again, as it was written."""
        aliases = self._draft.version.config.aliases
        for other in sorted(self._pointing_at(fact), key=lambda other: -other.line):
            text = "" if is_retraction_of(other, fact, aliases) else self._without_pointer(other)
            self.rewrite(other, text)
        if (now := self._now(fact, is_retired=True)) and format_of(now.path) == "markdown":
            self.rewrite(now, _unstruck(self.text_of(now)))
        if self._now(fact, is_retired=False) is None:
            raise RefusedError(
                f"{fact.place} is retired by a `status` field, or with what it stands under. Undo that."
            )

    def unpin(self, fact: Fact) -> bool:
        """Take off a pin that was put on later than the fact was written. Tell whether there was one."""
        text, count = _OWN_PIN.subn("", self.text_of(fact).rstrip())
        if count:
            self.rewrite(fact, text)
        return bool(count)

    def text_of(self, fact: Fact) -> str:
        return "\n".join(self._draft.open(fact.path).saved.bare_lines()[fact.line - 1 : fact.last_line])

    def rewrite(self, fact: Fact, text: str) -> None:
        lines = tuple(text.split("\n")) if text else ()
        self._draft.edit(fact.path, [Splice(fact.line, fact.last_line - fact.line + 1, lines)])

    def _now(self, fact: Fact, *, is_retired: bool) -> Fact | None:
        found = (
            other
            for other in facts_in_families(self._draft.version, [fact.path], date.min)
            if (other.id, other.setting, other.status in RETIRED) == (fact.id, fact.setting, is_retired)
        )
        return min(
            found, key=lambda other: (other.path != fact.path, abs(other.line - fact.line)), default=None
        )

    def _pointing_at(self, fact: Fact) -> list[Fact]:
        version = self._draft.version
        ids = {fact.id, first_id(fact, version.config.aliases)}
        paths = [
            path for path in memory_files(version) if any(one in version.text(path).content for one in ids)
        ]
        others = facts_in_families(version, paths, date.min)
        return [other for other in others if other.place != fact.place and _points_at(other, fact, ids)]

    def _without_pointer(self, successor: Fact) -> str:
        text = self.text_of(successor)
        if format_of(successor.path) == "markdown":
            return re.sub(r", supersedes: [0-9a-f]{12}| ?\(supersedes: [0-9a-f]{12}\)", "", text)
        record = log_of(self._draft.version, successor.path).parsed(text)
        return as_line({key: record[key] for key in record if key not in ("supersedes", "reason")}, like=text)


def _points_at(other: Fact, fact: Fact, ids: set[str]) -> bool:
    """Tell whether one fact's pointer means another. Twins under two headings have one id."""
    return not ids.isdisjoint(other.supersedes) and (other.path != fact.path or other.context == fact.context)


def _unstruck(text: str) -> str:
    if not text.lstrip().startswith("|"):
        return split[0] if (split := split_struck(text)) else text
    return "".join(_unstruck_cells(text))


def _unstruck_cells(row: str) -> Iterator[str]:
    done = 0
    for start, cell in cells(row):
        if split := split_struck(cell.strip()):
            start += len(cell) - len(cell.lstrip())
            yield from (row[done:start], split[0])
            done = start + len(cell.strip())
    yield row[done:]
