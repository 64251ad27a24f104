"""A fact that is to be written, and the forms that it takes: a signed line of a note, or a log's row."""

from datetime import date, datetime
from typing import Any, NamedTuple

from memtend.edit.new_record import as_line, last_line, last_record, new_record
from memtend.edit.remembering.linked_repo import repo_of_successor
from memtend.model.fact import STANDING, Fact
from memtend.model.finding import Splice
from memtend.parse.escapes import escaped
from memtend.parse.fields import field_name, labels, spellings
from memtend.parse.file_kinds import is_entry_file
from memtend.parse.markdown import Markdown
from memtend.parse.note_facts import facts_in_note
from memtend.parse.provenance import is_from_within
from memtend.parse.record_facts import Source
from memtend.parse.status import LINKED_REPO, MAIN_FIELDS, RECALL_WHEN, bookkeeping_names
from memtend.parse.text import Text, nfc
from memtend.repo.facts import with_rows_about
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version
from memtend.validation.schema import Schema


class NewFact(NamedTuple):
    text: str
    agent: str
    topic: str | None = None
    kind: str | None = None
    heading: str | None = None
    expires: date | None = None
    pin: bool = False
    reason: str | None = None
    when: tuple[str, ...] = ()
    source: str | None = None
    supersedes: Fact | None = None
    everywhere: bool = False
    linked_repo: str = ""

    @property
    def is_candidate(self) -> bool:
        """It waits for the owner, and until then supersedes nothing."""
        return self.source is not None and not is_from_within(self.source, self.agent)

    def superseding(self, old: Fact) -> "NewFact":
        new = self._replace(linked_repo="" if self.everywhere else repo_of_successor(old, self.linked_repo))
        return new._replace(supersedes=old, pin=self.pin or old.pinned, when=self.when or old.when)

    @property
    def marks(self) -> dict[str, Any]:
        """The fields that say how the fact stands, where they are set."""
        old = None if self.is_candidate else self.supersedes
        every = {
            "source": self.source,
            "status": self.is_candidate and "candidate",
            "expires": self.expires and str(self.expires),
            "pinned": self.pin,
            "supersedes": old and old.id,
        }
        return {name: value for name, value in every.items() if value}

    def signature(self, today: date) -> dict[str, str]:
        fields = {
            "agent": self.agent,
            "date": today,
            **({"kind": self.kind} if self.kind else {}),
            **self.marks,
            **({"recall when": ", ".join(self.when)} if self.when else {}),
            **({"linked repo": self.linked_repo} if self.linked_repo else {}),
        }
        return {name: "true" if value is True else str(value) for name, value in fields.items()}

    def signed(self, prose: str, today: date) -> str:
        return f"{prose} ({', '.join(f'{name}: {value}' for name, value in self.signature(today).items())})"

    @property
    def subjects(self) -> list[str]:
        """Its words, and those of the fact that it supersedes."""
        return [nfc(self.text), *([self.supersedes.words] if self.supersedes else [])]

    def as_prose(self, log: Log, today: date) -> str:
        """Return its text as Markdown. `Status: deprecated` in it is what it says, and no field of it."""
        aliases, prose = log.version.config.aliases, as_prose(self.text, log.path)
        opening = next((name for name, _ in labels(self.text.partition("(")[0])), "")
        alone = Markdown(Text(f"- {self.signed(prose, today)}"))
        facts = [parsed.fact for parsed in facts_in_note(alone, Source(log.path, aliases))]
        if opening not in bookkeeping_names(aliases) and len(facts) == 1 and self._reads_as(facts[0], today):
            return prose
        return as_prose(self.text, log.path, labels=True)

    def _reads_as(self, fact: Fact, today: date) -> bool:
        """Tell whether a fact that was parsed is this one, with nothing lost or gained."""
        return (
            (fact.words, fact.agent, fact.date) == (nfc(self.text), self.agent.casefold(), today)
            and (fact.pinned, fact.expires, fact.when) == (self.pin, self.expires, self.when)
            and "".join(fact.supersedes) == self.marks.get("supersedes", "")
            and fact.status in STANDING
        )


def appended_row(log: Log, fields: dict[str, Any], now: datetime) -> Splice:
    record = new_record(log, fields, next(iter(_schemas_of(log)), None), now)
    return Splice(len(log.text.lines) + 1, 0, (as_line(record, like=last_line(log)),))


def _schemas_of(log: Log) -> list[Schema]:
    collections = log.version.config.collections_of(log.path)
    return [collection.schema for collection in collections if collection.schema]


def _takes_a_repo(log: Log) -> bool:
    """Tell whether a log's schemas allow a field that they do not name."""
    rows: tuple[dict[str, str], ...] = ({}, {LINKED_REPO: "name"})
    faults = ([len(list(schema.violations(row))) for row in rows] for schema in _schemas_of(log))
    return all(with_it <= without for without, with_it in faults)


def record_of(version: Version, fact: Fact) -> dict[str, Any]:
    """Return a row's fields, without those that are true of that row alone."""
    aliases = version.config.aliases
    log = log_of(with_rows_about(version, [fact.path], [fact.words]), fact.path)
    own = ("date", "agent", "status", "source", "reviewed_by", "expires", "pinned", "supersedes", "id")
    left_out = {spelling for name in own for spelling in spellings(name, aliases)}
    data = next(entry.data for other, entry in log.facts if (other.line, other.id) == (fact.line, fact.id))
    fields = data if isinstance(data, dict) else {"text": data}
    return {key: value for key, value in fields.items() if field_name(key) not in left_out}


def as_prose(text: str, path: str, *, labels: bool = False) -> str:
    return escaped(text, imports=is_entry_file(path), labels=labels)


def fields_of_row(log: Log, fact: NewFact) -> dict[str, Any]:
    """Return a new fact as a log's row. One that replaces another there keeps its kind and context."""
    config, old = log.version.config, fact.supersedes
    inherited: dict[str, Any] = {}
    if old and config.live_path(old.path) == log.path:
        record = record_of(log.version, old)
        inherited = {
            key: value for key, value in record.items() if key in ("kind", "type", "context", "category")
        }
    known = [*(name for schema in _schemas_of(log) for name in schema.field_names), *last_record(log)]
    main = next((name for name in MAIN_FIELDS if name in known), "text")
    defaults = {"kind": "implementation", "context": "general"} if main == "learning" else {}
    given = {name: value for name, value in (("kind", fact.kind), ("context", fact.topic)) if value}
    why = {"reason": fact.reason} if fact.reason and not fact.is_candidate else {}
    when = {RECALL_WHEN: list(fact.when)} if fact.when else {}
    return {
        "agent": fact.agent,
        **defaults,
        **inherited,
        **given,
        main: fact.text,
        **fact.marks,
        **why,
        **when,
        **({LINKED_REPO: fact.linked_repo} if fact.linked_repo and _takes_a_repo(log) else {}),
    }
