"""A sync's first step: it commits the memory's files, or as many of them as the gate lets through."""

from collections.abc import Sequence

from memtend.config.settings import CONFIG_PATH, RECORD_PATHS
from memtend.facts.diff import diff
from memtend.model.errors import RefusedError
from memtend.model.finding import Finding
from memtend.model.wording import listed
from memtend.repo.facts import holds_facts
from memtend.repo.log import log_of
from memtend.repo.version import Version
from memtend.sync.local import TrialCommit
from memtend.sync.run import Run


def commit_the_memory(run: Run, pushed: str | None) -> None:
    """Commit, or note why that was refused. `pushed` is the tip of the remote's default branch."""
    clone, dry_run = run.clone, run.options.dry_run
    run.checker.workspace.look_again()
    run.head, run.refused, run.version = clone.head, None, run.checker.worktree()
    with run.noting_refusals():
        if clone.is_merging:
            if dry_run or run.guards_code:
                raise RefusedError("A merge is under way. `memtend sync` finishes it.")
            run.add_findings(clone.finish_the_merge())
            run.head, run.version = clone.head, run.checker.worktree()
        elif not dry_run:
            # A stash leaves its conflicts with no merge under way.
            run.version = clone.settle_conflicts(run.version)
        if pushed and not dry_run:
            run.version = clone.mend_pulled_merges(run.version, pushed)
        own, others = clone.changed_files(run.version)
        run.note(left_alone=tuple(others))
        if trial := clone.trial_commit(own):
            _commit_what_passes(run, trial)


def _commit_what_passes(run: Run, trial: TrialCommit) -> None:
    run.refused = trial.commit
    try:
        run.add_findings(run.clone.judge_trial(trial))
    except RefusedError as refusal:
        run.add_error(refusal)
        _tell_if_other_files_are_needed(run)
        if part := _sound_part(run, trial, refusal.findings):
            _commit(run, part)
            run.refused = (run.clone.trial_commit(trial.paths) or trial).commit
    else:
        _commit(run, trial)
        run.refused = None


def _commit(run: Run, trial: TrialCommit) -> None:
    run.head = trial.commit if run.options.dry_run else run.clone.commit(trial)
    run.note(committed=(*run.synced.committed, *trial.paths))


def _tell_if_other_files_are_needed(run: Run) -> None:
    """Explain errors that `memtend check` does not show, since it sees the whole working tree."""
    version, others = run.version, run.synced.left_alone
    if others and version.tips:
        on_the_disk = run.checker.check(version.snapshot, [version.tips[0].snapshot])
        if not on_the_disk.blocks(strict=False):
            run.add_problem(f"It needs some of {listed(others, limit=3)}, which only `git commit` commits.")


def _sound_part(run: Run, trial: TrialCommit, findings: Sequence[Finding]) -> TrialCommit | None:
    """Return the notes of a refused trial commit that pass without the others."""
    if CONFIG_PATH in trial.paths or not run.version.tips:
        return None
    paths = _that_stand_alone(run.version, trial.paths)
    faulty = _with_errors(findings)
    while part := run.clone.trial_commit([path for path in paths if path not in faulty]):
        try:
            run.clone.judge_trial(part)
        except RefusedError as refusal:
            if _with_errors(refusal.findings).isdisjoint(part.paths):
                return None
            faulty |= _with_errors(refusal.findings)
        else:
            return part
    return None


def _with_errors(findings: Sequence[Finding]) -> set[str]:
    return {finding.path for finding in findings if finding.severity == "error"}


def _that_stand_alone(version: Version, paths: Sequence[str]) -> list[str]:
    """Return the notes that no fact has left or been moved to. Half of a move would lose or double one."""
    notes = [path for path in paths if holds_facts(version, path) and path not in RECORD_PATHS]
    logs = ([log_of(side, path) for path in notes] for side in (version.tips[0], version))
    changes = diff(*([fact for log in side if log.exists for fact, _ in log.facts] for side in logs))
    moved = (fact for pair in changes.pairs if pair.old.path != pair.new.path for fact in pair)
    tied = {fact.path for fact in (*changes.removed, *moved)}
    return [path for path in notes if path not in tied and version.has_file(path)]
