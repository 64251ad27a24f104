"""What each agent has learnt, corrected, finished and left open since a day."""

import re
from collections import defaultdict
from datetime import date

from memtend.checks._upkeep import FEEDBACK, MAINTENANCE
from memtend.checks.handoff import pending_tasks
from memtend.git.commits import walk
from memtend.model.fact import RETIRED, Fact
from memtend.model.report_parts import Doings
from memtend.parse.entries import Entry
from memtend.parse.status import is_open
from memtend.repo.edits import edited_file
from memtend.repo.facts import facts_of, memory_files
from memtend.repo.of_the_kit import files_of_the_kit, is_the_kits_wording
from memtend.repo.version import Version

_RETRACTION = re.compile(r"\(retracted (\d{4}-\d\d-\d\d)(?: by ([^:]+))?:")


def doings_since(version: Version, since: date, today: date) -> dict[str, Doings]:
    doings: dict[str, Doings] = defaultdict(lambda: Doings([], [], [], []))
    owners = {(each.path, each.task.line): each.owner for each in pending_tasks(version)}
    apart = set(files_of_the_kit(version))
    facts = facts_of(version, [each for each in memory_files(version) if each not in apart], today)
    earlier = _before(version, since)

    def is_recent(fact: Fact, deed: str) -> bool:
        """A box is ticked, and a correction closed, long after the day that it bears."""
        if (
            (fact.date or date.min) >= since
            or deed == "learnt"
            or not (earlier and earlier.has_file(fact.path))
        ):
            return (fact.date or date.min) >= since
        return (
            version.text(fact.path).lines[fact.line - 1].strip()
            in edited_file(version, earlier, fact.path).put_in
        )

    for fact, entry in (each for each in facts if not is_the_kits_wording(each[0].text)):
        if (fact.path, fact.line) in owners:
            doings[owners[fact.path, fact.line] or ""].open.append(fact)
        elif struck := _RETRACTION.search(fact.text):
            if struck[1] >= str(since):
                doings[(struck[2] or fact.agent or "").casefold()].corrected.append(fact)
        elif (deed := _deed(version, fact, entry)) and (deed == "open" or is_recent(fact, deed)):
            getattr(doings[fact.agent or ""], deed).append(fact)
    doings.pop("memtend", None)
    return dict(sorted(doings.items(), key=lambda each: (not each[0], each[0])))


def _before(version: Version, day: date) -> Version | None:
    git = version.workspace.git
    commits = walk(git, version.snapshot.tips[:1], "--first-parent") if git else ()
    return next(
        (version.at_commit(each.id) for each in commits if version.config.day_at(each.committed) < day), None
    )


def _deed(version: Version, fact: Fact, entry: Entry) -> str | None:
    collections = version.config.collections_of(fact.path)
    names = {each.name for each in collections} | {each.schema.name for each in collections if each.schema}
    if fact.supersedes:
        return "corrected"
    if fact.status in RETIRED:
        return None
    if FEEDBACK in names:
        return "open" if is_open(entry, version.config.aliases) else "corrected"
    if fact.text.startswith("[ ]"):
        return "open"
    if (
        names & {"result", "ledger", MAINTENANCE}
        or fact.kind == "task_result"
        or fact.text.lower().startswith("[x]")
    ):
        return "finished"
    return None if "task" in names else "learnt"
