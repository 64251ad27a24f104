"""Turns what comparing a log's versions has found into problems."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from memtend.checks.append_only import advice
from memtend.checks.append_only.losses import (
    Comparison,
    incomparable,
    unstaged_companions,
)
from memtend.checks.append_only.restoring import can_restore, home_of, is_cut_short, made_whole, restoration
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.finding import Skipped
from memtend.model.wording import listed
from memtend.parse.file_kinds import format_of
from memtend.repo.collections import lacks_entries
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.logs.pairing import Loss
from memtend.repo.logs.removal import removal
from memtend.repo.logs.stale import back_from_archives, stale_copies


def losses(check: Check, comparison: Comparison) -> Iterator[Problem]:
    fix = check.fix_command(comparison.earlier.snapshot)
    by_file: dict[Log, list[Loss]] = defaultdict(list)
    for loss in (each for each in comparison.losses if each.verdict.harm == "lost" or not check.may_reword):
        by_file[loss.old.log].append(loss)
    for old, lost in by_file.items():
        new = log_of(check.version, home_of(check.version, old))
        cut_short = [each for each in lost if is_cut_short(each, new, comparison.heirs)]
        gone = [each.old for each in lost if each.verdict.takes_text and each not in cut_short]
        gone = [each for each in gone if can_restore(each, new)]
        edits, restored = restoration(new, gone, comparison.heirs) if gone else (), set(gone)
        edits += tuple(splice for each in cut_short for splice in made_whole(each, check.previous))
        restored |= {each.old for each in cut_short}
        unstaged = unstaged_companions(check.version, old.path)
        for loss in lost:
            message, remedy = advice.for_loss(loss, fix if loss.old in restored else None)
            if unstaged and loss.verdict.takes_text:
                remedy = advice.with_unstaged(remedy, unstaged)
            shown = loss.nearest if loss.nearest and loss.nearest.log is new else loss.old
            line = min(shown.line, len(new.text.lines) - 1) or 1
            yield Problem(new.path, line, 1, message, remedy, loss.old.hash, new=True, edits=edits)


def uncompared(check: Check, rule: str, paths: list[str]) -> Iterator[Skipped]:
    unread = [
        path for path in paths if any(incomparable(check.version, each, path) for each in check.previous)
    ]
    if unread:
        yield Skipped(rule, f"{listed(unread, limit=3)}: one version cannot be read as UTF-8")
    logs = [path for path in paths if path not in unread and format_of(path) == "markdown"]
    versions = (check.version, *check.previous)
    if uncut := [
        path
        for path in logs
        if any(
            each.snapshot.is_file(path) and lacks_entries(each.config, path, each.document(path))
            for each in versions
        )
    ]:
        yield Skipped(rule, f"{listed(uncut, limit=3)}: no text has the shape that `entry` names")


def stale(check: Check, paths: list[str], is_merge: bool) -> Iterator[Problem]:
    version, bases = check.version, check.base_versions
    if (
        len(bases) == 1
        and version.snapshot.source != "commit"
        and bases[0].snapshot.tips == version.snapshot.tips
    ):
        found = back_from_archives(version, bases[0], paths)
    else:
        found = stale_copies(version, paths, after_any_merge=is_merge)
    had = cache(lambda base, path: {each.identity for each in log_of(base, path).entries})
    for copy, original in found:
        is_old = any(
            all(one.identity in had(base, one.log.path) for one in (copy, original)) for base in bases
        )
        message, remedy = advice.for_stale_copy(original)
        place = Problem(
            copy.log.path, copy.line, 1, message, remedy, f"stale {copy.hash}", severity="warning"
        )
        yield place._replace(cause=f"stale {copy.log.path}", new=not is_old, edits=(removal(copy),))


def come_back(check: Check, changed: set[str]) -> Iterator[Problem]:
    forgotten = check.version.shared(Forgotten)
    homes = set() if check.bases else forgotten.paths()
    for path in check.files if forgotten.records else ():
        if path in changed or check.config.live_path(path) in homes:
            for entry, record in forgotten.come_back(log_of(check.version, path)):
                message, remedy = advice.for_come_back(record)
                yield Problem(path, entry.line, 1, message, remedy, record.hash, edits=(removal(entry),))
