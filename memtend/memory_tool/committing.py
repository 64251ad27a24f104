"""Changes to whole files that are judged, written and committed as one step, for a model with no shell."""

import os
from collections.abc import Mapping
from pathlib import Path

from memtend.edit.draft import Draft
from memtend.edit.forgotten_records import record_loss
from memtend.edit.transaction import Transaction
from memtend.git.git import Git
from memtend.model.errors import RefusedError
from memtend.model.finding import Finding
from memtend.model.plan import FileChange
from memtend.repo.core_memory import block_holders, wanted_lines
from memtend.repo.losses import lost_from
from memtend.repo.served import SCOPE_FILE


def commit_files(
    change: Transaction, contents: Mapping[str, bytes | None], agent: str, subject: str, *, is_meant: bool
) -> list[Finding]:
    """Judge, write and commit new contents of files, and return the warnings.

    `is_meant` says that facts may go, which is then recorded. No other file changes.
    """
    draft = change.start_over()
    for path, content in contents.items():
        is_checked = draft.before.config.includes(path) or path.endswith(f"/{SCOPE_FILE}")
        if draft.before.is_left_out_by_git(path) or not is_checked:
            raise RefusedError(f"`{path}` would be neither checked nor kept. Choose another name.")
        draft.put(path, content)
    if _changes_core_memory(draft):
        raise RefusedError(
            "that would change the core memories, which every agent reads. Leave pins as they are."
        )
    for path in contents if is_meant and draft.before.snapshot.tips else ():
        if facts := lost_from(draft.version, path):
            record_loss(draft, path, facts, f"{agent}: {subject}", change.today)
    warnings = change.judge()
    if draft.plan:
        _write_and_commit(change, agent, subject)
    return warnings


def _changes_core_memory(draft: Draft) -> bool:
    if not block_holders(draft.version):
        return False
    return wanted_lines(draft.before, draft.paths) != wanted_lines(draft.version, draft.paths)


def _write_and_commit(change: Transaction, agent: str, subject: str) -> None:
    """Carry the draft out and commit it, or take it back if git refuses."""
    root, before, plan = change.checker.workspace.root, change.draft.before, change.draft.plan
    paths = [file.path for file in plan]
    # Edits that someone left uncommitted get a commit of their own first, so that they are not lost.
    edited = before.snapshot.differences(before.tips[0].snapshot) if before.tips else before.snapshot.nodes
    if unsaved := [path for path in paths if path in edited]:
        _commit(root, unsaved, agent, "Keep edits that were not committed")
    change.apply(plan)
    try:
        _commit(root, paths, agent, subject)
    except RefusedError:
        change.apply(tuple(FileChange(path, content, expected) for path, expected, content in plan))
        raise


def _commit(root: Path, paths: list[str], agent: str, subject: str) -> None:
    """Commit these files alone as an agent, through the clone's own hooks."""
    identity = {"NAME": agent, "EMAIL": "agent@memtend.invalid"}
    signed = {
        f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()
    }
    git, literal = Git(root, {**os.environ, **signed}), [f":(literal){path}" for path in paths]
    attempt = git.attempt("add", "--all", "--", *literal)
    if attempt.passed:
        attempt = git.attempt(
            "commit", "--quiet", "--allow-empty", "--only", f"--message={subject}", "--", *literal
        )
    if not attempt.passed:
        git.attempt("reset", "--quiet", "--", *literal)
        raise RefusedError(f"git refused the commit, so nothing was changed: {attempt.output.strip()[-600:]}")
