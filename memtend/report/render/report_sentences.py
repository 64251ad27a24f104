"""The sentences that every form of the report shares. Users' text in them stands in backticks."""

from collections import Counter
from collections.abc import Iterator

from memtend.facts.wording import setting_of, with_last_day
from memtend.model.fact import Fact
from memtend.model.report_parts import NEARLY_FULL, Checkup, Gauge, Report, Suppression, SyncState
from memtend.model.wording import counted, excerpt, listed, quoted
from memtend.parse.dates import WEEKDAYS
from memtend.report.render.language import Say

NOTHING_DUE = "No care is due."

_LONGEST_FORECAST_DAYS = 365
_DEEDS = ("Learnt", "Corrected", "Finished", "Left open")
_DEEDS_SHOWN = 10


def headline(report: Report) -> str:
    today, sync = f"Today is {report.day}, a {WEEKDAYS[report.day.weekday()]}.", report.sync
    if sync is None:
        return f"{today} This folder is not in git."
    return f"{today} {f'Branch {quoted(sync.branch)}' if sync.branch else 'HEAD is on no branch'}."


def unfinished_work(sync: SyncState) -> Iterator[str]:
    if sync.unsaved:
        yield f"Unsaved: {listed(sync.unsaved, limit=3)}. Commit and push when the work is done."
    if not sync.has_remote:
        yield "There is no remote, so this memory is on this machine only."
    elif sync.unpushed:
        push = "git push" if sync.has_upstream else "git push -u origin HEAD"
        start = "Run" if sync.branch else "Make a branch with `git switch -c NAME`, and run"
        yield f"Unpushed: {counted(sync.unpushed, 'commit')}. {start} `{push}`."
    if sync.behind:
        yield f"Behind the remote by {counted(sync.behind, 'commit')}. Run `git pull` before you write."


def sync_lines(report: Report) -> list[str]:
    if report.sync is None:
        return []
    sync, lines = report.sync, []
    if sync.missing_hooks:
        lines.append(
            f"These git hooks no longer run memtend: {listed(sync.missing_hooks)}. Run `memtend "
            "install-hooks`."
        )
    work = list(unfinished_work(sync))
    if sync.stashes:
        work.append("Git's stash holds changes that no commit has. Run `git stash list`.")
    return lines + (work or ["Everything is saved and pushed."])


def checkup_sections(checkup: Checkup) -> Iterator[tuple[str, list[str]]]:
    """Yield the title and the lines of each section that has something to say."""
    sections = {
        "Suppressions": list(map(silenced, checkup.suppressions)),
        f"Above {NEARLY_FULL:.0%} of a budget": [
            f"{quoted(each.name)}: {fullness(each)}. {pace(each)}".strip() for each in checkup.nearly_full
        ],
        "Feedback by month": [
            _tally(month, *counts) for month, counts in reversed(list(checkup.feedback.items()))
        ],
        "Entries by agent": by_agent(checkup),
    }
    return ((title, lines) for title, lines in sections.items() if lines)


def doings_sections(report: Report, say: Say) -> Iterator[tuple[str, list[str]]]:
    """Yield a title and the lines for each agent that has done something, or has something open."""
    since = say(f"Since {report.since}")
    if report.since and not report.doings:
        yield since, [say("Nobody has written anything.")]
    for agent, doings in report.doings.items():
        lines = []
        for deed, facts in zip(map(say, _DEEDS), doings, strict=True):
            lines += [
                f"{deed}: {_in_its_setting(each)} {quoted(each.place, 300)}" for each in facts[-_DEEDS_SHOWN:]
            ]
            lines += [f"{deed}: {say(f'{len(facts) - _DEEDS_SHOWN:,} more')}"] * (len(facts) > _DEEDS_SHOWN)
        yield f"{since}: {excerpt(agent) if agent else say('unsigned')}", lines


def error_counts(checkup: Checkup) -> str:
    errors = [each for each in checkup.errors if not each.is_leak]
    old = sum(not each.new for each in errors)
    return f"{len(errors):,} in all" + (f", {old:,} of them from before the last check-up." if old else ".")


def silenced(suppression: Suppression) -> str:
    path, line, rule, reason = suppression
    effect = f"silences {excerpt(rule)}" if rule else "matches nothing in today's files"
    return f"{quoted(f'{path}:{line}')} {effect}: {excerpt(reason)}"


def by_agent(checkup: Checkup) -> list[str]:
    counts = checkup.kinds_by_agent.items()
    return [_tally(excerpt(agent) if agent else "unsigned", kinds.total(), kinds) for agent, kinds in counts]


def fullness(gauge: Gauge) -> str:
    return f"{gauge.used:,} of {gauge.allowed:,} {gauge.unit}, {gauge.share:.0%}"


def pace(gauge: Gauge) -> str:
    if gauge.growth is None:
        return ""
    if not gauge.growth:
        return "Not growing."
    days = gauge.days_left or 0
    full = f", it is full in about {counted(days, 'day')}" if 0 < days <= _LONGEST_FORECAST_DAYS else ""
    return f"At {gauge.growth:+,} a month{full}." if full else f"{gauge.growth:+,} a month."


def breakdown(counts: Counter[str], limit: int = 8) -> str:
    parts = [f"{excerpt(name)} {number:,}" for name, number in counts.most_common(limit)]
    return ", ".join([*parts, *["…"] * (len(counts) > limit)])


def _tally(name: str, total: int, parts: Counter[str]) -> str:
    return f"{name}: {total:,}" + (f" ({breakdown(parts)})" if parts else "")


def _in_its_setting(fact: Fact) -> str:
    words = excerpt(with_last_day(fact), 160)
    return f"{words} ({excerpt(setting)})" if (setting := setting_of(fact)) else words
