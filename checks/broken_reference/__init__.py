"""A link, image, anchor, backticked path, import, wikilink or `ref` that leads nowhere in a fresh clone.

An agent follows what its memory points to. When the target is gone, it reads nothing and says nothing.

Most paths in notes are not claims about the repo, so the severity follows the evidence. A link is an error
if it leads nowhere from its note, from the repo's root, or across an Obsidian vault. A backticked `.md` is
an error if git once tracked it, or if it would lie in a folder of memory notes. With `references: strict`,
links must be exact and every backticked `.md` must exist. Code fences, comments, struck-through text,
placeholders, globs, home paths and URLs are left alone, and so is a log's mention of a file that has since
gone. `memtend check --fix` repoints a reference where git recorded the rename, and never guesses.

Bad:

    Read [the plan](domains/plans.md) first.

Good:

    Read [the goals](domains/goals.md) first. ~~Read `domains/plans.md`.~~ (merged into the goals)
"""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from memtend.engine.check import Check
from memtend.engine.file import File, Link
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.repo.references.resolve import reference_key

if TYPE_CHECKING:
    from memtend.checks.broken_reference.dead_links import DeadLinks


def find(check: Check) -> Iterator[Problem | Skipped]:
    version = check.version
    if version.workspace.git is None:
        yield Skipped(RULE.id, "a plain folder has no history, so deleted and renamed targets are not known")
    elif version.workspace.shallow:
        yield Skipped(
            RULE.id, "a shallow clone lacks older deletions and renames. Run `git fetch --unshallow`"
        )

    # As a rule every link is sound, and the code that explains a dead one takes a while to load.
    @cache
    def dead_links() -> "DeadLinks":
        from memtend.checks.broken_reference.dead_links import DeadLinks

        return DeadLinks(check)

    def in_file(file: File) -> Iterator[Problem]:
        for link in file.links():
            if not link.is_sound:
                yield from dead_links().problems(_place(file, link), link)

    yield from check.in_each_file(in_file)
    if version.history.lacks_trees:
        yield Skipped(RULE.id, "this clone lacks older trees, so deleted and renamed targets are not known")


def _in_base(check: Check) -> Iterator[Problem | Skipped]:
    """What was dead then is old now, whatever the evidence was at the time."""
    return check.in_each_file(lambda file: (_place(file, each) for each in file.links() if not each.is_sound))


def _place(file: File, link: Link) -> Problem:
    reference = link.reference
    return Problem(
        file.path, reference.line, reference.column, "", "", reference_key(reference), reference.subject
    )


RULE = Rule("broken-reference", "error", __doc__, find, survives_rewording=True, find_in_base=_in_base)
