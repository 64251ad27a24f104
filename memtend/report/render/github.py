"""A result for GitHub Actions: annotations for the log, and a step summary."""

from collections.abc import Iterator, Sequence

from memtend.model.finding import SEVERITIES, Finding, Result, Severity
from memtend.report.render.markdown import Link, as_markdown, finding_lines, skipped_markdown
from memtend.report.render.terminal import inert
from memtend.report.render.text import closing_lines, collapsed, old_leaks, spelled_out

_ANNOTATIONS_PER_SEVERITY = 10
_LONGEST_MESSAGE = 2000
_SUMMARY_LINES_PER_RULE = 50
_SUMMARY_BYTES = 900_000
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = {**_IN_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}


def render_github(result: Result, *, verbose: bool = False) -> str:
    lines: list[str] = []
    for severity in SEVERITIES:
        lines += _annotated(_new(result, severity), verbose=verbose)
    old = spelled_out([finding for finding in result.findings if verbose and finding.tolerated])
    return "".join(f"{line}\n" for line in [*lines, *map(inert, (*old, *closing_lines(result)))])


def annotation(command: str, message: str, **properties: object) -> str:
    listed = ",".join(
        f"{name}={inert(str(value).translate(_IN_PROPERTY))}" for name, value in properties.items()
    )
    data = "\n".join(inert(line[:_LONGEST_MESSAGE]) for line in message.split("\n")).translate(_IN_DATA)
    return f"::{command} {listed}::{data}"


def _new(result: Result, severity: Severity) -> list[Finding]:
    return [finding for finding in result.findings if finding.severity == severity and finding.new]


def _annotated(findings: Sequence[Finding], *, verbose: bool) -> Iterator[str]:
    """Annotate as many findings as GitHub shows, and list the rest in the log."""
    room = len(findings) if len(findings) <= _ANNOTATIONS_PER_SEVERITY else _ANNOTATIONS_PER_SEVERITY - 1
    for finding in findings[:room]:
        # The log shows an annotation's message, but not its place.
        message = f"{inert(f'{finding.path}:{finding.line}: {finding.message}')}\n{inert(finding.remedy)}"
        place = {"file": finding.path, "line": finding.line, "col": finding.column}
        yield annotation(_COMMANDS[finding.severity], message, **place, title=f"memtend {finding.rule}")
    if rest := findings[room:]:
        yield annotation(_COMMANDS[rest[0].severity], f"{len(rest):,} more are in the log.", title="memtend")
        listing = (
            spelled_out(rest) if verbose else collapsed(rest, _SUMMARY_LINES_PER_RULE, "`memtend check`")
        )
        yield from map(inert, listing)


def step_summary(result: Result, *, blocks: bool, against: str, link: Link) -> str:
    *_, verdict = closing_lines(result)
    lines = [f"## memtend: {'failed' if blocks else 'passed'}", "", as_markdown(f"{verdict} {against}")]
    for severity in SEVERITIES:
        if findings := _new(result, severity):
            lines += [
                "",
                f"### {severity.title()}s",
                "",
                *finding_lines(findings, _SUMMARY_LINES_PER_RULE, link),
            ]
    for line in old_leaks(result):
        lines += ["", as_markdown(line)]
    if old := sum(finding.tolerated and finding.severity == "error" for finding in result.findings):
        lines += ["", f"Older errors, which do not block: {old:,}. `memtend report --full` lists them."]
    whole = "".join(f"{line}\n" for line in [*lines, *skipped_markdown(result.skipped)])
    # GitHub drops a summary of over 1 MiB whole.
    return whole.encode()[:_SUMMARY_BYTES].decode(errors="ignore").rpartition("\n")[0] + "\n"
