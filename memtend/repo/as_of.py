"""What held on an earlier day: by the facts' own marks, and by git for what was edited or undone since."""

from datetime import date, datetime, time

from memtend.config.settings import RECORD_PATHS
from memtend.facts.diff import diff
from memtend.facts.status import retirement_of
from memtend.model.fact import RETIRED, Fact
from memtend.repo.facts import facts_in_families, facts_of, holds_facts, memory_files
from memtend.repo.forgotten_since import forgotten_since
from memtend.repo.version import Version


def held_on(version: Version, day: date, today: date) -> tuple[Version, set[str]]:
    """Return a version with the facts that held on a day, and their places. Forgotten ones stay out."""
    held_in_git, left_out = set[str](), set[str]()
    if day < today and (then := _committed_by(version, day)):
        paths = [path for path in version.changed_since(then) if holds_facts(version, path)]
        paths = [path for path in paths if path not in RECORD_PATHS]
        earlier = facts_in_families(then, paths, day)
        changes = diff(earlier, facts_in_families(version, paths, day))
        forgotten = forgotten_since(version, then, changes.removed)
        rewritten = {fact.path for fact in set(changes.removed).difference(forgotten)}
        rewritten.update(old.path for old, _ in changes.changed if old.status != "live")
        # What has moved out of a file that is put back would be there twice.
        moved = (new for old, new in changes.pairs if old.path in rewritten and new.path not in rewritten)
        left_out = {fact.place for fact in (*forgotten, *moved)}
        version = version.with_files({path: then.snapshot.read(path) for path in rewritten})
        held_in_git = {fact.id for fact in earlier if fact.status == "live"}
    facts = [fact for fact, _ in facts_of(version, memory_files(version), today)]
    pointing = [fact for fact in facts if fact.supersedes]

    def held(fact: Fact) -> bool:
        was_there = fact.id in held_in_git or (fact.date or date.max) <= day
        if not was_there or fact.status == "candidate" or (fact.expires or day) < day:
            return False
        if fact.status not in RETIRED:
            return True
        retired_on = retirement_of(fact, pointing, version.config.aliases).day
        return retired_on > day if retired_on else fact.id in held_in_git

    return version, {fact.place for fact in facts if held(fact)} - left_out


def _committed_by(version: Version, day: date) -> Version | None:
    git, tips = version.workspace.git, version.snapshot.tips
    end = int(datetime.combine(max(day, date(1971, 1, 1)), time.max, version.config.zone).timestamp())
    commit = (
        git.answer("rev-list", "-1", "--first-parent", f"--min-age={end}", tips[0]) if git and tips else None
    )
    return version.at_commit(commit) if commit else None
