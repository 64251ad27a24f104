"""A report as text, Markdown or JSON."""

from collections.abc import Iterator
from typing import Any

from memtend.model.report_parts import Checkup, Report
from memtend.output import report_sentences as words
from memtend.output.as_json import finding_fields, versioned
from memtend.output.markdown import as_markdown, finding_lines, skipped_markdown
from memtend.output.terminal import inert
from memtend.output.text import collapsed, skipped_lines, spelled_out

_LINES_SHOWN = 30
_DUE_AT_THE_START = 3


def report_text(report: Report) -> str:
    return "".join(f"{inert(line)}\n" for line in _text_lines(report))


def _text_lines(report: Report) -> Iterator[str]:
    yield words.headline(report)
    yield from words.sync_lines(report)
    # Whether care is new matters only to the maintenance Issue.
    due = [each._replace(new=True) for each in report.due]
    if report.checkup is None:
        yield from (
            collapsed(due, _DUE_AT_THE_START, "`memtend report --full`") if due else [words.NOTHING_DUE]
        )
    else:
        yield from ("", "Due", *(spelled_out(due) if due else [words.NOTHING_DUE]))
        if errors := report.checkup.errors:
            yield from ("", f"Errors: {words.error_counts(report.checkup)}")
            yield from collapsed(errors, _LINES_SHOWN, "`memtend check --verbose`")
        for title, lines in words.checkup_sections(report.checkup):
            yield from ("", title, *(f"  {line}" for line in _shortened(lines)))
        yield ""
    yield from skipped_lines(report.skipped)


def report_markdown(report: Report) -> str:
    due = [each._replace(new=True) for each in report.due]
    lines = ["# Memory report", "", as_markdown(words.headline(report)), ""]
    lines += [f"- {as_markdown(line)}" for line in words.sync_lines(report)]
    lines += ["", "## Due", "", *(finding_lines(due, _LINES_SHOWN) if due else [words.NOTHING_DUE])]
    if checkup := report.checkup:
        if checkup.errors:
            lines += ["", "## Errors", "", words.error_counts(checkup), ""]
            lines += finding_lines(checkup.errors, _LINES_SHOWN)
        for title, items in words.checkup_sections(checkup):
            lines += ["", f"## {title}", "", *(f"- {as_markdown(item)}" for item in _shortened(items))]
    return "".join(f"{line}\n" for line in [*lines, *skipped_markdown(report.skipped)])


def report_json(report: Report) -> str:
    sync = report.sync
    return versioned(
        date=str(report.day),
        branch=sync and sync.branch,
        unsaved=sync.unsaved if sync else [],
        unpushed=sync.unpushed if sync else 0,
        behind=sync.behind if sync else 0,
        has_remote=bool(sync and sync.has_remote),
        due=list(map(finding_fields, report.due)),
        **(_checkup_fields(report.checkup) if report.checkup else {}),
        skipped=[each._asdict() for each in report.skipped],
    )


def _checkup_fields(checkup: Checkup) -> dict[str, Any]:
    return {
        "errors": list(map(finding_fields, checkup.errors)),
        "suppressions": [each._asdict() for each in checkup.suppressions],
        "budgets": [{**each._asdict(), "days_left": each.days_left} for each in checkup.nearly_full],
        "feedback": {month: each._asdict() for month, each in checkup.feedback.items()},
        "entries": checkup.kinds_by_agent,
    }


def _shortened(lines: list[str]) -> list[str]:
    rest = len(lines) - _LINES_SHOWN
    return (
        [*lines[:_LINES_SHOWN], f"… and {rest:,} more. `--format json` has them all."] if rest > 0 else lines
    )
