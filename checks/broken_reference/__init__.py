"""A link, image, anchor, backticked path, import, wikilink or `ref` that leads nowhere in a fresh clone.

An agent follows what its memory points to. When the target is gone, it reads nothing and says nothing.

Most paths in notes are not claims about the repo, so the severity follows the evidence. A dead link is an
error. A backticked `.md` is an error if git once tracked it, or if it would lie in a folder of memory notes.
With `references: strict`, every backticked `.md` must exist. Code fences, comments, struck-through text,
placeholders, globs, home paths and URLs are left alone, and so is a log's mention of a file that has since
gone. `memtend check --fix` repoints a reference where git recorded the rename, and never guesses.

Bad:

    Read [the plan](domains/plans.md) first.

Good:

    Read [the goals](domains/goals.md) first. ~~Read `domains/plans.md`.~~ (merged into the goals)
"""

from collections.abc import Iterator

from memtend.checks.broken_reference import advice
from memtend.checks.broken_reference.causes import Causes
from memtend.checks.broken_reference.evidence import Evidence
from memtend.checks.broken_reference.old_entries import SealedLogs, is_sealed
from memtend.engine.rule import Problem, Rule
from memtend.memory.references.repoint import edits_for, respelled
from memtend.memory.references.resolve import Resolver, families, reference_key
from memtend.memory.version import Context
from memtend.model.finding import Skipped, milder
from memtend.notes.references import Reference


def find(context: Context) -> Iterator[Problem | Skipped]:
    if context.workspace.git is None:
        yield Skipped(RULE.id, "a plain folder has no history, so deleted and renamed targets are not known")
    elif context.workspace.shallow:
        yield Skipped(
            RULE.id, "a shallow clone lacks older deletions and renames. Run `git fetch --unshallow`"
        )

    resolver = context.shared(Resolver)
    for source in context.unsettled:
        for reference in resolver.references(source):
            target = resolver.target(source, reference)
            if target is not None and resolver.has_anchor(target, reference):
                continue
            place = Problem(
                source, reference.line, reference.column, "", "", reference_key(reference), reference.subject
            )
            if context.is_base:
                # Dead then is old now, whatever the evidence was at the time.
                yield place
            elif target is None:
                yield from _missing_target(context, place, reference)
            else:
                yield from _missing_anchor(context, place, reference, target)
    if context.history.lacks_trees:
        yield Skipped(RULE.id, "this clone lacks older trees, so deleted and renamed targets are not known")


def _missing_target(context: Context, place: Problem, reference: Reference) -> Iterator[Problem]:
    source, causes, evidence = place.path, context.shared(Causes), context.shared(Evidence)
    cause = causes.find(source, reference)
    was_there = cause.kind in ("gone", "moved")
    sealed = is_sealed(context, source)
    if evidence.severity(source, reference, cause) is None or (
        cause.kind == "gone" and evidence.is_log(source) and not sealed
    ):
        return
    is_old_entry = sealed and context.shared(SealedLogs).is_old(source, reference)
    if (
        sealed
        and was_there
        and (is_old_entry or context.shared(SealedLogs).held_when_written(source, reference))
    ):
        return
    cause = causes.confirm(cause, source, reference)
    severity = evidence.severity(source, reference, cause)
    if severity is None:
        return

    spelled = cause.actual and respelled(
        context.shared(Resolver), source, reference, cause.meant, cause.actual
    )
    edits = edits_for(reference, spelled) if was_there and spelled else ()
    message, remedy = advice.missing_target(reference, cause, spelled, fixable=bool(edits))
    group = "no such note" if severity == "note" else f"{cause.kind} {cause.meant}"
    problem = place._replace(message=message, remedy=remedy, severity=severity, cause=group, edits=edits)
    yield _in_old_entry(problem) if is_old_entry else problem._replace(new=True if sealed else None)


def _missing_anchor(context: Context, place: Problem, reference: Reference, target: str) -> Iterator[Problem]:
    message, remedy = advice.missing_anchor(reference, target, context.content(target).anchors or [])
    problem = place._replace(message=message, remedy=remedy, cause=f"{target}#{reference.fragment}")
    resolver = context.shared(Resolver)
    archives = [
        each for each in context.shared(families).get(target, ()) if resolver.has_anchor(each, reference)
    ]
    if len(archives) == 1:
        edits = edits_for(reference, respelled(resolver, place.path, reference, target, archives[0]))
        problem = problem._replace(remedy=advice.rotated_to(archives[0], fixable=bool(edits)), edits=edits)
    if not is_sealed(context, place.path):
        yield problem
    elif context.shared(SealedLogs).is_old(place.path, reference):
        yield _in_old_entry(problem)
    elif not context.shared(SealedLogs).held_when_written(place.path, reference):
        yield problem._replace(new=True)


def _in_old_entry(problem: Problem) -> Problem:
    remedy = "Old entries stay as they are. If it misleads, add an entry that corrects it."
    return problem._replace(severity=milder(problem.severity, "warning"), remedy=remedy, edits=())


RULE = Rule("broken-reference", "error", __doc__, find, survives_rewording=True)
