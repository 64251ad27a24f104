"""Judges a repo against its last check-up. Whoever did that saw the errors that were there."""

from memtend.config.settings import CONFIG_PATH
from memtend.engine.dropped_entries import dropped_entries
from memtend.engine.history_leaks import published_leaks
from memtend.engine.run import Checker
from memtend.memory.upkeep import last_checkup_commit
from memtend.memory.version import Context
from memtend.model.finding import Result, combined
from memtend.repo.outgoing import first_adding


def judge_since_checkup(checker: Checker, context: Context) -> Result:
    """Before the first check-up every error is new, and history counts from the config's first commit."""
    workspace, commit = context.workspace, last_checkup_commit(context)
    if commit is not None:
        context = context.but(bases=(workspace.commit(commit),))
    result = checker.judge(context)
    if workspace.git is None or workspace.shallow or not context.snapshot.tips:
        return result
    start = [commit] if commit else first_adding(workspace.git, context.snapshot.tips[0], CONFIG_PATH)
    if not start:
        return result

    # What came and went in between is in neither version.
    since = context.but(bases=(workspace.commit(start[0]),))
    between = [*dropped_entries(checker, since, severity="error"), published_leaks(checker, since, start)]
    if commit is None and (for_logs := checker.narrowed_to(["append-only"])):
        between.append(for_logs.judge(since))
    unseen = combined(between).without({each.fingerprint for each in result.findings})
    return result._replace(findings=(*result.findings, *unseen.findings))
