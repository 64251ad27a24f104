"""What becomes of each fact of a source: it is new, it is there already, or it is left out."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache

from memtend.edit.importing.foreign import Foreign
from memtend.edit.importing.rendering import headings_of
from memtend.facts.identity import key_of_words
from memtend.facts.wording import FACTS_HEADING
from memtend.leaks.credentials import find_credentials
from memtend.model.fact import RETIRED, STANDING, Fact
from memtend.parse.file_kinds import format_of
from memtend.parse.signatures import IMPORT_MARK, import_key
from memtend.repo.facts import facts_as_written, memory_files
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.version import Version

_DEEPEST = 20


class Ledger:
    def __init__(self, version: Version, facts: list[Foreign], today: date) -> None:
        self.read = list(_as_they_stand(facts, today))
        texts = {
            path: version.text(path).content
            for path in memory_files(version)
            if format_of(path) == "markdown"
        }
        marked = [path for path, text in texts.items() if "imported:" in text or "~~" in text]
        had = [fact for fact, _ in facts_as_written(version, marked, today)]
        self.present = {key: fact for fact in had if (key := import_key(fact.text))}
        """By key, the facts that the memory has, wherever they have moved and whatever their status."""
        self._keys = {key for path in marked for key in IMPORT_MARK.findall(texts[path])}
        self._standing = {_said(fact) for fact in had if fact.status in STANDING}
        came_retired = {fact.key for fact in self.read if fact.status in RETIRED}
        self._retired = {
            _said(fact)
            for fact in had
            if fact.status in RETIRED and import_key(fact.text) not in came_retired
        } - self._standing
        self._forgotten = {
            key for record in version.shared(Forgotten).records for key in (*record.facts, *record.parts)
        }
        self._refused: dict[str, str] = {}
        leak_in = cache(_leak_in)
        for fact in version.workspace.progress(facts, "facts"):
            parts = ("\n".join(fact.code) or fact.words, fact.reason, *fact.headings, fact.topic)
            if leak := next(filter(None, map(leak_in, parts)), ""):
                self._refused[fact.key] = f"it holds {leak}"

    def note_twins(self, topic: str, facts: Iterable[Fact]) -> bool:
        """Count in what a topic has already, by hand or from a copy of the source. Tell if there is any."""
        own = {(fact.words, fact.context, _below_the_title(fact), fact.linked_repo): fact for fact in facts}
        twins = {
            fact.key: twin
            for fact in (self.read if own else ())
            if fact.topic == topic and fact.key not in self._keys
            if (twin := own.get((fact.words, fact.context, headings_of(fact), fact.linked_repo)))
        }
        self.present |= twins
        self._keys.update(twins)
        return bool(twins)

    def refuse(self, fact: Foreign, why: str) -> None:
        self._refused[fact.key] = why

    def settled(self) -> tuple[list[Foreign], list[Foreign], list[Foreign]]:
        """Return the facts that are new, those that are there already, and those that are left out."""
        new: dict[str, Foreign] = {}
        there, left_out = [], []
        for fact in self.read:
            key = fact.key
            if why := self._why_left_out(fact, key, new):
                left_out.append(fact._replace(left_out=why))
            elif key in new and new[key].status not in STANDING and fact.status in STANDING:
                # The source has retired these words, and then said them again.
                there.append(new[key])
                new[key] = fact
            elif key in self._keys or key in new:
                there.append(fact)
            else:
                new[key] = fact
        return list(new.values()), there, left_out

    def repeats(self, fact: Foreign) -> bool:
        """Tell whether the memory has a new fact's words under another heading."""
        return _said(fact) in self._standing

    def retired_since(self) -> list[Fact]:
        """Return the facts that hold here, though the source has retired them since they were imported."""
        holding = {fact.key for fact in self.read if fact.status not in RETIRED}
        here = (self.present.get(fact.key) for fact in self.read if fact.key not in holding)
        return [fact for fact in here if fact and fact.status in STANDING]

    def _why_left_out(self, fact: Foreign, key: str, new: dict[str, Foreign]) -> str:
        if fact.left_out or key in self._keys or key in new:
            return fact.left_out
        # A source renames its headings and moves its lines, so for these two the words alone count.
        if key in self._forgotten or (self._forgotten and _said(fact) in self._forgotten):
            return "it was forgotten here"
        if self._retired and fact.status in STANDING and _said(fact) in self._retired:
            return "the same words were retracted or superseded here"
        if fact.code and not fact.context and fact.status != "live":
            return "it is code that the source has retired"
        if not any(character.isalnum() for character in fact.words):
            return "it has no words"
        if key in self._refused or (parent := fact.parent) is None:
            return self._refused.get(key, "")
        if len(fact.context) > _DEEPEST:
            return f"it is nested more than {_DEEPEST} deep"
        stands = parent in new or (parent in self.present and self.present[parent].status in STANDING)
        return "" if stands else "it stands under a fact that is left out, or no longer holds"


def _as_they_stand(facts: list[Foreign], today: date) -> Iterator[Foreign]:
    """Give each fact the status that it has today, which may be that of the one it stands under."""
    read: dict[str | None, Foreign] = {}
    for fact in facts:
        if outer := read.get(fact.parent):
            status = outer.status if fact.status == "live" else fact.status
            fact = fact._replace(status=status, expires=fact.expires or outer.expires)
        if fact.status in STANDING and fact.expires and fact.expires < today:
            fact = fact._replace(status="expired")
        # A day that is still to come is an event's, and not the writing's.
        if fact.day and fact.day > today:
            fact = fact._replace(day=None)
        read[fact.key] = fact
        yield fact


def _below_the_title(fact: Fact) -> tuple[str, ...]:
    return tuple(title for title in fact.headings[1:] if not FACTS_HEADING.fullmatch(title))


def _said(fact: Fact | Foreign) -> str:
    return key_of_words(fact.words, fact.context)


def _leak_in(text: str) -> str:
    return next((found.name for found in find_credentials(text)), "")
