"""An entry of a log that was lost or reworded; a forgotten one come back; a change to a read-only file.

An agent that means to append can overwrite instead, and a merge can drop one side. Nobody rereads a log, so
nobody notices.

An entry may be extended, struck through with a reason, given a new status, repaired if it was invalid, moved
to its archive, or have a credential replaced by `[redacted]`. In a merge, what either side added must
survive. `memtend check --fix` puts lost entries back, and removes the stale copies that a union merge
or an overwrite revived, which are warnings. `memtend forget` removes an entry on purpose. A change that
loosens the config is still held to the terms from before it. Text between the entries may be edited, and to
take it out is a warning.

A file of a `read_only` collection may not be changed, added or deleted, except by the owner: `allow` takes
the finding's fingerprint, which covers that one change.

Bad, where the entry was `- Deploys run on Fridays`:

    - Deploys run daily

Good:

    - ~~Deploys run on Fridays~~ (changed 2026-06-01: now daily)
"""

from collections.abc import Iterator
from typing import TypeGuard

from memtend.checks._loosened_logs import Loosened, loosened_logs, under_own_configs
from memtend.config.settings import FORGOTTEN_PATH
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import SEVERITIES, Finding, Skipped, Unset, milder
from memtend.parse.text import digest
from memtend.repo.collections import append_only_files
from memtend.repo.roles import EVERY_ROLE
from memtend.repo.version import Version

_AS_BEFORE = "The config from before this change still applies to it."


def find(check: Check) -> Iterator[Problem | Skipped]:
    return _in_base(check) if check.is_base else _since_the_bases(check)


def _since_the_bases(check: Check) -> Iterator[Problem | Skipped]:
    earlier = under_own_configs(check)
    configured = {each.config.severities.get(RULE.id, RULE.severity) for each in (check.version, *earlier)}
    strictest = next((each for each in SEVERITIES if each in configured), None)
    if strictest is None:
        yield Skipped(RULE.id, "it is off in the config")
        return
    found = list(_under_one_config(check))
    for loosened in loosened_logs(check.version, earlier):
        found = [each for each in found if not isinstance(each, Unset)]
        found += _as_before(check, loosened, found)
    for each in found:
        if isinstance(each, Skipped):
            yield each
        elif not _stays_vendored(check.version, earlier, each.path):
            yield each._replace(severity=milder(each.severity, strictest))


def _as_before(check: Check, loosened: Loosened, found: list[Problem | Skipped]) -> list[Problem | Skipped]:
    """A file is reported under one config only, or `--fix` would put its entries back twice."""
    open_paths = loosened.paths - {each.path for each in found if _is_an_error(each)}
    return [
        each._replace(remedy=f"{each.remedy} {_AS_BEFORE}") if isinstance(each, Problem) else each
        for each in _under_one_config(check._replace(version=loosened.version))
        if isinstance(each, Skipped) or (each.path in open_paths and _is_an_error(each))
    ]


def _is_an_error(outcome: Problem | Skipped) -> TypeGuard[Problem]:
    return isinstance(outcome, Problem) and outcome.severity == "error" and bool(outcome.new)


def _stays_vendored(version: Version, earlier: list[Version], path: str) -> bool:
    return version.role(path) == "vendored" and all(
        each.role(version.former_paths(each).get(path, path)) == "vendored" for each in earlier
    )


def _under_one_config(check: Check) -> Iterator[Problem | Skipped]:
    version, config, previous = check.version, check.config, check.previous
    changed = {path for earlier in previous for path in version.changed_since(earlier)}
    logs = [path for path in append_only_files(version) if check.only is None or path in check.only]
    changed_logs = sorted(filter(config.is_append_only, changed))
    lack = _lack(
        check, has_logs=bool(logs or changed_logs or any(each.read_only for each in config.collections))
    )
    if any(map(config.is_read_only, changed)):
        from memtend.checks.append_only.read_only import changes_to_read_only

        yield from changes_to_read_only(check)
    if lack:
        yield lack
    is_merge = len(previous) > 1
    to_search = [path for path in logs if path in changed] if check.bases else logs
    if not (changed_logs or to_search or is_merge or FORGOTTEN_PATH in version.snapshot.nodes):
        return

    # Most changes touch no log, and the code that compares them takes a while to load.
    from memtend.checks.append_only import fused, losses, problems, prose

    yield from problems.come_back(check, changed)
    if not lack:
        comparisons = list(losses.compare_with_bases(check))
        for comparison in comparisons:
            yield from problems.losses(check, comparison)
        yield from fused.fused_sections(check, comparisons) if is_merge else ()
        yield from prose.lost_prose(check, changed_logs)
        yield from problems.uncompared(check, RULE.id, changed_logs)
    yield from problems.stale(check, to_search, is_merge)
    if version.history.lacks_versions:
        yield Skipped(
            RULE.id, "this clone lacks older contents, so a line that a merge revived can go unseen"
        )


def unseen_overwrite(version: Version, ref: str) -> Iterator[Finding]:
    """A forced push replaces commits that this clone never had, so nothing can be compared with them."""
    severity = version.config.severities.get(RULE.id, RULE.severity)
    if severity != "off" and (logs := append_only_files(version)):
        message = f"the remote's `{ref}` has commits that this clone lacks, and they may hold entries"
        remedy = "Run `git pull`, or `git fetch` if you mean to replace them. Then push again."
        yield Finding(RULE.id, severity, logs[0], 1, 1, message, remedy, digest(message), new=True)


def _in_base(check: Check) -> Iterator[Problem]:
    from memtend.checks.append_only.problems import come_back

    return come_back(check, set())


def _lack(check: Check, *, has_logs: bool) -> Skipped | None:
    if check.version.workspace.git is None:
        return Skipped(RULE.id, "a plain folder has no earlier version to compare with")
    if not has_logs:
        return Unset(RULE.id, "no file is in an append-only collection")
    if not check.bases and check.version.snapshot.source == "commit":
        return Skipped(RULE.id, "a commit is compared only with a base")
    return None


RULE = Rule(
    "append-only",
    "error",
    __doc__,
    find,
    judges="history",
    watches_the_config=True,
    roles=EVERY_ROLE,
)
