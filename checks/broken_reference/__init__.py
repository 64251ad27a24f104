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

from memtend.checks.broken_reference.dead_links import DeadLinks
from memtend.engine.check import Check
from memtend.engine.file import File, Link
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.repo.references.resolve import reference_key


def find(check: Check) -> Iterator[Problem | Skipped]:
    version = check.version
    if version.workspace.git is None:
        yield Skipped(RULE.id, "a plain folder has no history, so deleted and renamed targets are not known")
    elif version.workspace.shallow:
        yield Skipped(
            RULE.id, "a shallow clone lacks older deletions and renames. Run `git fetch --unshallow`"
        )
    if version.history.lacks_trees:
        yield Skipped(RULE.id, "this clone lacks older trees, so deleted and renamed targets are not known")


def _in_file(file: File) -> Iterator[Problem]:
    for link in file.links:
        if link.is_sound:
            continue
        if file.check.is_base:
            # What was dead then is old now, whatever the evidence was at the time.
            yield _place(file, link)
        else:
            yield from file.check.shared(DeadLinks).problems(_place(file, link), link)


def _place(file: File, link: Link) -> Problem:
    reference = link.reference
    return Problem(
        file.path, reference.line, reference.column, "", "", reference_key(reference), reference.subject
    )


RULE = Rule("broken-reference", "error", __doc__, find, _in_file, survives_rewording=True)
