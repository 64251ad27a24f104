"""A result as text that a person or an agent can read at a glance."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from memtend.model.errors import RefusedError
from memtend.model.finding import SEVERITIES, Finding, Result, Skipped, Unset
from memtend.model.message import Message
from memtend.model.wording import counted, listed
from memtend.report.render.terminal import inert, inert_lines

_COLLAPSE_FROM = 4
_PLACES_SHOWN = 5
_GROUPS_SHOWN = {"error": 20, "warning": 10, "note": 5}


def render_text(result: Result, *, verbose: bool = False) -> str:
    shown = [finding for finding in result.findings if verbose or not finding.tolerated]
    lines: list[str] = []
    for severity in SEVERITIES:
        findings = [finding for finding in shown if finding.severity == severity]
        lines += (
            spelled_out(findings) if verbose else collapsed(findings, _GROUPS_SHOWN[severity], "`--verbose`")
        )
    return inert_lines([*lines, *closing_lines(result, verbose=verbose)])


def render_findings(findings: Sequence[Finding]) -> str:
    return inert_lines(spelled_out(findings))


def refusal_text(error: Exception) -> str:
    findings = error.findings if isinstance(error, RefusedError) else ()
    return render_findings(findings) + "\n".join(map(inert, str(error).split("\n")))


def spelled_out(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        age = " (old)" if finding.tolerated else ""
        yield f"{_place(finding)}:{finding.column}: {finding.severity} {finding.rule}: {finding.message}{age}"
        yield f"  {finding.remedy}"


def collapsed(findings: Sequence[Finding], limit: int, for_more: str) -> Iterator[str]:
    """Show findings with one cause as one, and at most `limit` of what remains for each rule."""
    by_cause: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        by_cause[finding.rule, finding.cause].append(finding)
    printed: Counter[str] = Counter()
    withheld: Counter[str] = Counter()
    for finding in findings:
        group = by_cause[finding.rule, finding.cause]
        if not finding.cause or len(group) < _COLLAPSE_FROM:
            group = [finding]
        if finding is not group[0]:
            continue
        printed[finding.rule] += 1
        if printed[finding.rule] > limit:
            withheld[finding.rule] += len(group)
            continue
        yield from spelled_out([finding])
        if others := group[1:]:
            rest = f" and {len(others) - _PLACES_SHOWN:,} more" if len(others) > _PLACES_SHOWN else ""
            yield f"  {len(others):,} more like it: {', '.join(map(_place, others[:_PLACES_SHOWN]))}{rest}."
    for rule, number in withheld.items():
        yield f"… and {counted(number, f'more {rule} {findings[0].severity}')}. {for_more} lists everything."


def skipped_lines(skipped: Sequence[Skipped], *, verbose: bool = False) -> list[str]:
    unset = [skip for skip in skipped if isinstance(skip, Unset)]
    if verbose or len(unset) < _COLLAPSE_FROM:
        return [f"skipped {rule}: {reason}" for rule, reason in skipped]
    told = skipped_lines([skip for skip in skipped if skip not in unset])
    return [*told, Message("skipped.unset", rules=", ".join(skip.rule for skip in unset))]


def closing_lines(result: Result, *, verbose: bool = False) -> Iterator[str]:
    yield from skipped_lines(result.skipped, verbose=verbose)
    current = _tally([finding for finding in result.findings if not finding.tolerated])
    older = _tally([finding for finding in result.findings if finding.tolerated])
    yield from old_leaks(result)
    if older:
        yield f"Not from this change, and not blocking: {older}. `memtend check` lists them."
    suppressed = f"; {result.suppressed:,} suppressed" if result.suppressed else ""
    verdict = current or ("nothing new" if older else "no findings")
    yield f"Checked {counted(result.files, 'file')}: {verdict}{suppressed}."


def old_leaks(result: Result) -> Iterator[str]:
    """Name the leaks that are old. They block nothing, so they are named each time until they are gone."""
    leaks = [
        found for found in result.findings if found.is_leak and found.tolerated and found.severity == "error"
    ]
    for rule in dict.fromkeys(leak.rule for leak in leaks):
        places = list(dict.fromkeys(_place(leak) for leak in leaks if leak.rule == rule))
        shown = listed(places, limit=_PLACES_SHOWN)
        yield f"Still leaking ({rule}): {shown}. `memtend report` says what to do."


def _tally(findings: Sequence[Finding]) -> str:
    numbers = Counter(finding.severity for finding in findings)
    return ", ".join(counted(numbers[severity], severity) for severity in SEVERITIES if numbers[severity])


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}"
