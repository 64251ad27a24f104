"""Facts that a change took out of a note, and that are nowhere else.

An agent writes where it meant to append, puts "the rest is unchanged" in place of the rest, or settles a
merge by taking one side. The note still looks sound, so nobody notices.

A fact that was moved, archived, reworded, condensed or struck through is not lost. Pruning is part of upkeep,
so a loss is a warning. It is an error where a merge drops what one side wrote, where a placeholder stands for
the facts, and where a signed fact leaves a note that the config names.

`memtend check --fix` puts the facts back. `memtend forget` is the way to mean it.

Bad, where the entry was `- The nightly export needs the VPN`:

    [... remaining sections unchanged ...]

Good:

    - ~~The nightly export needs the VPN~~ (retracted 2026-06-01: the VPN is gone)
"""

from collections.abc import Iterator
from os.path import commonprefix

from memtend.checks._loosened_logs import loosened_logs, under_own_configs
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.fact import Fact
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import listed
from memtend.parse.file_kinds import format_of
from memtend.repo.edits import edited_file
from memtend.repo.version import Version

_SHARE_KEPT_BY_A_SMALL_EDIT = 0.6
_LINES_IN_A_SMALL_EDIT = 5


def find(check: Check) -> Iterator[Problem | Skipped]:
    version = check.version
    if version.workspace.git is None or (version.snapshot.source == "commit" and not check.bases):
        yield Unset(RULE.id, "there is no earlier version to compare with")
        return
    suspects = {each: _suspects(check, each) for each in check.previous}
    for earlier, paths in suspects.items():
        if unread := [path for path in paths if not edited_file(version, earlier, path).is_readable]:
            yield Skipped(RULE.id, f"{listed(unread, limit=3)}: one version cannot be read")
    # A merge can drop facts that came after the base, and that no comparison with the base shows.
    if any(suspects.values()) or len(suspects) > 1 or spans_commits(check):
        # Most changes only add, and the code that compares facts takes a while to load.
        from memtend.checks.lost_memory.problems import problems

        # `append-only` still has the logs that this change takes out of its care.
        logs = {path for each in loosened_logs(version, under_own_configs(check)) for path in each.paths}
        yield from (each for each in problems(check, suspects) if each.path not in logs)


def lost_from(check: Check, path: str) -> list[Fact]:
    """Return every fact that a file has lost, also those that are not worth a warning."""
    from memtend.checks.lost_memory.problems import all_losses, merges_in

    suspects = {each: _suspects(check, each) for each in check.previous}
    found = all_losses(check, suspects, list(merges_in(check))) if suspects else ()
    own = (each for each in found if path in (each.comparison.old.path, each.comparison.new.path))
    return [part.fact for loss in own for part in loss.parts if part.fact]


def is_guarded(earlier: Version, path: str) -> bool:
    """`append-only` has the logs, and asks more of them."""
    config = earlier.config
    return (
        earlier.has_file(path)
        and format_of(path) in ("markdown", "jsonl")
        and earlier.role(path) == "memory"
        and not (config.is_append_only(path) or config.is_read_only(path) or config.is_temporary(path))
    )


def spans_commits(check: Check) -> bool:
    """Tell whether commits can lie between the base and the version."""
    snapshot = check.version.snapshot
    is_next_commit = snapshot.source != "commit" and all(
        each.tips[0] in snapshot.tips for each in check.bases
    )
    return len(check.bases) == 1 and not is_next_commit


def _suspects(check: Check, earlier: Version) -> list[str]:
    version, is_merge = check.version, len(check.previous) > 1
    changed = (each for each in version.changed_since(earlier) if check.only is None or each in check.only)
    files = ((path, edited_file(version, earlier, path)) for path in changed if is_guarded(earlier, path))
    return [
        path
        for path, file in files
        if file.taken_out
        and (is_merge or format_of(path) == "jsonl" or not _is_small_edit(file.taken_out, file.put_in))
    ]


def _is_small_edit(taken_out: set[str], put_in: set[str]) -> bool:
    """Tell whether each old line plainly lives on in a new one of its own."""
    if not len(taken_out) <= len(put_in) <= _LINES_IN_A_SMALL_EDIT or any("~~" in each for each in taken_out):
        return False
    heirs = {next((new for new in sorted(put_in) if _lives_on(old, new)), None) for old in taken_out}
    return None not in heirs and len(heirs) == len(taken_out)


def _lives_on(old: str, new: str) -> bool:
    # Unrelated facts can end in the same signature.
    was, now = (each.rpartition(" (")[0] or each for each in (old, new))
    kept = len(commonprefix([was, now])) + len(commonprefix([was[::-1], now[::-1]]))  # noqa: RUF071
    return old.lstrip("-+* ") in new or kept >= len(was) * _SHARE_KEPT_BY_A_SMALL_EDIT


RULE = Rule("lost-memory", "error", __doc__, find, judges="history", tells_at_once=True)
