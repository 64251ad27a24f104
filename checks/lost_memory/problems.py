"""Turns losses into problems: one for each file, which quotes what went."""

import shlex
from collections.abc import Iterator, Mapping

from memtend.checks.lost_memory import spans_commits
from memtend.checks.lost_memory.hunks import parts_of
from memtend.checks.lost_memory.losses import Loss, losses
from memtend.checks.lost_memory.merges import Merge, Revival, unstruck
from memtend.checks.lost_memory.restoring import restoration
from memtend.checks.lost_memory.upkeep import is_worth_telling
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.migrations import first_id
from memtend.model.finding import Splice
from memtend.model.wording import counted, excerpt
from memtend.parse.text import digest
from memtend.repo.version import Version

_QUOTED = 3
_MOST_MERGES = 20
_MOST_STEPS = 50


def problems(check: Check, suspects: Mapping[Version, list[str]]) -> Iterator[Problem]:
    merges = list(merges_in(check))
    yield from (_lost(check, each) for each in all_losses(check, suspects, merges) if is_worth_telling(each))
    revivals = (each for merge in merges for each in merge.revived(check.version))
    yield from (_revived(check, each) for each in {(each.log, each.live): each for each in revivals}.values())

    for earlier, paths in suspects.items() if not merges else ():
        for each in (each for path in paths for each in unstruck(check.version, earlier, path)):
            yield _revived(check, each, "this brings back a fact that was retracted")._replace(
                severity="warning"
            )


def all_losses(check: Check, suspects: Mapping[Version, list[str]], merges: list[Merge]) -> Iterator[Loss]:
    """A fact that is lost in several ways is given once, under the strongest."""
    version, (earlier, paths) = check.version, next(iter(suspects.items()))
    found = [each for merge in merges for each in merge.dropped(version)]
    if len(suspects) > 1:
        found += merges[0].lost_by_hand(paths)
    else:
        found += (each for each in losses(version, earlier, paths) if not _has_drifted(check, each))
    seen: set[str] = set()
    for loss in found:
        if (
            new := loss.keeping([each for each in loss.parts if each.fact and each.fact.id not in seen])
        ).gaps:
            seen.update(new.ids)
            yield new


def merges_in(check: Check) -> Iterator[Merge]:
    version = check.version
    if len(check.previous) > 1:
        yield Merge(version, check.previous)
    elif spans_commits(check):
        for commit in version.history.commits_since(check.bases[0].tips[0], "--merges", f"-{_MOST_MERGES}"):
            yield Merge(version.at_commit(commit.id), list(map(version.at_commit, commit.parents)))


def _has_drifted(check: Check, loss: Loss) -> bool:
    """Commit after commit can reword a fact until nothing of it is left, and each has passed the gate."""
    if loss.evidence != "signed" or not spans_commits(check):
        return False
    version, path = check.version, loss.comparison.old.path
    commits = version.history.commits_since(check.bases[0].tips[0], f"-{_MOST_STEPS}", paths=[path])
    steps = [
        (version.at_commit(each.id), version.at_commit(each.parents[0])) for each in commits if each.parents
    ]
    steps += [(version, each) for each in version.tips if version.snapshot.source != "commit"]
    at_any_step = (each for now, then in steps if then.has_file(path) for each in losses(now, then, [path]))
    return 1 < len(steps) < _MOST_STEPS and not any(each.evidence != "gone" for each in at_any_step)


def _lost(check: Check, loss: Loss) -> Problem:
    new, parts = loss.comparison.new, loss.parts
    facts = counted(len(parts), "fact")
    deed = {
        "merge": f"the merge drops {facts} that one side wrote",
        "placeholder": f"a placeholder stands where {facts} stood",
        "signed": f"{facts} left this note, and a signed fact may not just vanish",
        "gone": f"{facts} left this note, and {'is' if len(parts) == 1 else 'are'} nowhere else",
    }[loss.evidence]
    quotes = ", ".join(excerpt(each.fact.text, 120) for each in parts[:_QUOTED] if each.fact)
    rest = f" and {len(parts) - _QUOTED:,} more" * (len(parts) > _QUOTED)
    fix = _fix_command(check)
    forget = f"memtend forget {shlex.quote(new.path)} --lost{fix.partition('--fix')[2]} --reason TEXT"
    remedy = f"Run `{fix}` to put back what was lost. If it was meant, run `{forget}`."
    line = next(iter(loss.placeholders), min(loss.gaps[0].hunk.new_above + 1, len(new.text.lines) - 1))
    return Problem(
        new.path,
        line or 1,
        1,
        f"{deed}: {quotes}{rest}",
        remedy,
        digest(*(first_id(each.fact, check.config.aliases) for each in parts if each.fact)),
        severity="warning" if loss.evidence == "gone" else "error",
        cause="" if new.exists else "deleted",
        new=True,
        edits=restoration(loss.comparison, loss.gaps, loss.placeholders),
    )


def _revived(
    check: Check, revival: Revival, deed: str = "the merge brings back a fact that one side retracted"
) -> Problem:
    log, live, struck, side = revival
    assert live.fact is not None
    is_struck_too = any(each.text == struck.text for each in parts_of(log))
    lines = side.redacted(side.text.offset(struck.line), side.text.offset(struck.last_line + 1))
    inserted = () if is_struck_too else tuple(lines.removesuffix("\n").split("\n"))
    message = f"{deed}: {excerpt(live.fact.text, 120)}"
    edit = Splice(live.line, live.last_line - live.line + 1, inserted)
    remedy = f"Run `{_fix_command(check)}` to retract it again."
    key = f"revived {first_id(live.fact, check.config.aliases)}"
    return Problem(log.path, live.line, 1, message, remedy, key, new=True, edits=(edit,))


def _fix_command(check: Check) -> str:
    return check.fix_command(check.previous[0].snapshot)
