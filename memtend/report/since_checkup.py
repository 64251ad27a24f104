"""Judges a repo against its last check-up. Whoever did that saw the errors that were there."""

from memtend.checks._upkeep import last_checkup_commit
from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.dropped_entries import dropped_entries
from memtend.engine.history_leaks import published_leaks
from memtend.git.outgoing import first_adding
from memtend.model.finding import Result, combined


def judge_since_checkup(checker: Checker, check: Check) -> Result:
    """Before the first check-up every error is new, and history counts from the config's first commit."""
    workspace, tips, commit = checker.workspace, check.version.snapshot.tips, last_checkup_commit(check)
    result = checker.judge(check._replace(bases=(workspace.commit(commit),)) if commit else check)
    if workspace.git is None or workspace.shallow or not tips:
        return result
    start = [commit] if commit else first_adding(workspace.git, tips[0], CONFIG_PATH)
    if not start:
        return result

    # What came and went in between is in neither version.
    since = check._replace(bases=(workspace.commit(start[0]),))
    between = [*dropped_entries(checker, since, severity="error"), published_leaks(checker, since, start)]
    if commit is None and (for_logs := checker.keeping(lambda rule: rule.judges == "history")):
        between.append(for_logs.judge(since))
    unseen = combined(between).without({each.fingerprint for each in result.findings})
    return result._replace(findings=(*result.findings, *unseen.findings))
