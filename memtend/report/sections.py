"""The report's one list of sections, from which text, Markdown, JSON, the Issue and the page are made."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from memtend.facts.wording import setting_of, with_last_day
from memtend.model.catalogue import CATALOGUE
from memtend.model.fact import Fact
from memtend.model.finding import Finding
from memtend.model.message import Message, labelled, listing, sentences, unit_name
from memtend.model.report_parts import NEARLY_FULL, AgentActivity, Checkup, Gauge, Report, SyncState
from memtend.model.wording import excerpt, quoted
from memtend.report.render.as_json import finding_fields

_FACTS_SHOWN = 10
_LONGEST_FORECAST_DAYS = 365
_NOT_IN_GIT = SyncState(None, (), 0, 0, has_remote=False)


class Section(NamedTuple):
    id: str
    title: str
    lines: Sequence[str] = ()
    """Messages, in which users' text stands in backticks."""
    findings: Sequence[Finding] = ()
    fields: Mapping[str, Any] = MappingProxyType({})
    """What it adds to the JSON form."""
    is_folded: bool = False
    """It is shown closed, in the forms that can do that."""

    @property
    def is_empty(self) -> bool:
        return not (self.lines or self.findings)


def sections_of(report: Report) -> list[Section]:
    """Return the sections in their order. One that is empty still has its JSON fields."""
    sections = [_today(report), _leaks(report), _sync(report.sync), _due(report)]
    if report.checkup:
        sections += [part(report.checkup) for part in (_errors, _suppressions, _budgets, _feedback, _entries)]
    if report.since:
        sections += _activity(report)
    return [*sections, _skipped(report)]


def meaning_of(finding: Finding) -> tuple[Message, Message]:
    """Say what a finding means to an owner who runs no commands, and what they can do about it."""
    names = (f"{finding.rule}.{finding.severity}", finding.rule, "other")
    name = next(name for name in names if f"meaning.{name}" in CATALOGUE)
    return Message(f"meaning.{name}"), Message(f"advice.{name}")


def unfinished_work(sync: SyncState) -> Iterator[Message]:
    """Say what is not committed, pushed or pulled, each with its command."""
    if sync.unsaved:
        yield Message("sync.unsaved", files=listing(sync.unsaved, 3))
    if not sync.has_remote:
        yield Message("sync.no-remote")
    elif sync.unpushed:
        yield Message("sync.unpushed", count=sync.unpushed)
    if sync.behind:
        yield Message("sync.behind", count=sync.behind)


def fullness(gauge: Gauge) -> Message:
    unit, share = unit_name(gauge.unit), f"{gauge.share:.0%}"
    return Message("budgets.fullness", used=gauge.used, allowed=gauge.allowed, unit=unit, share=share)


def pace(gauge: Gauge) -> str:
    """Say how fast something grows, or nothing if that is not known."""
    if gauge.growth is None:
        return ""
    if gauge.growth == 0:
        return Message("budgets.steady")
    if gauge.days_left and gauge.days_left <= _LONGEST_FORECAST_DAYS:
        return Message("budgets.forecast", growth=f"{gauge.growth:+,}", count=gauge.days_left)
    return Message("budgets.growth", growth=f"{gauge.growth:+,}")


def breakdown(counts: Counter[str], limit: int = 8) -> str:
    shown = ", ".join(f"{excerpt(name)} {number:,}" for name, number in counts.most_common(limit))
    return f"{shown}, …" if len(counts) > limit else shown


def _today(report: Report) -> Section:
    if report.sync is None:
        place = Message("today.no-git")
    elif report.sync.branch:
        place = Message("today.branch", branch=quoted(report.sync.branch))
    else:
        place = Message("today.no-branch")
    today = Message("today.date", day=report.day, weekday=Message(f"weekday.{report.day.weekday()}"))
    return Section("today", "", [sentences(today, place)], fields={"date": str(report.day)})


def _leaks(report: Report) -> Section:
    fields = {"leaks": list(map(finding_fields, report.leaks))}
    return Section("leaks", Message("leaks.title"), findings=report.leaks, fields=fields)


def _sync(sync: SyncState | None) -> Section:
    names = ("branch", "unsaved", "unpushed", "behind", "has_remote", "missing_hooks", "not_on")
    fields = {name: getattr(sync or _NOT_IN_GIT, name) for name in names}
    return Section("sync", Message("sync.title"), list(_sync_lines(sync)) if sync else (), fields=fields)


