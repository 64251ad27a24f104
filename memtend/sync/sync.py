"""One sync from start to end: fetch, commit, merge, land and push. It never forces, rebases or stashes."""

from contextlib import suppress

from memtend.edit.lock import writing_lock
from memtend.engine.checker import Checker
from memtend.git.branches import default_branch, remote_of
from memtend.model.errors import RefusedError, UsageError
from memtend.model.synced import Synced
from memtend.report.review import CONFLICTS
from memtend.sync.committing import commit_the_memory
from memtend.sync.landing import land_branches
from memtend.sync.local import Clone
from memtend.sync.parking import clear_parking, park
from memtend.sync.pushing import RaceLostError, push_the_work
from memtend.sync.recovery import journal_of
from memtend.sync.remote import Remote
from memtend.sync.run import Options, Run
from memtend.sync.taking_in import take_in

_TRIES = 6


def sync(checker: Checker, options: Options) -> Synced:
    git = checker.workspace.git
    if git is None:
        raise UsageError(f"{checker.workspace.root} is not in a git repo. Run `git init` first.")
    try:
        with journal_of(checker) as journal:
            run = Run(checker, Clone(checker, journal), options)
            run.clone.refuse_if_busy()
            if name := remote_of(git, run.branch):
                return _with_a_remote(
                    run, Remote(checker, options.log_in(git), name, run.branch, options.seconds)
                )
            return _without_a_remote(run)
    except RefusedError as refusal:
        return Synced(False, "", (str(refusal),), refusal.findings, dry_run=options.dry_run)


def _with_a_remote(run: Run, remote: Remote) -> Synced:
    options, is_reached = run.options, False
    with run.noting_refusals():
        remote.fetch()
        is_reached = True
    for tries_left in reversed(range(_TRIES)):
        with writing_lock(run.checker.workspace):
            commit_the_memory(run, remote.tip)
            is_merged = is_reached and not run.clone.is_merging and take_in(run, remote)
        with suppress(RaceLostError):
            if is_merged and options.pushes:
                push_the_work(run, remote, may_retry=tries_left > 0)
            break
        run.note(problems=())
    saved = run.is_committed and (run.head is None or remote.has(run.head, remote.default))
    if is_reached and saved and options.pushes and not options.dry_run:
        clear_parking(run, remote)
    elif is_reached and not saved and options.parks:
        park(run, remote)
    if options.is_asked and not options.dry_run and (run.synced.received or run.synced.landed):
        _name_conflicting_facts(run)
    return run.synced._replace(saved=saved, target=remote.target)


def _name_conflicting_facts(run: Run) -> None:
    checker = run.checker._replace(select=(CONFLICTS,))
    run.add_findings(
        checker.judge(checker.check_on_day(checker.workspace.worktree(), checker.today)).findings
    )


def _without_a_remote(run: Run) -> Synced:
    with writing_lock(run.checker.workspace):
        commit_the_memory(run, None)
        default = default_branch(run.git, None, run.branch)
        if run.head and default and default.name == run.branch and not run.clone.is_merging:
            landing = land_branches(run, None, run.head)
            if run.move_to(landing.tip):
                run.note(landed=landing.landed)
        elif run.options.land:
            raise UsageError("with no remote, a branch lands only where the default one is checked out.")
    return run.synced._replace(saved=run.is_committed)
