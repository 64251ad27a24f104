"""`memtend check`."""

import sys
from argparse import Namespace

from memtend.cli.shared import checker_for, report
from memtend.engine.run import Checker, narrowed
from memtend.model.errors import UsageError
from memtend.model.finding import Result
from memtend.model.wording import counted, did_you_mean, listed, quoted
from memtend.notes.text import nfc
from memtend.output.terminal import inert
from memtend.repo.snapshot import Snapshot


def run(arguments: Namespace) -> int:
    if arguments.fix and arguments.rev:
        raise UsageError("`--fix` edits files on the disk, so it cannot be used with `--rev`.")
    if arguments.dry_run and not arguments.fix:
        raise UsageError("`--dry-run` goes with `--fix`. Without that, `check` writes nothing.")
    with checker_for(arguments) as checker:
        result = _fix(checker, arguments) if arguments.fix else _check(checker, arguments)[1]
    return report(result, arguments)


def _check(checker: Checker, arguments: Namespace) -> tuple[Snapshot, Result]:
    workspace = checker.workspace
    if arguments.rev is not None:
        snapshot = workspace.commit(arguments.rev)
    else:
        snapshot = workspace.index() if arguments.staged else workspace.worktree()
    bases = [] if arguments.base is None else [workspace.commit(arguments.base)]
    paths = [workspace.relative(path) for path in arguments.paths]
    known = {nfc(path) for path in (*snapshot.nodes, *snapshot.folders)} if paths else set()
    for path in paths:
        if nfc(path) not in known and workspace.history(snapshot).removed_in(path) is None:
            hint = (
                " Git ignores it, or it is not added."
                if workspace.lies_on_disk(path)
                else did_you_mean(path, known)
            )
            raise UsageError(f"{quoted(path)} is not among the files to check.{hint}")
    return snapshot, narrowed(checker.check(snapshot, bases), paths)


def _fix(checker: Checker, arguments: Namespace) -> Result:
    """Return what is left to report. The account goes where it does not spoil JSON."""
    from memtend.edit.fix import plan_fixes
    from memtend.edit.lock import writing_lock
    from memtend.edit.writing import apply_plan
    from memtend.output.diff import render_diff

    account = sys.stderr if arguments.format in ("json", "sarif") else sys.stdout
    with writing_lock(checker.workspace):
        snapshot, result = _check(checker, arguments)
        plan = plan_fixes(checker.workspace.root, snapshot, result.findings)
        if arguments.dry_run:
            account.write(render_diff(plan))
            return result
        apply_plan(checker.workspace.root, plan)
        # An entry that was put back can make a stale copy of its older version.
        mends_a_log = any(each.rule == "append-only" and each.edits for each in result.findings)
        if mends_a_log and not arguments.staged:
            snapshot, mended = _check(checker, arguments)
            stale = (each for each in mended.findings if each.cause.startswith("stale "))
            apply_plan(checker.workspace.root, plan_fixes(checker.workspace.root, snapshot, stale))
    paths = [change.path for change in plan]
    if paths:
        stage = "" if checker.workspace.git is None else " Stage them with `git add`."
        account.write(inert(f"Fixed {counted(len(paths), 'file')}: {listed(paths)}.{stage}") + "\n")
    if left := sorted({finding.path for finding in result.findings if finding.edits} - set(paths)):
        account.write(
            inert(f"Left {listed(left)} alone: the disk differs. Run it without `--staged`.") + "\n"
        )
    return _check(checker, arguments)[1] if plan else result
