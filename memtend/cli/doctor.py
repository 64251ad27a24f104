"""`memtend doctor`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from memtend.cli.shared import checker_for, say
from memtend.edit.writing import read_file
from memtend.engine.run import Checker
from memtend.install.choices import RECORD_PATH, Record, read_record
from memtend.install.doctor import Doctor, Verdict
from memtend.install.trial_copy import TrialCopy
from memtend.memory.version import Context
from memtend.model.errors import UsageError
from memtend.model.wording import listed

_LABELS = {True: "ok", False: "DOWN", None: "not tried"}


def run(arguments: Namespace) -> int:
    with (
        checker_for(arguments) as checker,
        TemporaryDirectory(prefix="memtend-", ignore_cleanup_errors=True) as scratch,
    ):
        workspace = checker.workspace
        if workspace.git is None:
            raise UsageError(
                f"{workspace.root} is not in a git repo, so it has no gates. Run `git init` first."
            )
        context, stored = checker.context(workspace.worktree()), read_file(workspace.root, RECORD_PATH)
        record = None if stored is None else read_record(stored)
        doctor = Doctor(
            context, TrialCopy(context, Path(scratch), os.environ), record.choices.agents if record else ()
        )
        verdicts = [*doctor.verdicts(), _own_remotes(checker, context), *_workflows(context, record)]
    for gate, holds, account in verdicts:
        say(*f"{_LABELS[holds]:<10}{gate}: {account}".split("\n"))
    down = [each.gate for each in verdicts if each.holds is False]
    say(f"Down: {listed(down)}." if down else "Every gate that was tried holds. Nothing here was changed.")
    return int(bool(down))


def _own_remotes(checker: Checker, context: Context) -> Verdict:
    result = checker._replace(select=("public-repo",)).check(context.snapshot)
    if result.findings:
        return Verdict("your remote", False, f"{result.findings[0].message}. {result.findings[0].remedy}")
    reasons = [f"{reason}." for rule, reason in result.skipped if rule == "public-repo"]
    return (
        Verdict("your remote", None, reasons[0])
        if reasons
        else Verdict("your remote", True, "strangers cannot read it.")
    )


def _workflows(context: Context, record: Record | None) -> Iterator[Verdict]:
    if record and record.choices.actions and record.choices.source:
        wanted = [path for path in record.files if path.startswith(".github/workflows/")]
        if missing := [path for path in wanted if path not in context.snapshot.nodes]:
            yield Verdict(
                "workflows", None, f"{listed(missing)} was deleted. `git log -- .github` shows when."
            )
        elif record.choices.source.is_reachable:
            yield Verdict("workflows", None, "only GitHub can run them. Look at the repo's Actions tab.")
        else:
            remedy = "Run `memtend upgrade --source URL --rev COMMIT`."
            yield Verdict("workflows", None, f"GitHub cannot reach {record.choices.source.url}. {remedy}")
