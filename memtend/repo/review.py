"""What awaits the owner: candidates, requests that wait for them, and changes to core memory."""

import datetime
import shlex
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memtend.config.settings import REVIEW_PATH
from memtend.facts.identity import key_of
from memtend.facts.status import retirement_of
from memtend.model.fact import RETIRED, STANDING, Fact
from memtend.model.regex import regex
from memtend.model.report_parts import Awaiting
from memtend.parse.dates import read_date
from memtend.reading.scan import text_at
from memtend.repo.facts import facts_in_families, memory_files
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.upkeep import last_checkup_commit
from memtend.repo.version import Version

REQUESTS = ("retract", "forget", "pin")
"""The deeds that wait by themselves. A `supersede` waits with its candidate."""
REJECTED = "rejected at a review"

_OWNERS_REASON = regex(rf"{REJECTED}|undone(?:; it superseded \w{{12}})?")
_FORGOTTEN = "(removed on purpose)"
_MAY_MATTER = regex(r"(?i)pinned|candidate|후보|候補|(?:source|origin|출처|出典|情報源|来源)\W{0,4}[:：|]")


class Request(NamedTuple):
    """A row of the review's record."""

    date: str
    agent: str
    deed: str
    """`retract`, `forget`, `pin`, or `supersede` by a candidate. `seen` is a change that was accepted."""
    path: str
    id: str
    reason: str = ""
    by: str = ""
    """The candidate's id."""
    key: str = ""
    """Tells the fact from its twins under other headings, which have the same id."""

    @property
    def day(self) -> datetime.date | None:
        day = read_date(self.date)
        return day if isinstance(day, datetime.date) else None

    def meant_among(self, facts: Sequence[Fact], version: Version) -> Fact | None:
        """Return the fact that it is about. Of several copies, that is one which is not retired."""
        found = [fact for fact in facts if self.is_about(fact, version)]
        if self.key and len(set(map(key_of, found))) > 1:
            found = [fact for fact in found if key_of(fact) == self.key]
        return min(found, key=lambda fact: fact.status in RETIRED, default=None)

    def is_about(self, fact: Fact, version: Version) -> bool:
        return (self.id, self.path) == (fact.id, version.config.live_path(fact.path))


def requests_in(version: Version) -> dict[int, Request]:
    """Return the requests by their lines."""
    rows = ((row.line, row.data) for row in log_of(version, REVIEW_PATH).document.records)
    return {
        line: Request(*(str(row.get(name, "")) for name in Request._fields))
        for line, row in rows
        if isinstance(row, dict)
    }


def awaiting(version: Version, today: date) -> list[Awaiting]:
    """Return one thing for each fact, the first that waits, so that a command on it has one meaning."""
    requests = list(requests_in(version).values())
    paths = [*_files_that_matter(version), *(request.path for request in requests)]
    facts = facts_in_families(version, paths, today)
    found = [
        Awaiting("candidate", fact, fact.agent, fact.date, _commands(fact, "review --reject"))
        for fact in facts
        if fact.status == "candidate"
    ]
    for request in requests:
        fact = request.meant_among(facts, version) if request.deed in REQUESTS else None
        if fact and (fact.status not in RETIRED or request.deed == "forget"):
            kind, commands = f"request-{request.deed}", _commands(fact, "review --reject")
            found.append(Awaiting(kind, fact, request.agent or None, request.day, commands))
    seen = {(request.id, request.reason) for request in requests if request.deed == "seen"}
    changes = _changes_to_core_memory(version, facts, today)
    first: dict[str, Awaiting] = {}
    for item in (*found, *(change for change in changes if (change.fact.id, change.kind) not in seen)):
        first.setdefault(item.fact.place, item)
    return list(first.values())


def _changes_to_core_memory(version: Version, facts: Sequence[Fact], today: date) -> Iterator[Awaiting]:
    """Yield each pin that has come or gone since the last check-up."""
    commit, earlier = last_checkup_commit(version, today), list[Fact]()
    if commit:
        then = version.at_commit(commit)
        changed = set(version.changed_since(then))
        paths = [path for path in changed if "pinned" in text_at(then.snapshot, path) and then.has_file(path)]
        earlier = [fact for fact in facts_in_families(then, paths, today) if fact.path in changed]
        earlier += [fact for fact in facts if fact.path not in changed]
    known = {
        (fact.id, fact.status in RETIRED) for fact in earlier if fact.pinned and fact.status != "candidate"
    }
    pins = [fact for fact in facts if fact.pinned and fact.status != "candidate"]
    for fact in pins:
        if (fact.id, fact.status in RETIRED) in known:
            continue
        if fact.status not in RETIRED:
            yield Awaiting("pinned", fact, fact.agent, fact.date, _commands(fact, "undo"))
            continue
        agent, day = retirement_of(fact, facts, version.config.aliases)
        # A pin that came and was taken back leaves core memory as the owner last saw it.
        if agent or (fact.id, False) in known or not _OWNERS_REASON.fullmatch(fact.reason):
            yield Awaiting("unpinned", fact, agent, day, _commands(fact, "undo"))
    still, forgotten = {fact.id for fact in pins}, version.shared(Forgotten)
    for fact in earlier:
        if fact.pinned and fact.status in STANDING and fact.id not in still:
            if fact.id in forgotten.ids_in(fact.path):
                fact = Fact(fact.id, _FORGOTTEN, fact.path, fact.line, fact.line, words=_FORGOTTEN)
            yield Awaiting("unpinned", fact, None, None, (f"git log -p -- {shlex.quote(fact.path)}",))


def _files_that_matter(version: Version) -> list[str]:
    """Return the files that have a pin or a candidate."""

    def having_one(paths: list[str]) -> dict[str, str]:
        logs = (Log(version, path) for path in paths if _MAY_MATTER.search(text_at(version.snapshot, path)))
        return {
            log.path: "yes"
            for log in logs
            if any(fact.pinned or fact.status == "candidate" for fact, _ in log.facts)
        }

    name = f"to review {version.config.identity}"
    return list(version.reader.by_file(name, version.snapshot, memory_files(version), having_one))


def _commands(fact: Fact, to_take_back: str) -> tuple[str, str]:
    place = shlex.quote(fact.place)
    return f"memtend review --accept {place}", f"memtend {to_take_back} {place}"
