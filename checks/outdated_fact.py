"""A fact names something that was in the code when it was written, and that a commit has removed or changed.

An agent runs the script that its memory recommends, and finds it gone.

The rule knows paths, also within a command, names in backticks that the code defined, `package.json` scripts,
make targets, and dependencies' versions in npm's, Python's, Cargo's and Go's manifests. It runs nothing.

A fact that was remembered from a linked repo is checked when the report runs in that repo. In a memory that
lies within its code, a line counts from the commit that last changed it. There the rule reads signed facts,
entry files, collections, and pages that are named as descriptions, such as `techContext.md` or
`project_overview.md`. It leaves alone logs, plans, tasks, examples, pages of current state and what stands
under a date.

Remedy: Supersede the fact with what holds now, or retract it.

Bad, once `scripts/release.sh` is deleted:

    - Releases are cut with `sh scripts/release.sh`

Good:

    - Releases are cut with `make release`
"""

from collections import Counter
from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.message import Message
from memtend.model.wording import counted, excerpt, quoted
from memtend.repo.code.notes import (
    facts_in,
    is_about_linked_code,
    notes_on_their_own_repo,
    outdated_among,
    tells_of_the_present,
)


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, today = check.version, check.today
    assert today is not None
    own = set(notes_on_their_own_repo(version, check.files))
    notes = [
        path
        for path in check.files
        if path in own or (tells_of_the_present(version, path) and "linked" in version.text(path).content)
    ]
    facts = facts_in(version, notes, today)
    checked = dict(outdated_among(version, facts))
    for fact, what in checked.items():
        if what:
            message = Message("outdated.fact", what=what, words=excerpt(fact.words))
            remedy = Message("outdated.remedy", place=quoted(fact.place, 300))
            yield Problem(fact.path, fact.line, 1, message, remedy, fact.id, cause=fact.path, new=True)
    others = Counter(
        fact.repo for fact in facts if fact not in checked and is_about_linked_code(version, fact)
    )
    for repo, count in others.items():
        where = f"a linked clone of {quoted(str(repo))} that has the commit of the writing"
        yield Skipped(RULE.id, f"{counted(count, 'fact')} can be checked only from {where}")
    if own and version.workspace.shallow:
        yield Skipped(RULE.id, "a shallow clone lacks the older code. Run `git fetch --unshallow`")


RULE = Rule("outdated-fact", "warning", __doc__, find, is_for_the_report=True)
