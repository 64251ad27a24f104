"""Gathers what a report says. `sections.py` puts it into words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Literal

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.dropped_entries import dropped_entries
from memtend.engine.history_leaks import published_leaks
from memtend.engine.unread import ALL_RULES
from memtend.git.outgoing import first_adding
from memtend.git.sync_state import sync_state_of
from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Finding, Result, Unset, combined
from memtend.model.report_parts import Checkup, FeedbackMonth, Report, Suppression, SyncState
from memtend.parse.note_facts import ASIDES
from memtend.parse.status import categories_of
from memtend.repo.upkeep import corrections, last_checkup_commit
from memtend.repo.version import Version
from memtend.report.activity import activity_since
from memtend.report.growth import gauges
from memtend.report.listing import everything_in
from memtend.report.review import review_of

_COMMITS_SEARCHED = 100

Depth = Literal["upkeep", "short", "full"]
"""`upkeep` reads only the logs, `short` also searches every file for leaks, and `full` runs every rule."""


def build_report(checker: Checker, check: Check, depth: Depth, since: date | None = None) -> Report:
    """Report on the version of a check that knows the day. `since` adds what each agent has done."""
    version, today = check.version, check.today
    assert today is not None
    if depth == "full":
        result, checkup = _checkup(checker, check, today)
    else:
        result, checkup = _brief_findings(checker, check, with_leaks=depth == "short"), None
    return report_of(checker, check, result)._replace(
        sync=sync_state_here(version),
        checkup=checkup,
        review=review_of(version, result.findings, today) if checkup else (),
        since=since,
        doings=activity_since(version, since, today) if since else {},
    )


def report_of(checker: Checker, check: Check, result: Result) -> Report:
    """Return a report that has nothing but some findings: the leaks, and what is due."""
    assert check.today is not None
    return Report(
        day=check.today,
        sync=None,
        due=in_rule_order(checker, (finding for finding in result.findings if finding.is_due)),
        skipped=result.skipped,
        language=check.config.language,
        leaks=tuple(finding for finding in errors_in(result.findings) if finding.is_leak),
    )


def in_rule_order(checker: Checker, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    order = {rule.id: place for place, rule in enumerate(checker.rules)}
    return tuple(sorted(findings, key=lambda finding: order.get(finding.rule, len(order))))


def errors_in(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(finding for finding in findings if finding.severity == "error" and not finding.is_due)


def sync_state_here(version: Version) -> SyncState | None:
    """Return where the clone stands, counting as unsaved only the files that the config includes."""
    if version.workspace.git is None:
        return None
    sync = sync_state_of(version.workspace.git)
    return sync._replace(unsaved=tuple(filter(version.config.includes, sync.unsaved)))


def judge_since_checkup(checker: Checker, check: Check) -> Result:
    """Run every rule against the last check-up, and add what came and went in the commits since.

    Before the first check-up every error is new, and history counts from the config's first commit.
    """
    assert check.today is not None
    workspace, tips = checker.workspace, check.version.snapshot.tips
    commit = last_checkup_commit(check.version, check.today)
    result = checker.judge(check._replace(bases=(workspace.commit(commit),)) if commit else check)
    if workspace.git is None or workspace.shallow or not tips:
        return result
    start = [commit] if commit else first_adding(workspace.git, tips[0], CONFIG_PATH)
    if not start:
        return result

    since = check._replace(bases=(workspace.commit(start[0]),))
    between = [*dropped_entries(checker, since, severity="error"), published_leaks(checker, since, start)]
    if commit is None:
        between.append(_judge_history(checker, since))
    return _extended(result, combined(between))


def _brief_findings(checker: Checker, check: Check, *, with_leaks: bool) -> Result:
    unselected = checker._replace(select=())
    rules = [
        rule._replace(find=rule.find_at_start, in_file=None) for rule in checker.rules if rule.find_at_start
    ]
    result = unselected._replace(rules=rules).judge(check)
    if with_leaks and (for_leaks := unselected.with_rules(lambda rule: rule.finds_leaks)):
        result = _extended(result, for_leaks.judge(Check(check.version)))
    # A rule that the repo has no use for is no news at every start.
    told = (skip for skip in result.skipped if skip.rule != ALL_RULES and not isinstance(skip, Unset))
    return result._replace(skipped=tuple(told))


def _checkup(checker: Checker, check: Check, today: date) -> tuple[Result, Checkup]:
    version, allowed = check.version, check.config.allowed
    if allowed:
        # Judging without the `allow` list shows which of its entries still match.
        version = version.with_config(version.config._replace(allowed={}))
        check = check._replace(version=version)
    # Some faults in logs are looked for only without a base.
    everything = _extended(judge_since_checkup(checker, check), _judge_history(checker, check))
    everything = _extended(everything, _leaks_before_the_config(checker, check, today))
    result = everything.without(allowed)

    rules = {finding.fingerprint: finding.rule for finding in everything.findings}
    in_config = (
        Suppression(CONFIG_PATH, line, rules.get(fingerprint, ""), without_credentials(reason))
        for fingerprint, (reason, line) in allowed.items()
    )
    listed = everything_in(version, today)
    facts = (item.fact for item in listed if item.fact.kind not in ASIDES)
    warnings = (finding for finding in result.findings if finding.severity == "warning")
    return result, Checkup(
        errors=tuple(sorted(errors_in(result.findings), key=lambda finding: finding.tolerated)),
        suppressions=(*_suppressing_comments(version), *in_config),
        gauges=gauges(version, today),
        feedback=_feedback_by_month(version),
        entries=tuple(sorted(facts, key=lambda fact: (fact.date or date.min, fact.line), reverse=True)),
        leaks=tuple(finding for finding in result.findings if finding.is_leak and finding.severity != "note"),
        warnings=tuple(finding for finding in warnings if not (finding.is_leak or finding.is_due)),
        listed=tuple(listed),
        aliases=version.config.aliases,
    )


def _leaks_before_the_config(checker: Checker, check: Check, today: date) -> Result:
    """Until the first check-up, search the newest commits that `judge_since_checkup` leaves out."""
    version, git = check.version, checker.workspace.git
    if git is None or not version.snapshot.tips or last_checkup_commit(version, today):
        return Result()
    line = [commit for commit, _ in version.history.main_line()]
    searched, had = line[:_COMMITS_SEARCHED], line[_COMMITS_SEARCHED:][:1]
    start = next(iter(first_adding(git, line[0], CONFIG_PATH)), line[0]) if line else ""
    if start not in searched:
        return Result()
    return published_leaks(checker, check, had, up_to=start)


def _judge_history(checker: Checker, check: Check) -> Result:
    for_history = checker.with_rules(lambda rule: rule.judges == "history")
    return for_history.judge(check) if for_history else Result()


def _extended(result: Result, other: Result) -> Result:
    """Add to a result those findings of another that it lacks."""
    unseen = other.without({finding.fingerprint for finding in result.findings})
    return result._replace(findings=(*result.findings, *unseen.findings))


def _suppressing_comments(version: Version) -> Iterator[Suppression]:
    for path in version.files:
        if version.scan(path).addresses_memtend:
            for directive in version.document(path).directives:
                if directive.rule and directive.reason:
                    yield Suppression(path, directive.line, directive.rule, directive.reason)


def _feedback_by_month(version: Version) -> dict[str, FeedbackMonth]:
    totals: Counter[str] = Counter()
    categories: dict[str, Counter[str]] = defaultdict(Counter)
    for correction in corrections(version):
        month = f"{correction.day:%Y-%m}" if correction.day else "undated"
        totals[month] += 1
        categories[month].update(categories_of(correction.entry, version.config.aliases))
    return {month: FeedbackMonth(totals[month], categories[month]) for month in sorted(totals)}
