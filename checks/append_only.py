"""A log's entry that was lost or reworded, a forgotten one that came back, or a change to a read-only file.

An agent that means to append can overwrite instead, and a merge can drop one side. Nobody rereads a log.

An entry may be extended, struck through with a reason, given a new status, repaired if it was invalid,
reformatted, moved within its collection or redacted with `[redacted]`. A word inserted inside a clause counts
as rewording. It is a warning when a merge revives an archived entry or an older status, and when text between
the entries goes. A change is also held to its base's config, so to stop guarding a log, commit and push that
setting by itself first.

Remedy: `memtend check --fix` puts lost entries back, keeps both sides of a conflict and removes stale copies.
`memtend forget` removes an entry on purpose. To change a `read_only` file, the owner lists the finding's
fingerprint under `allow`, which covers that one change.

Bad, where the entry was `- Deploys run on Fridays`:

    - Deploys run daily

Good:

    - ~~Deploys run on Fridays~~ (changed 2026-06-01: now daily)
"""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeGuard

from memtend.config.settings import FORGOTTEN_PATH
from memtend.engine.check import Check
from memtend.engine.former_terms import released_files, under_own_configs
from memtend.engine.rule import Problem, Rule
from memtend.git.snapshot import Snapshot
from memtend.model.errors import UsageError
from memtend.model.finding import SEVERITIES, Skipped, Unset, milder
from memtend.model.wording import excerpt as excerpt_of_text
from memtend.model.wording import listed, quoted
from memtend.parse.file_kinds import format_of
from memtend.parse.text import digest, shared_start
from memtend.repo.collections import append_only_files, lacks_entries
from memtend.repo.edits import is_comparable, path_now
from memtend.repo.log import Log, excerpt, log_of
from memtend.repo.logs.comparing import Comparison, compare_logs, lost_between_entries
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.logs.pairing import Harmed
from memtend.repo.logs.removal import removal
from memtend.repo.logs.stale import back_from_archives, stale_copies
from memtend.repo.restoring import can_restore, entries_restored
from memtend.repo.roles import EVERY_ROLE
from memtend.repo.version import Version

_AS_BEFORE = "The config from before this change still applies to it."
_SHOWN_CHARACTERS = 300


def find(check: Check) -> Iterator[Problem | Skipped]:
    if check.is_base:
        yield from _come_back(check, set())
        return
    version, earlier = check.version, under_own_configs(check)
    configured = {side.config.severities.get(RULE.id, RULE.severity) for side in (version, *earlier)}
    strictest = next((severity for severity in SEVERITIES if severity in configured), None)
    if strictest is None:
        yield Skipped(RULE.id, "it is off in the config")
        return
    for outcome in _under_every_config(check):
        if isinstance(outcome, Skipped):
            yield outcome
        elif not _stays_vendored(version, earlier, outcome.path):
            yield outcome._replace(severity=milder(outcome.severity, strictest))


def _under_every_config(check: Check) -> list[Problem | Skipped]:
    found = list(_under_one_config(check))
    for released in released_files(check):
        # A file is reported under one config only, or `--fix` would put its entries back twice.
        paths = released.paths - {outcome.path for outcome in found if _is_a_new_error(outcome)}
        found = [outcome for outcome in found if not isinstance(outcome, Unset)]
        for outcome in _under_one_config(check._replace(version=released.version)):
            if isinstance(outcome, Skipped):
                found.append(outcome)
            elif outcome.path in paths and _is_a_new_error(outcome):
                found.append(outcome._replace(remedy=f"{outcome.remedy} {_AS_BEFORE}"))
    return found


def _is_a_new_error(outcome: Problem | Skipped) -> TypeGuard[Problem]:
    return isinstance(outcome, Problem) and outcome.severity == "error" and bool(outcome.new)


def _stays_vendored(version: Version, earlier: Sequence[Version], path: str) -> bool:
    return version.role(path) == "vendored" and all(
        base.role(version.former_paths(base).get(path, path)) == "vendored" for base in earlier
    )


def _under_one_config(check: Check) -> Iterator[Problem | Skipped]:
    version, config, previous = check.version, check.config, check.previous
    changed = {path for earlier in previous for path in version.changed_since(earlier)}
    logs = list(filter(check.covers, append_only_files(version)))
    changed_logs = sorted(filter(config.is_append_only, changed))
    yield from _changes_to_read_only(check)
    if FORGOTTEN_PATH in version.snapshot.nodes:
        yield from _come_back(check, changed)

    if version.workspace.git is None:
        yield Skipped(RULE.id, "a plain folder has no earlier version to compare with")
    elif not (logs or changed_logs or any(collection.read_only for collection in config.collections)):
        yield Unset(RULE.id, "no file is in an append-only collection")
    elif check.is_a_commit_without_a_base:
        yield Skipped(RULE.id, "a commit is compared only with a base")
    elif changed_logs or len(previous) > 1:
        for comparison in compare_logs(version, previous):
            yield from _harmed_entries(check, comparison)
        yield from _lost_prose(check, changed_logs)
        yield from _not_compared(check, changed_logs)

    if searched := [path for path in logs if path in changed or not check.bases]:
        yield from _stale_copies(check, searched)
    if version.history.lacks_versions:
        yield Skipped(
            RULE.id, "this clone lacks older contents, so a line that a merge revived can go unseen"
        )


