"""`check --fix`: makes the edits that findings carry."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.merging.unfinished import settled_conflicts
from memtend.edit.saved_text import SavedText
from memtend.edit.transaction import Transaction, transaction
from memtend.edit.writing import read_file
from memtend.engine.checker import Checker
from memtend.engine.request import Request, is_within
from memtend.git.snapshot import Snapshot
from memtend.model.finding import Edit, Finding, Splice
from memtend.model.plan import FileChange, Outcome, Plan
from memtend.model.wording import counted, listed
from memtend.parse.text import decode
from memtend.repo.core_memory import block_holders
from memtend.repo.version import Version
from memtend.search.building import erase_from_caches


def fix(checker: Checker, request: Request, *, dry_run: bool) -> Outcome:
    """Mend the files in rounds. Each is written before the next, which judges what it has left."""
    with transaction(checker, dry_run=dry_run) as change:
        plan = () if request.staged else change.apply(_settle_conflicts(change.draft.before, request))
        snapshot, result = request.run(checker)
        plan += change.apply(_plan_edits(checker.workspace.root, snapshot, result.findings))
        if dry_run:
            return Outcome(plan, [], result)
        if not request.staged:
            _remove_stale_copies(change, request, result.findings)
            if plan and not checker.select:
                plan += _mend_core_memory(change, plan)
        if plan and change.draft.before.snapshot.is_file(FORGOTTEN_PATH):
            # What it has removed may be a forgotten fact that a merge had brought back.
            erase_from_caches(checker.worktree(), change.today)
    paths, account = list(dict.fromkeys(file.path for file in plan)), []
    if paths:
        stage = "" if checker.workspace.git is None else " Stage them with `git add`."
        account.append(f"Fixed {counted(len(paths), 'file')}: {listed(paths)}.{stage}")
    if left := sorted({finding.path for finding in result.findings if finding.edits} - set(paths)):
        account.append(f"Left {listed(left)} alone: the disk differs. Run it without `--staged`.")
    return Outcome(plan, account, request.run(checker)[1] if plan else result, left)


def _remove_stale_copies(change: Transaction, request: Request, fixed: Iterable[Finding]) -> None:
    """Remove the older versions of entries, where putting an entry back has made one a stale copy."""
    checker = change.checker
    restoring = {rule.id for rule in checker.rules if rule.judges == "history"}
    if any(finding.rule in restoring and finding.edits for finding in fixed):
        snapshot, result = request.run(checker)
        stale = (finding for finding in result.findings if finding.rule in restoring and finding.cause)
        change.apply(_plan_edits(checker.workspace.root, snapshot, stale))


def _mend_core_memory(change: Transaction, fixed: Plan) -> Plan:
    """Add the pins that were put back to the blocks, and keep a block that only a merged branch had."""
    version = change.start_over(look_again=True).before
    merged_holders = (path for tip in version.tips[1:] for path in block_holders(tip))
    change.sync_core_memory(filter(version.has_file, merged_holders), also_from=[file.path for file in fixed])
    return change.write()


def _settle_conflicts(version: Version, request: Request) -> Plan:
    if version.workspace.git is None:
        return ()
    wanted = list(map(version.workspace.relative, request.paths))
    return tuple(change for change in settled_conflicts(version) if is_within(change.path, wanted))


def _plan_edits(root: Path, snapshot: Snapshot, findings: Iterable[Finding]) -> Plan:
    """Plan the edits of findings about a snapshot, but in no file that differs on the disk."""
    by_path: dict[str, list[Edit | Splice]] = defaultdict(list)
    # The findings for the entries that one file lost all carry the same, possibly long, edits.
    distinct = {(finding.path, id(finding.edits)): finding for finding in findings if finding.edits}
    for finding in distinct.values():
        by_path[finding.path] += finding.edits
    changes = []
    for path, edits in by_path.items():
        content = read_file(root, path)
        checked = snapshot.read(path) if snapshot.is_file(path) else b""
        if decode(content or b"", "replace") == decode(checked, "replace"):
            changes.append(FileChange(path, content, SavedText.of(content or b"").edited(edits).encoded()))
    return tuple(change for change in changes if change.content != change.expected)
