"""Puts a report together."""

from collections.abc import Iterable, Iterator

from memtend.config.settings import CONFIG_PATH
from memtend.engine.run import Checker
from memtend.leaks.credentials import without_credentials
from memtend.memory.version import Context
from memtend.model.finding import Finding, Unset
from memtend.model.report import Checkup, Report, Standing, Suppression
from memtend.repo.standing import standing_of
from memtend.reports.growth import gauges
from memtend.reports.since_checkup import judge_since_checkup
from memtend.reports.tallies import feedback_by_month, listed_entries

_AT_THE_START = ("maintenance-overdue", "feedback-pending", "handoff")


def short_report(checker: Checker, context: Context) -> Report:
    assert context.today is not None
    result = checker._replace(select=_AT_THE_START).judge(context.but(is_brief=True))
    # A rule that the repo has no use for is no news at every start.
    skipped = tuple(
        each
        for each in result.skipped
        if each.rule in (*_AT_THE_START, "config") and not isinstance(each, Unset)
    )
    return Report(context.today, standing_here(context), in_rule_order(checker, result.findings), skipped)


def full_report(checker: Checker, context: Context) -> Report:
    assert context.today is not None
    unallowed = context.but(config=context.config._replace(allowed={}))
    result = judge_since_checkup(checker, unallowed)
    # Some faults in logs are looked for only without a base.
    for_logs = checker.narrowed_to(["append-only"])
    known = {each.fingerprint for each in result.findings}
    every = [*result.findings, *(for_logs.judge(unallowed).without(known).findings if for_logs else ())]
    found = [each for each in every if each.fingerprint not in context.config.allowed]
    errors = [each for each in found if each.severity == "error" and not each.is_due]
    checkup = Checkup(
        tuple(sorted(errors, key=lambda each: each.tolerated)),
        tuple(_suppressions(context, {each.fingerprint: each.rule for each in every})),
        gauges(context),
        feedback_by_month(context),
        listed_entries(context),
    )
    due = in_rule_order(checker, (each for each in found if each.is_due))
    return Report(context.today, standing_here(context), due, result.skipped, checkup)


def in_rule_order(checker: Checker, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    order = {rule.id: place for place, rule in enumerate(checker.rules)}
    return tuple(sorted(findings, key=lambda finding: order.get(finding.rule, len(order))))


def standing_here(context: Context) -> Standing | None:
    if context.workspace.git is None:
        return None
    standing = standing_of(context.workspace.git)
    return standing._replace(unsaved=tuple(filter(context.config.includes, standing.unsaved)))


def _suppressions(context: Context, rules_by_fingerprint: dict[str, str]) -> Iterator[Suppression]:
    for path in context.files:
        for each in context.content(path).directives if context.scan(path).addresses_memtend else ():
            if each.rule and each.reason:
                yield Suppression(path, each.line, each.rule, each.reason)
    for fingerprint, (reason, line) in context.config.allowed.items():
        rule = rules_by_fingerprint.get(fingerprint, "")
        yield Suppression(CONFIG_PATH, line, rule, without_credentials(reason))
