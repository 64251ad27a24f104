"""Two live facts that both supersede one earlier fact.

Two agents correct the same fact in their own clones, and the merge keeps both corrections. The rule follows
`supersedes` within a note or a log, and does not judge what the words mean.

Remedy: Retract the one that is wrong.

Bad:

    - Staging listens on port 6432 (agent: claude, date: 2026-06-01, supersedes: 3fa1c09b2d4e)
    - Staging listens on port 7432 (agent: codex, date: 2026-06-02, supersedes: 3fa1c09b2d4e)

Good:

    - ~~Staging listens on port 6432 (agent: claude, date: 2026-06-01, supersedes: 3fa1c09b2d4e)~~ (a typo)
    - Staging listens on port 7432 (agent: codex, date: 2026-06-02, supersedes: 3fa1c09b2d4e)
"""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.migrations import first_id
from memtend.model.fact import Fact
from memtend.model.message import Message
from memtend.model.wording import excerpt, quoted
from memtend.parse.fields import Aliases
from memtend.repo.facts import facts_in_families


def find(check: Check) -> Iterator[Problem]:
    version, today = check.version, check.today
    assert today is not None
    with_pointers = (path for path in check.files if "supersedes" in version.text(path).content)
    for path in dict.fromkeys(map(check.config.live_path, with_pointers)):
        for older, newer in _rivals(facts_in_families(version, [path], today)).items():
            yield _conflict(older, newer, check.config.aliases)


def _rivals(facts: list[Fact]) -> dict[Fact, Fact]:
    """Map each live fact to the newest other one that descends from the same fact."""
    replaced: dict[str, set[str]] = defaultdict(set)
    for fact in facts:
        replaced[fact.id].update(fact.supersedes)

    # The same words under two headings have one id, and each may have a successor of its own.
    heirs: dict[tuple[str, tuple[str, ...]], list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: fact.date or date.min):
        if fact.status == "live":
            for ancestor in _ancestors(fact, replaced):
                heirs[ancestor, fact.setting].append(fact)
    return {
        older: newest for *others, newest in heirs.values() for older in others if older.words != newest.words
    }


def _ancestors(fact: Fact, replaced: Mapping[str, set[str]]) -> list[str]:
    """Return the ids of the facts that a fact replaces, directly or through others."""
    found: set[str] = set()
    waiting = set(fact.supersedes)
    while waiting:
        found |= waiting
        waiting = {earlier for later in waiting for earlier in replaced.get(later, ())} - found
    return sorted(found)


def _conflict(older: Fact, newer: Fact, aliases: Aliases) -> Problem:
    message = Message(
        "conflict.message", words=excerpt(older.words), place=quoted(newer.place), other=excerpt(newer.words)
    )
    remedy = Message("conflict.remedy", command=f"`memtend retract {shlex.quote(older.place)} --reason TEXT`")
    key, subject = first_id(older, aliases), first_id(newer, aliases)
    return Problem(older.path, older.line, 1, message, remedy, key, subject, new=True)


RULE = Rule("conflicting-facts", "warning", __doc__, find, is_for_the_report=True)
