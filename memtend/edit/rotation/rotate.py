"""`rotate`: picks the logs, rotates each, and tells what moved."""

from collections.abc import Iterator
from datetime import date

from memtend.edit.lock import writable_cache_folder
from memtend.edit.rotation.journal import carry_out, finish_interrupted
from memtend.edit.rotation.plan import Rotation, plan_rotation
from memtend.edit.transaction import transaction
from memtend.engine.checker import Checker
from memtend.model.errors import MemtendError, UsageError
from memtend.model.plan import FileChange, Outcome
from memtend.model.wording import counted, listed
from memtend.parse.file_kinds import format_of, is_archived
from memtend.repo.log import log_of
from memtend.repo.version import Version


def rotate(checker: Checker, collection: str | None, before: date | None, *, dry_run: bool) -> Outcome:
    """Rotate one log after the other. Each plan is proved and journalled, in place of being judged."""
    workspace = checker.workspace
    journal_folder = workspace.worktree_folder if writable_cache_folder(workspace) else None
    changes: list[FileChange] = []
    account = []
    with transaction(checker, dry_run=dry_run) as change:
        if not dry_run and finish_interrupted(workspace.root, journal_folder):
            account.append("Finished a rotation that was interrupted.")
        version = change.start_over(look_again=True).before
        paths = _live_logs(version, collection)
        unbudgeted = [] if before else [path for path in paths if not version.config.limits_of(path)]
        for path in (path for path in paths if path not in unbudgeted):
            try:
                rotation = plan_rotation(change.draft, path, before)
                if not dry_run:
                    carry_out(workspace.root, rotation.plan, journal_folder)
            except MemtendError as error:
                # The logs before this one are rotated all the same.
                raise type(error)("\n".join([*account, str(error)])) from None
            changes += rotation.plan
            account += _describe(rotation, "would move" if dry_run else "moved")
            change.start_over(look_again=True)
        if not dry_run:
            # The block names the files that its pinned facts are in.
            change.sync_core_memory(also_from=filter(is_archived, change.draft.before.files))
            changes += change.write()
            account += change.core_memory_notice()
    if unbudgeted:
        account.append(
            f"Left {listed(unbudgeted, limit=5)} alone: with no budget to go by, give `--before DATE`."
        )
    elif not paths:
        account.append("Nothing to rotate: no file is in a collection of rows, sections or items.")
    return Outcome(tuple(changes), account, left_alone=unbudgeted)


def _live_logs(version: Version, name: str | None) -> list[str]:
    """Return the files that can be rotated, of one collection or of all."""
    config = version.config
    wanted = {config.collection_named(name)} if name else set(config.all_collections)
    held = [path for path in version.files if wanted.intersection(config.collections_of(path))]
    cut = (path for path in held if format_of(path) != "other" and log_of(version, path).shape != "file")
    logs = [path for path in cut if not (is_archived(path) or config.is_read_only(path))]
    if name and held and not logs:
        raise UsageError(
            f"`{name}` has no file to rotate. That takes rows, sections or items, not read-only."
        )
    return logs


def _describe(rotation: Rotation, verb: str) -> Iterator[str]:
    path = rotation.tallies[0].path
    if rotation.moved:
        yield f"{path}: {verb} {counted(rotation.moved, 'entry', 'entries')}."
    else:
        yield f"{path}: nothing to move."
    for name, (had, has), (was, now) in rotation.tallies:
        yield f"  {name}: {had:,} -> {has:,} entries, {was.tokens:,} -> {now.tokens:,} tokens"
    if rotation.already_archived:
        yield f"  {rotation.already_archived:,} of them were in the archive already."
    if rotation.held:
        yield f"  These stay: {', '.join(f'{count:,} {reason}' for reason, count in rotation.held.items())}."
    if not rotation.is_small_enough and not rotation.tallies[0].entries[0]:
        yield "  None of its text is an entry. Set the collection's `entry` to `section`, `item` or `row`."
    elif not rotation.is_small_enough:
        yield "  It is still above half its budget. Close or date the entries that stay, and rotate again."
    if rotation.held["undated"] and not rotation.moved:
        yield "  If they keep their date under another name, add that to `aliases` in the config."
    if rotation.moved:
        yield "  Verified: every entry is still there, and every link still leads where it did."
    logs = {tally.path for tally in rotation.tallies}
    if notes := [change.path for change in rotation.plan if change.path not in logs]:
        yield f"  Links are repointed in {listed(notes)}."
