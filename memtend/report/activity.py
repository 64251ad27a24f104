"""What each agent has learnt, corrected, finished and left open since a day."""

from collections import defaultdict
from datetime import date
from typing import Literal

from memtend.facts.status import remarks_on
from memtend.model.fact import RETIRED, Fact
from memtend.model.report_parts import AgentActivity
from memtend.parse.entries import Entry
from memtend.parse.status import is_open
from memtend.repo.edits import edited_file
from memtend.repo.facts import facts_of, memory_files
from memtend.repo.handoffs import pending_tasks
from memtend.repo.upkeep import FEEDBACK, MAINTENANCE
from memtend.repo.version import Version

_Kind = Literal["learnt", "corrected", "finished", "open"]


def activity_since(version: Version, since: date, today: date) -> dict[str, AgentActivity]:
    """Return the activity by agent. The empty name, for what nobody signed, comes last."""
    by_agent: dict[str, AgentActivity] = defaultdict(lambda: AgentActivity([], [], [], []))
    owners = {(pending.path, pending.task.line): pending.owner for pending in pending_tasks(version)}
    earlier = _before(version, since)
    for fact, entry in facts_of(version, memory_files(version), today):
        if (fact.path, fact.line) in owners:
            by_agent[owners[fact.path, fact.line] or ""].open.append(fact)
        elif fact.status == "retracted" and (remarks := remarks_on(fact)):
            agent, day = remarks[0]
            if day and day >= since:
                by_agent[agent or fact.agent or ""].corrected.append(fact)
        elif kind := _kind_of(version, fact, entry):
            is_recent = kind == "open" or (fact.date or date.min) >= since
            # A box is ticked, and a correction closed, long after the day that it bears.
            if is_recent or (kind != "learnt" and _was_edited(fact, version, earlier)):
                getattr(by_agent[fact.agent or ""], kind).append(fact)
    by_agent.pop("memtend", None)
    return {agent: by_agent[agent] for agent in sorted(by_agent, key=lambda agent: (not agent, agent))}


def _before(version: Version, day: date) -> Version | None:
    """Return the last commit before a day."""
    for commit, time in version.history.main_line():
        if version.config.day_at(time) < day:
            return version.at_commit(commit)
    return None


def _was_edited(fact: Fact, version: Version, earlier: Version | None) -> bool:
    if not (earlier and earlier.has_file(fact.path)):
        return False
    line = version.text(fact.path).lines[fact.line - 1].strip()
    return line in edited_file(version, earlier, fact.path).put_in


def _kind_of(version: Version, fact: Fact, entry: Entry) -> _Kind | None:
    if fact.supersedes:
        return "corrected"
    if fact.status in RETIRED:
        return None
    collections = version.config.collections_of(fact.path)
    names = {collection.name for collection in collections}
    names |= {collection.schema.name for collection in collections if collection.schema}
    if FEEDBACK in names:
        return "open" if is_open(entry, version.config.aliases) else "corrected"
    if fact.text.startswith("[ ]"):
        return "open"
    is_a_result = names & {"result", "ledger", MAINTENANCE} or fact.kind == "task_result"
    if is_a_result or fact.text.lower().startswith("[x]"):
        return "finished"
    return None if "task" in names else "learnt"
