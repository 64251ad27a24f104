"""Puts a report together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from memtend.checks._upkeep import corrections, today_of
from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.unread import ALL_RULES
from memtend.git.sync_state import sync_state_of
from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Finding, Unset
from memtend.model.report_parts import Checkup, FeedbackMonth, Report, Suppression, SyncState
from memtend.parse.status import categories_of
from memtend.repo.facts import facts_of, memory_files
from memtend.repo.version import Version
from memtend.report.doings import doings_since
from memtend.report.growth import gauges
from memtend.report.since_checkup import judge_since_checkup

UNDATED = "undated"


def short_report(checker: Checker, check: Check) -> Report:
    for_leaks = checker._replace(select=()).keeping(lambda rule: rule.finds_leaks)
    found = for_leaks.judge(Check(check.version)).findings if for_leaks else ()
    return upkeep_report(checker, check)._replace(leaks=_leaks(found))


def upkeep_report(checker: Checker, check: Check) -> Report:
    """Return the short report without its leaks, which take a look at every file."""
    brief = [rule._replace(find=rule.find_at_start) for rule in checker.rules if rule.find_at_start]
    result = checker._replace(rules=brief, select=()).judge(check)
    # A rule that the repo has no use for is no news at every start.
    skipped = tuple(each for each in result.skipped if each.rule != ALL_RULES and not isinstance(each, Unset))
    return Report(
        today_of(check),
        sync_state_here(check.version),
        in_rule_order(checker, result.findings),
        skipped,
        language=check.config.language,
    )


def full_report(checker: Checker, check: Check) -> Report:
    version = check.version
    unallowed = check._replace(version=version.with_config(version.config._replace(allowed={})))
    result = judge_since_checkup(checker, unallowed)
    # Some faults in logs are looked for only without a base.
    for_logs = checker.keeping(lambda rule: rule.judges == "history")
    known = {each.fingerprint for each in result.findings}
    every = [*result.findings, *(for_logs.judge(unallowed).without(known).findings if for_logs else ())]
    found = [each for each in every if each.fingerprint not in version.config.allowed]
    errors = [each for each in found if each.severity == "error" and not each.is_due]
    facts = [fact for fact, _ in facts_of(version, memory_files(version), today_of(check))]
    checkup = Checkup(
        tuple(sorted(errors, key=lambda each: each.tolerated)),
        tuple(_suppressions(version, {each.fingerprint: each.rule for each in every})),
        gauges(check),
        feedback_by_month(version),
        tuple(sorted(facts, key=lambda each: (each.date or date.min, each.line), reverse=True)),
        tuple(each for each in found if each.is_leak and each.severity != "note"),
    )
    due = in_rule_order(checker, (each for each in found if each.is_due))
    sync, language = sync_state_here(version), check.config.language
    return Report(today_of(check), sync, due, result.skipped, checkup, language, leaks=_leaks(errors))


def _leaks(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(each for each in findings if each.is_leak and each.severity == "error")


def with_doings(report: Report, check: Check, since: date | None) -> Report:
    return (
        report._replace(since=since, doings=doings_since(check.version, since, report.day))
        if since
        else report
    )


def in_rule_order(checker: Checker, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    order = {rule.id: place for place, rule in enumerate(checker.rules)}
    return tuple(sorted(findings, key=lambda finding: order.get(finding.rule, len(order))))


def sync_state_here(version: Version) -> SyncState | None:
    if version.workspace.git is None:
        return None
    sync = sync_state_of(version.workspace.git)
    return sync._replace(unsaved=tuple(filter(version.config.includes, sync.unsaved)))


def _suppressions(version: Version, rules_by_fingerprint: dict[str, str]) -> Iterator[Suppression]:
    for path in version.files:
        for each in version.document(path).directives if version.scan(path).addresses_memtend else ():
            if each.rule and each.reason:
                yield Suppression(path, each.line, each.rule, each.reason)
    for fingerprint, (reason, line) in version.config.allowed.items():
        rule = rules_by_fingerprint.get(fingerprint, "")
        yield Suppression(CONFIG_PATH, line, rule, without_credentials(reason))


def feedback_by_month(version: Version) -> dict[str, FeedbackMonth]:
    by_month: dict[str, list[list[str]]] = defaultdict(list)
    for each in corrections(version):
        by_month[f"{each.day:%Y-%m}" if each.day else UNDATED].append(
            categories_of(each.entry, version.config.aliases)
        )
    return {
        month: FeedbackMonth(len(entries), Counter(category for each in entries for category in each))
        for month, entries in sorted(by_month.items())
    }
