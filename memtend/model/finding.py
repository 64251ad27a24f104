"""What a check reports."""

from collections.abc import Callable, Container, Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


def milder(first: Severity, second: Severity) -> Severity:
    return max(first, second, key=SEVERITIES.index)


class Edit(NamedTuple):
    """A replacement within one line. Lines and columns count characters, from 1."""

    line: int
    column: int
    old: str
    new: str


class Splice(NamedTuple):
    """Whole lines, taken out or put in before a line."""

    line: int
    removed: int
    inserted: tuple[str, ...]


class Finding(NamedTuple):
    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    message: str
    remedy: str
    fingerprint: str
    new: bool
    is_leak: bool = False
    """It is named even when it is old."""
    cause: str = ""
    """Findings of a rule that share a cause are shown as one in the text output."""
    edits: tuple[Edit | Splice, ...] = ()
    """What `--fix` would change in the file."""
    is_due: bool = False
    """It is for the report, and for no gate."""

    @property
    def tolerated(self) -> bool:
        """Tell whether the base had it already, so that it does not block."""
        return not self.new

    def blocks(self, *, strict: bool) -> bool:
        """Tell whether it is a new error or, with `strict`, a new warning."""
        return self.new and self.severity in (("error", "warning") if strict else ("error",))


class Skipped(NamedTuple):
    """What a rule could not check, and why."""

    rule: str
    reason: str


class Unset(Skipped):
    """A rule for which the repo has nothing to check. Text output names all such on one line."""


class Result(NamedTuple):
    findings: tuple[Finding, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    suppressed: int = 0
    files: int = 0

    def blocks(self, *, strict: bool) -> bool:
        return any(finding.blocks(strict=strict) for finding in self.findings)

    def with_advice(self, advice: str, is_for: Callable[[Finding], bool]) -> "Result":
        """Add a sentence to the remedies of some findings."""
        findings = (
            finding._replace(remedy=f"{finding.remedy} {advice}") if is_for(finding) else finding
            for finding in self.findings
        )
        return self._replace(findings=tuple(findings))

    def without(self, fingerprints: Container[str]) -> "Result":
        kept = (finding for finding in self.findings if finding.fingerprint not in fingerprints)
        return self._replace(findings=tuple(kept))


def combined(results: Iterable[Result]) -> Result:
    """Join the results of several runs. Of findings with one fingerprint, keep the first that blocks."""
    every = list(results)
    findings: dict[str, Finding] = {}
    for finding in (finding for result in every for finding in result.findings):
        if finding.fingerprint not in findings or findings[finding.fingerprint].tolerated:
            findings[finding.fingerprint] = finding
    return Result(
        tuple(findings.values()),
        tuple(dict.fromkeys(skipped for result in every for skipped in result.skipped)),
        max((result.suppressed for result in every), default=0),
        max((result.files for result in every), default=0),
    )
