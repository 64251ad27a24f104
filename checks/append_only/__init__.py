"""An entry of a log that was lost or reworded; a forgotten one come back; a change to a read-only file.

An agent that means to append can overwrite instead, and a merge can drop one side. Nobody rereads a log, so
nobody notices.

An entry may be extended, struck through with a reason, given a new status, repaired if it was invalid, moved
to its archive, or have a credential replaced by `[redacted]`. In a merge, what either side added must
survive. `memtend check --fix` puts lost entries back, and removes the stale copies that a union merge
revived, which are warnings. `memtend forget` removes an entry on purpose.

A file of a `read_only` collection may not be changed, added or deleted, except by the owner: `allow` takes
the finding's fingerprint, which covers that one change.

Bad, where the entry was `- Deploys run on Fridays`:

    - Deploys run daily

Good:

    - ~~Deploys run on Fridays~~ (changed 2026-06-01: now daily)
"""

from collections.abc import Iterator

from memtend.config.settings import FORGOTTEN_PATH
from memtend.engine.rule import Problem, Rule
from memtend.memory.collections import append_only_files
from memtend.memory.version import Context
from memtend.model.finding import Skipped, Unset


def find(context: Context) -> Iterator[Problem | Skipped]:
    changed = {path for earlier in context.previous for path in context.changed_since(earlier)}
    logs = append_only_files(context)
    changed_logs = sorted(filter(context.config.is_append_only, changed))
    lack = _lack(
        context,
        has_logs=bool(logs or changed_logs or any(each.read_only for each in context.config.collections)),
    )
    if not context.is_base and context.previous and any(map(context.config.is_read_only, changed)):
        from memtend.checks.append_only.read_only import changes_to_read_only

        yield from changes_to_read_only(context)
    if lack and not context.is_base:
        yield lack
    is_merge = len(context.previous) > 1
    to_search = [path for path in logs if path in changed and is_merge] if context.bases else logs
    if not (changed_logs or to_search or is_merge or FORGOTTEN_PATH in context.snapshot.nodes):
        return

    # Most changes touch no log, and the code that compares them takes a while to load.
    from memtend.checks.append_only import losses, problems

    yield from problems.come_back(context, changed)
    if context.is_base:
        return
    if not lack:
        for comparison in losses.compare_with_bases(context):
            yield from problems.losses(context, comparison)
        yield from problems.uncompared(context, RULE.id, changed_logs)
    yield from problems.stale(context, to_search, is_merge)
    if context.history.lacks_versions:
        yield Skipped(
            RULE.id, "this clone lacks older contents, so a line that a merge revived can go unseen"
        )


def _lack(context: Context, *, has_logs: bool) -> Skipped | None:
    if context.workspace.git is None:
        return Skipped(RULE.id, "a plain folder has no earlier version to compare with")
    if not has_logs:
        return Unset(RULE.id, "no file is in an append-only collection")
    if not context.bases and context.snapshot.source == "commit":
        return Skipped(RULE.id, "a commit is compared only with a base")
    return None


RULE = Rule("append-only", "error", __doc__, find)
