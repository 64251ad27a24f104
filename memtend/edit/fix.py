"""`check --fix`: makes the edits that findings carry."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.saved_text import SavedText
from memtend.edit.transaction import transaction
from memtend.edit.writing import apply_plan, read_file
from memtend.engine.checker import Checker
from memtend.engine.request import Request, lies_in
from memtend.git.snapshot import Snapshot
from memtend.model.finding import Edit, Finding, Splice
from memtend.model.plan import FileChange, Outcome, Plan
from memtend.model.wording import counted, listed
from memtend.parse.conflicts import with_both_sides
from memtend.parse.text import decode
from memtend.repo.core_memory import block_holders
from memtend.repo.log import log_of
from memtend.repo.version import Version


def fix(checker: Checker, request: Request, *, dry_run: bool) -> Outcome:
    workspace, root = checker.workspace, checker.workspace.root
    with transaction(checker, checker.today, dry_run=dry_run) as change:
        settled = () if request.staged else _both_sides_kept(change.draft.before, request)
        if not dry_run:
            apply_plan(root, settled)
        snapshot, result = request.judged(checker)
        plan = plan_fixes(root, snapshot, result.findings)
        if dry_run:
            return Outcome((*settled, *plan), [], result)
        apply_plan(root, plan)
        # An entry that was put back can make a stale copy of its older version.
        restoring = {rule.id for rule in checker.rules if rule.judges == "history"}
        if not request.staged and any(each.rule in restoring and each.edits for each in result.findings):
            snapshot, mended = request.judged(checker)
            stale = (each for each in mended.findings if each.rule in restoring and each.cause)
            apply_plan(root, plan_fixes(root, snapshot, stale))
        plan = (*settled, *plan)
        # So can a pinned fact that was put back leave the core memories behind.
        if plan and not (request.staged or checker.select):
            version = change.start_over(look_again=True).before
            had = (path for each in version.tips[1:] for path in block_holders(each))
            change.sync_core_memory(filter(version.has_file, had), also_from=[each.path for each in plan])
            plan += change.write()
        if plan and change.draft.before.snapshot.is_file(FORGOTTEN_PATH):
            # What it has removed may be a forgotten fact that a merge had brought back.
            checker.reader.erase()
    paths, account = list(dict.fromkeys(each.path for each in plan)), []
    if paths:
        stage = "" if workspace.git is None else " Stage them with `git add`."
        account.append(f"Fixed {counted(len(paths), 'file')}: {listed(paths)}.{stage}")
    if left := sorted({finding.path for finding in result.findings if finding.edits} - set(paths)):
        account.append(f"Left {listed(left)} alone: the disk differs. Run it without `--staged`.")
    return Outcome(plan, account, request.judged(checker)[1] if plan else result, left)


def _both_sides_kept(version: Version, request: Request) -> Plan:
    """That settles a conflict in a log that is only added to. Copies and stale entries go afterwards."""
    workspace, changes = version.workspace, []
    unmerged = (
        workspace.git.records("diff-files", "-z", "--name-only", "--diff-filter=U") if workspace.git else []
    )
    wanted = [workspace.relative(each) for each in request.paths]
    for path in filter(version.has_file, dict.fromkeys(unmerged)):
        if (
            (version.config.is_append_only(path) or path == FORGOTTEN_PATH)
            and log_of(version, path).shape != "file"
            and lies_in(path, wanted)
        ):
            saved = SavedText.of(content := read_file(workspace.root, path) or b"")
            changes.append(
                FileChange(path, content, saved._replace(lines=with_both_sides(saved.lines)).encoded())
            )
    return tuple(each for each in changes if each.content != each.expected)


def plan_fixes(root: Path, snapshot: Snapshot, findings: Iterable[Finding]) -> Plan:
    """The findings are about a snapshot. A file whose text on the disk is another is left alone."""
    by_path: dict[str, list[Edit | Splice]] = defaultdict(list)
    # The findings for the entries that one file lost all carry the same, possibly long, edits.
    for finding in {(each.path, id(each.edits)): each for each in findings if each.edits}.values():
        by_path[finding.path] += finding.edits
    changes = []
    for path, edits in by_path.items():
        content = read_file(root, path)
        checked = snapshot.read(path) if snapshot.is_file(path) else b""
        if decode(content or b"", "replace") == decode(checked, "replace"):
            changes.append(FileChange(path, content, SavedText.of(content or b"").edited(edits).encoded()))
    return tuple(change for change in changes if change.content != change.expected)
