"""Takes back what the marks on facts record: a writing, a retirement or a pin."""

import re
from collections.abc import Iterator
from datetime import date

from memtend.edit.new_record import as_line
from memtend.edit.remembering.retiring import retire
from memtend.edit.saved_text import SavedText
from memtend.edit.transaction import Transaction
from memtend.facts.identity import key_of
from memtend.facts.status import ids_of, is_retraction_of, retirement_of
from memtend.facts.wording import described
from memtend.model.errors import RefusedError
from memtend.model.fact import RETIRED, Fact
from memtend.model.regex import regex
from memtend.parse.blocks import cells
from memtend.parse.file_kinds import format_of
from memtend.parse.status import split_struck
from memtend.repo.facts import facts_in_families, memory_files
from memtend.repo.log import log_of
from memtend.repo.logs.forgotten import Forgotten

UNDONE = "undone"
_LATER_MARK = regex(r" \((?:pinned: true|(?:pinned: true, )?recall when: [^():]*)\)$")


class Marks:
    """Reads which facts replaced which in a draft, and retires or restores them there.

    Each method finds its fact anew in the draft, where earlier ones may have moved it.
    """

    def __init__(self, change: Transaction) -> None:
        self._change, self._draft = change, change.draft
        self._aliases = change.draft.version.config.aliases

    def successors(self, fact: Fact) -> list[Fact]:
        """Return the facts, in any note, that say that they supersede one. A log's retractions are none."""
        return [
            other for other in self._pointing_at(fact) if not is_retraction_of(other, fact, self._aliases)
        ]

    def heirs(self, fact: Fact) -> list[Fact]:
        """Return a fact's successors, theirs, and so on."""
        found = self.successors(fact)
        for heir in found:
            found += [later for later in self.successors(heir) if later not in found]
        return found

    def written_again(self, fact: Fact) -> list[Fact]:
        """Return the live facts of its note or log that have said the same since a fact was retired."""
        family = facts_in_families(self._draft.version, [fact.path], date.min)
        since = retirement_of(fact, family, self._aliases).day or date.min
        return [
            other
            for other in family
            if (other.status, other.words, other.kind, other.repo)
            == ("live", fact.words, fact.kind, fact.repo)
            and key_of(other) == key_of(fact)
            and (other.date or date.min) >= since
        ]

    def stand_ins(self, fact: Fact) -> list[Fact]:
        """Return what holds in the place of a retired fact: its heirs, or the same words written again."""
        return [*(heir for heir in self.heirs(fact) if heir.status not in RETIRED), *self.written_again(fact)]

    def undone_successor(self, fact: Fact) -> Fact | None:
        """Return the successor, in any note, that was last withdrawn in favour of a fact."""
        version, reason = self._draft.version, _undone_in_favour_of(fact)
        paths = [path for path in memory_files(version) if reason in version.text(path).content]
        facts = facts_in_families(version, paths, date.min)
        found = [
            other
            for other in facts
            if other.reason == reason
            and not any(is_retraction_of(other, one, self._aliases) for one in facts if one != other)
        ]
        return max(
            found[::-1],
            key=lambda other: retirement_of(other, facts, self._aliases).day or date.min,
            default=None,
        )

    def with_id(self, fact_id: str) -> list[Fact]:
        version = self._draft.version
        facts = facts_in_families(version, memory_files(version), date.min)
        return [fact for fact in facts if fact.id == fact_id]

    def withdraw(self, fact: Fact, superseded: Fact | None = None) -> None:
        """Retract a fact. The reason names what it had superseded, so that this can be undone too."""
        reason = _undone_in_favour_of(superseded) if superseded else UNDONE
        if now := self._now(fact, is_retired=False):
            retire(self._draft, now, "retracted", reason, None, self._change.now)

    def supersede_again(self, fact: Fact) -> None:
        if now := self._now(fact, is_retired=False):
            retire(self._draft, now, "superseded", "its successor is back", None, self._change.now)

    def keep_retired(self, was: Fact, now: Fact) -> None:
        """Retire a fact again that the draft has revived. In a note, it gets the very mark that it had."""
        if format_of(now.path) == "markdown":
            lines = SavedText.of(self._draft.before.snapshot.read(was.path)).bare_lines()
            self._draft.rewrite(now, "\n".join(lines[was.line - 1 : was.last_line]))
        elif any(one.id == now.id and one.status == "live" for one in self._family_before(was)):
            # A row that retires it would retire its twin too.
            self._draft.rewrite(now, "")
        else:
            retire(self._draft, now, was.status, was.reason or "it was replaced", None, self._change.now)

    def restore(self, fact: Fact) -> None:
        """Let a retired fact hold again, as it was written."""
        aliases = self._draft.version.config.aliases
        for other in sorted(self._pointing_at(fact), key=lambda other: -other.line):
            text = "" if is_retraction_of(other, fact, aliases) else self._without_pointer(other)
            self._draft.rewrite(other, text)
        if (now := self._now(fact, is_retired=True)) and format_of(now.path) == "markdown":
            self._draft.rewrite(now, _unstruck(self._draft.text_of(now)))
        if self._now(fact, is_retired=False) is None:
            raise RefusedError(
                f"{fact.place} is retired by a `status` field, or with what it stands under. Undo that."
            )

    def unmark(self, fact: Fact) -> bool:
        """Take off a pin or phrases that came later than the fact itself. Tell whether there were any."""
        text, count = _LATER_MARK.subn("", self._draft.text_of(fact).rstrip())
        if count:
            self._draft.rewrite(fact, text)
        return bool(count)

    def _family_before(self, fact: Fact) -> list[Fact]:
        return facts_in_families(self._draft.before, [fact.path], date.min)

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
        ids = ids_of(fact, self._aliases)
        paths = [
            path for path in memory_files(version) if any(one in version.text(path).content for one in ids)
        ]
        others = facts_in_families(version, paths, date.min)
        pointing = [other for other in others if other.place != fact.place and _points_at(other, fact, ids)]
        twins = [
            twin
            for twin in (self.with_id(fact.id) if pointing else ())
            if twin.status in RETIRED and (twin.path, twin.setting) != (fact.path, fact.setting)
        ]
        forgotten = version.shared(Forgotten)
        return [
            other
            for other in pointing
            if all(self._fit(other, fact) >= self._fit(other, twin) for twin in twins)
            # The twin that it meant may have been forgotten.
            and (all(self._fit(other, fact)) or fact.id not in forgotten.ids_in(other.path))
        ]

    def _fit(self, successor: Fact, old: Fact) -> tuple[bool, bool, bool]:
        """Rank the facts that a pointer may mean. Twins under two headings or in two notes have one id."""
        live_path = self._draft.version.config.live_path
        is_beside = live_path(successor.path) == live_path(old.path)
        is_by_pointer = old.status == "superseded" or format_of(old.path) == "jsonl"
        return is_by_pointer, is_beside, is_beside and successor.setting == old.setting

    def _without_pointer(self, successor: Fact) -> str:
        text = self._draft.text_of(successor)
        if format_of(successor.path) == "markdown":
            return re.sub(r", supersedes: [0-9a-f]{12}| ?\(supersedes: [0-9a-f]{12}\)", "", text)
        record = log_of(self._draft.version, successor.path).parsed(text)
        return as_line({key: record[key] for key in record if key not in ("supersedes", "reason")}, like=text)


def left_retired(fact: Fact) -> str:
    return f"Left retired, since a later fact holds in its place: {described(fact)}"


def _undone_in_favour_of(superseded: Fact) -> str:
    return f"{UNDONE}; it superseded {superseded.id}"


def _points_at(other: Fact, fact: Fact, ids: set[str]) -> bool:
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
