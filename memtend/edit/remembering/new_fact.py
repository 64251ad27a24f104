"""A fact that is to be written, and the forms that it takes: a signed line of a note, or a log's row."""

import re
from datetime import date, datetime
from typing import Any, NamedTuple

from memtend.edit.arguments import one_line
from memtend.edit.new_record import as_line, new_record
from memtend.model.errors import UsageError
from memtend.model.fact import STANDING, Fact
from memtend.model.finding import Splice
from memtend.model.wording import quoted
from memtend.parse.entries import Entry
from memtend.parse.escapes import escaped
from memtend.parse.facts import Source, facts_in_note
from memtend.parse.fields import field_name, labels, spellings
from memtend.parse.file_kinds import is_entry_file
from memtend.parse.markdown import Markdown
from memtend.parse.signatures import agent_in
from memtend.parse.status import MAIN_FIELDS, bookkeeping_names
from memtend.parse.text import Text, nfc
from memtend.repo.facts import with_rows_about
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version


class NewFact(NamedTuple):
    text: str
    agent: str
    topic: str | None = None
    kind: str | None = None
    heading: str | None = None
    expires: date | None = None
    pin: bool = False
    reason: str | None = None
    supersedes: Fact | None = None

    def superseding(self, old: Fact) -> "NewFact":
        return self._replace(supersedes=old, pin=self.pin or old.pinned)

    @property
    def marks(self) -> dict[str, Any]:
        old = self.supersedes
        every = {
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
        facts = [each.fact for each in facts_in_note(alone, Source(log.path, aliases))]
        if opening not in bookkeeping_names(aliases) and len(facts) == 1 and self._reads_as(facts[0], today):
            return prose
        return as_prose(self.text, log.path, labels=True)

    def _reads_as(self, fact: Fact, today: date) -> bool:
        return (
            (fact.words, fact.agent, fact.date) == (nfc(self.text), self.agent.casefold(), today)
            and (fact.pinned, fact.expires) == (self.pin, self.expires)
            and fact.supersedes == ((self.supersedes.id,) if self.supersedes else ())
            and fact.status in STANDING
        )


def agent_named(name: str) -> str:
    """Return a name that will read as a signature."""
    name = one_line(name, "`--agent`")
    if re.search(r"[^\w .-]", name) or not agent_in(Entry(1, 1, "", {"agent": name}), {}):
        raise UsageError(f"{quoted(name)} is not an agent's name. Give your own, such as `claude`.")
    return name


def appended_row(log: Log, fields: dict[str, Any], now: datetime) -> Splice:
    config, last = log.version.config, log.text.content.rstrip().rpartition("\n")[2]
    schema = next((each.schema for each in config.collections_of(log.path) if each.schema), None)
    record = new_record(fields, schema, spellings("date", config.aliases), log.parsed(last), now)
    return Splice(len(log.text.lines) + 1, 0, (as_line(record, like=last),))


def record_of(version: Version, fact: Fact) -> dict[str, Any]:
    """Return a row's fields, without those that are true of that row alone."""
    aliases, log = (
        version.config.aliases,
        log_of(with_rows_about(version, [fact.path], [fact.words]), fact.path),
    )
    own = ("date", "agent", "status", "source", "reviewed_by", "expires", "pinned", "supersedes", "id")
    apart = {each for name in own for each in spellings(name, aliases)}
    data = next(entry.data for each, entry in log.facts if (each.line, each.id) == (fact.line, fact.id))
    fields = data if isinstance(data, dict) else {"text": data}
    return {key: value for key, value in fields.items() if field_name(key) not in apart}


def as_prose(text: str, path: str, *, labels: bool = False) -> str:
    return escaped(text, imports=is_entry_file(path), labels=labels)


def fields_of_row(log: Log, fact: NewFact) -> dict[str, Any]:
    """A row that replaces another of its log keeps that one's kind and context."""
    config, old = log.version.config, fact.supersedes
    inherited: dict[str, Any] = {}
    if old and config.live_path(old.path) == log.path:
        record = record_of(log.version, old)
        inherited = {
            key: value for key, value in record.items() if key in ("kind", "type", "context", "category")
        }
    schemas = [each.schema for each in config.collections_of(log.path) if each.schema]
    last = log.parsed(log.text.content.rstrip().rpartition("\n")[2])
    known = [
        *(name for each in schemas for name in each.field_names),
        *(last if isinstance(last, dict) else ()),
    ]
    main = next((name for name in MAIN_FIELDS if name in known), "text")
    defaults = {"kind": "implementation", "context": "general"} if main == "learning" else {}
    given = {name: value for name, value in (("kind", fact.kind), ("context", fact.topic)) if value}
    why = {"reason": fact.reason} if fact.reason else {}
    return {"agent": fact.agent, **defaults, **inherited, **given, main: fact.text, **fact.marks, **why}