def _harmed_entries(check: Check, comparison: Comparison) -> Iterator[Problem]:
    by_file: dict[Log, list[Harmed]] = defaultdict(list)
    for harm in comparison.harmed:
        if harm.verdict.harm == "lost" or not check.may_reword:
            by_file[harm.old.log].append(harm)
    for old, harmed in by_file.items():
        yield from _harmed_in(check, comparison, old, harmed)


def _harmed_in(check: Check, comparison: Comparison, old: Log, harmed: list[Harmed]) -> Iterator[Problem]:
    version, successors = check.version, comparison.successors
    home = path_now(version, old.version, old.path)
    new = log_of(version, home if check.config.is_append_only(home) else old.path)
    gone = [harm.old for harm in harmed if harm.verdict.takes_text and can_restore(harm.old, new)]
    splices = entries_restored(new, gone, successors) if gone else ()
    restored, unstaged = set(gone), _unstaged_companions(version, old.path)
    fix = check.fix_command(comparison.earlier.snapshot)
    for harm in harmed:
        message, remedy = _advice(harm, fix if harm.old in restored else None)
        if unstaged and harm.verdict.takes_text:
            stage = f"git add -- {shlex.join(unstaged)}"
            remedy = f"If `rotate` or `forget` took it out, run `{stage}`. Otherwise: {remedy}"
        shown = harm.nearest if harm.nearest and harm.nearest.log is new else harm.old
        yield Problem(
            new.path, _line_in(new, shown.line), 1, message, remedy, harm.old.hash, new=True, edits=splices
        )


def _advice(harm: Harmed, fix: str | None) -> tuple[str, str]:
    """Return the message and the remedy. `fix` is the command that puts the entry back, if there is one."""
    entry, detail = excerpt(harm.old), harm.verdict.detail
    put_back = f"Run `{fix}` to put it back." if fix else "Put it back as it was."
    match harm.verdict.harm:
        case "lost":
            remedy = f"{put_back} To remove it on purpose, then use `memtend forget`."
            return f"an entry was lost: {entry}", remedy
        case "reworded":
            what = f", and lost {quoted(' '.join(detail.split()), _SHOWN_CHARACTERS)}" if detail else ""
            remedy = f"{put_back} To correct an entry, add a new one, or strike it through and give a reason."
            return f"an entry was reworded{what}. It was {entry}", remedy
        case "unexplained":
            remedy = "Add the reason after it, such as `(changed YYYY-MM-DD: why)`."
            return f"an entry was struck through without a reason: {entry}", remedy
        case "unstruck":
            remedy = "Strike it through again. If it holds after all, add a new entry."
            return f"a retraction was undone: {entry}", remedy
        case "undated":
            return f"an entry lost its date, {detail}: {entry}", "Put it under its dated heading again."
        case "no status":
            remedy = "Give it that status, or a new one."
            return f"an entry lost its status, {quoted(detail)}: {entry}", remedy


def _unstaged_companions(version: Version, path: str) -> list[str]:
    """Return a log's archives and the record of what was forgotten, where they differ from the index."""
    if version.snapshot.source != "index":
        return []
    unstaged = version.shared(_on_disk).nodes.items() - version.snapshot.nodes.items()
    homes = (path, FORGOTTEN_PATH)
    return sorted(
        other for other, _ in unstaged if other != path and version.config.live_path(other) in homes
    )


def _on_disk(version: Version) -> Snapshot:
    return version.workspace.worktree()


def _line_in(log: Log, line: int) -> int:
    return min(line, len(log.text.lines) - 1) or 1


def _lost_prose(check: Check, paths: Sequence[str]) -> Iterator[Problem]:
    for path, facts in lost_between_entries(check.version, check.previous, paths).items():
        texts, line = [fact.text for fact in facts], _line_in(log_of(check.version, path), facts[0].line)
        message = f"text between the entries is gone: {excerpt_of_text(' '.join(texts))}"
        remedy = "If it still holds, put it back, or add it as an entry."
        yield Problem(path, line, 1, message, remedy, f"prose {digest(*texts)}", severity="warning", new=True)