def _sync_lines(sync: SyncState) -> Iterator[Message]:
    if sync.missing_hooks:
        yield Message("sync.missing-hooks", hooks=listing(sync.missing_hooks, 3))
    unfinished = list(unfinished_work(sync))
    if sync.not_on and not sync.unpushed:
        unfinished.append(Message("sync.aside", branch=quoted(sync.not_on)))
    if sync.stashes:
        unfinished.append(Message("sync.stash"))
    yield from unfinished or [Message("sync.saved")]


def _due(report: Report) -> Section:
    # Whether care is new decides only if it opens the Issue, so none of it is marked as old.
    findings = [finding._replace(new=True) for finding in report.due]
    fields = {"due": list(map(finding_fields, report.due))}
    return Section("due", Message("due.title"), [] if findings else [Message("due.none")], findings, fields)


def _errors(checkup: Checkup) -> Section:
    errors = [finding for finding in checkup.errors if not finding.is_leak]
    old = sum(finding.tolerated for finding in errors)
    count = Message("errors.count-with-old" if old else "errors.count", count=len(errors), old=old)
    fields = {"errors": list(map(finding_fields, checkup.errors))}
    return Section("errors", Message("errors.title"), [count] if errors else [], errors, fields)


def _suppressions(checkup: Checkup) -> Section:
    lines = [
        Message(
            "suppressions.used" if rule else "suppressions.unused",
            place=quoted(f"{path}:{line}"),
            rule=excerpt(rule),
            reason=excerpt(reason),
        )
        for path, line, rule, reason in checkup.suppressions
    ]
    fields = {"suppressions": [suppression._asdict() for suppression in checkup.suppressions]}
    return Section("suppressions", Message("suppressions.title"), lines, fields=fields, is_folded=True)


def _budgets(checkup: Checkup) -> Section:
    lines = [
        sentences(Message("budgets.line", name=quoted(gauge.name), fullness=fullness(gauge)), pace(gauge))
        for gauge in checkup.nearly_full
    ]
    fields = {"budgets": [{**gauge._asdict(), "days_left": gauge.days_left} for gauge in checkup.nearly_full]}
    return Section("budgets", Message("budgets.title", share=f"{NEARLY_FULL:.0%}"), lines, fields=fields)


def _feedback(checkup: Checkup) -> Section:
    lines = [_tally(month, *counts) for month, counts in checkup.feedback.items()]
    fields = {"feedback": {month: counts._asdict() for month, counts in checkup.feedback.items()}}
    return Section("feedback", Message("feedback.title"), lines[::-1], fields=fields)


def _entries(checkup: Checkup) -> Section:
    by_agent = checkup.kinds_by_agent
    lines = [
        _tally(excerpt(agent) if agent else Message("entries.unsigned"), kinds.total(), kinds)
        for agent, kinds in by_agent.items()
    ]
    return Section("entries", Message("entries.title"), lines, fields={"entries": by_agent})


def _tally(name: str, total: int, parts: Counter[str]) -> Message:
    return labelled(name, f"{total:,} ({breakdown(parts)})" if parts else f"{total:,}")


def _activity(report: Report) -> Iterator[Section]:
    """Yield a section that has the JSON fields, and then one for each agent."""
    title = Message("activity.title", day=report.since)
    agents = {
        agent: {kind: list(map(_fact_fields, facts)) for kind, facts in activity._asdict().items()}
        for agent, activity in report.doings.items()
    }
    lines = [] if agents else [Message("activity.none")]
    yield Section("activity", title, lines, fields={"since": str(report.since), "agents": agents})
    for agent, activity in report.doings.items():
        name = excerpt(agent) if agent else Message("unsigned")
        yield Section("activity", labelled(title, name), list(_activity_lines(activity)))


def _activity_lines(activity: AgentActivity) -> Iterator[Message]:
    for kind, facts in activity._asdict().items():
        label = Message(f"activity.{kind}")
        for fact in facts[-_FACTS_SHOWN:]:
            setting = f" ({excerpt(setting_of(fact))})" if setting_of(fact) else ""
            yield labelled(label, f"{excerpt(with_last_day(fact), 160)}{setting} {quoted(fact.place, 300)}")
        if len(facts) > _FACTS_SHOWN:
            yield labelled(label, Message("more", count=len(facts) - _FACTS_SHOWN))


def _fact_fields(fact: Fact) -> dict[str, Any]:
    names = ("id", "place", "path", "line", "text", "headings", "context")
    return {name: getattr(fact, name) for name in names} | {"date": fact.date and str(fact.date)}


def _skipped(report: Report) -> Section:
    lines = [f"`{rule}`: {reason}" for rule, reason in report.skipped]
    fields = {"skipped": [skip._asdict() for skip in report.skipped]}
    return Section("skipped", Message("skipped.title"), lines, fields=fields, is_folded=True)