def _not_compared(check: Check, paths: Sequence[str]) -> Iterator[Skipped]:
    unread, uncut = [], []
    for path in paths:
        holders = (side for side in (check.version, *check.previous) if side.snapshot.is_file(path))
        if not all(is_comparable(check.version, earlier, path) for earlier in check.previous):
            unread.append(path)
        elif format_of(path) == "markdown" and any(
            lacks_entries(side.config, path, side.document(path)) for side in holders
        ):
            uncut.append(path)
    if unread:
        yield Skipped(RULE.id, f"{listed(unread, limit=3)}: one version cannot be read as UTF-8")
    if uncut:
        yield Skipped(RULE.id, f"{listed(uncut, limit=3)}: no text has the shape that `entry` names")


def _stale_copies(check: Check, paths: Sequence[str]) -> Iterator[Problem]:
    version, bases = check.version, check.base_versions
    is_the_next_commit = version.snapshot.source != "commit" and len(bases) == 1
    if is_the_next_commit and bases[0].snapshot.tips == version.snapshot.tips:
        found = back_from_archives(version, bases[0], paths)
    else:
        found = stale_copies(version, paths, after_any_merge=len(check.previous) > 1)
    had = cache(lambda base, path: {entry.identity for entry in log_of(base, path).entries})
    for copy, original in found:
        where = quoted(f"{original.log.path}:{original.line}", _SHOWN_CHARACTERS)
        is_old = any(
            all(one.identity in had(base, one.log.path) for one in (copy, original)) for base in bases
        )
        yield Problem(
            copy.log.path,
            copy.line,
            1,
            f"this is a stale copy of the entry at {where}",
            "Run `memtend check --fix` to remove it.",
            f"stale {copy.hash}",
            severity="warning",
            cause=f"stale {copy.log.path}",
            new=not is_old,
            edits=(removal(copy),),
        )


def _come_back(check: Check, changed: set[str]) -> Iterator[Problem]:
    """Yield what was forgotten, and is in a changed file or, with no base, in the file that it left."""
    forgotten = check.version.shared(Forgotten)
    if not forgotten.records:
        return
    homes = set() if check.bases else forgotten.paths()
    remedy = f"Run `memtend check --fix` to remove it. To have it back, delete its row in `{FORGOTTEN_PATH}`."
    for path in check.included:
        if path in changed or (homes and check.config.live_path(path) in homes):
            for entry, record in forgotten.come_back(log_of(check.version, path)):
                message = f"this entry has come back, though it was forgotten on {record.date}"
                message += f": {quoted(record.reason)}"
                yield Problem(path, entry.line, 1, message, remedy, record.hash, edits=(removal(entry),))


def _changes_to_read_only(check: Check) -> Iterator[Problem]:
    version, previous = check.version, check.previous
    changed = version.changed_since(previous[0]) if previous else []
    for path in filter(check.config.is_read_only, changed):
        now, before = _content(version, path), _content(previous[0], path)
        # In a merge, what one side has already was judged there.
        if any(_content(side, path) == now for side in previous) or not _was_read_only(check, path):
            continue
        # It covers the new text, so the owner's leave for one change is no leave for the next.
        fingerprint = digest("read-only", path, str(now))
        base = previous[0].snapshot.tips[0][:12]
        undo = f"Run `git restore --source={base} --staged --worktree -- {shlex.quote(path)}`"
        deed = "deleted" if now is None else "added" if before is None else "changed"
        yield Problem(
            path,
            _first_difference(before or "", now or ""),
            1,
            f"this file is read-only, and was {deed} (fingerprint {fingerprint})",
            f"{'Delete it' if before is None else undo}, and propose the change to the owner.",
            new=True,
            fingerprint=fingerprint,
        )


def _was_read_only(check: Check, path: str) -> bool:
    """Tell whether a file was read-only before, since the change that makes it so may still write it."""
    try:
        return check.own_config(check.previous[0]).is_read_only(path)
    except UsageError:
        return True


def _content(version: Version, path: str) -> str | None:
    """Return a file's text, or the object id of what is not text."""
    snapshot = version.snapshot
    if path not in snapshot.nodes:
        return None
    is_text = snapshot.is_file(path) and version.scan(path).is_text
    return version.text(path).content.rstrip() if is_text else snapshot.nodes[path].object_id


def _first_difference(before: str, now: str) -> int:
    old, new = before.split("\n"), now.split("\n")
    return min(shared_start(old, new) + 1, len(new))


RULE = Rule(
    "append-only", "error", __doc__, find, judges="history", cannot_be_loosened=True, roles=EVERY_ROLE
)
