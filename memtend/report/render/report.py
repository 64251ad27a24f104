"""A report as text, Markdown or JSON."""

from collections.abc import Iterator
from typing import Any

from memtend.model.fact import Fact
from memtend.model.finding import Finding
from memtend.model.report_parts import Checkup, Report
from memtend.report.render import report_sentences as words
from memtend.report.render.as_json import finding_fields, versioned
from memtend.report.render.language import Say, speaking
from memtend.report.render.markdown import as_markdown, finding_lines, skipped_markdown
from memtend.report.render.plain_words import for_the_owner
from memtend.report.render.terminal import inert
from memtend.report.render.text import collapsed, skipped_lines, spelled_out

_LINES_SHOWN = 30
_DUE_AT_THE_START = 3


def report_text(report: Report) -> str:
    return "".join(f"{inert(line)}\n" for line in _text_lines(report))


def _text_lines(report: Report) -> Iterator[str]:
    say = speaking(report.language)
    due, nothing = _due(report, say), [say(words.NOTHING_DUE)]
    yield say(words.headline(report))
    if leaks := _leaks(report, say):
        shown = _DUE_AT_THE_START if report.checkup is None else _LINES_SHOWN
        yield from collapsed(leaks, shown, "`memtend check --verbose`")
    yield from map(say, words.sync_lines(report))
    if report.checkup is None:
        yield from collapsed(due, _DUE_AT_THE_START, "`memtend report --full`") if due else nothing
    else:
        yield from ("", say("Due"), *(spelled_out(due) if due else nothing))
        if errors := _errors(report.checkup, say):
            yield from ("", f"{say('Errors')}: {say(words.error_counts(report.checkup))}")
            yield from collapsed(errors, _LINES_SHOWN, "`memtend check --verbose`")
    for title, lines in _sections(report, say):
        yield from ("", title, *(f"  {line}" for line in lines))
    yield from [""] * bool(report.checkup or report.since)
    yield from map(say, skipped_lines(report.skipped))


def report_markdown(report: Report) -> str:
    say = speaking(report.language)
    due = _due(report, say)
    lines = [f"# {say('Memory report')}", "", as_markdown(say(words.headline(report))), ""]
    if leaks := _leaks(report, say):
        lines += [*finding_lines(leaks, _LINES_SHOWN), ""]
    lines += [f"- {as_markdown(say(line))}" for line in words.sync_lines(report)]
    lines += [
        "",
        f"## {say('Due')}",
        "",
        *(finding_lines(due, _LINES_SHOWN) if due else [say(words.NOTHING_DUE)]),
    ]
    if report.checkup and (errors := _errors(report.checkup, say)):
        lines += ["", f"## {say('Errors')}", "", say(words.error_counts(report.checkup)), ""]
        lines += finding_lines(errors, _LINES_SHOWN)
    for title, items in _sections(report, say):
        lines += ["", f"## {as_markdown(title)}", "", *(f"- {as_markdown(item)}" for item in items)]
    return "".join(f"{line}\n" for line in [*lines, *skipped_markdown(report.skipped, say("Not checked"))])


def _due(report: Report, say: Say) -> list[Finding]:
    """Whether care is new matters only to the maintenance Issue."""
    return [for_the_owner(each._replace(new=True), say) for each in report.due]


def _leaks(report: Report, say: Say) -> list[Finding]:
    return [for_the_owner(each, say) for each in report.leaks]


def _errors(checkup: Checkup, say: Say) -> list[Finding]:
    """The leaks stand at the report's head."""
    return [for_the_owner(each, say) for each in checkup.errors if not each.is_leak]


def _sections(report: Report, say: Say) -> Iterator[tuple[str, list[str]]]:
    for title, lines in words.checkup_sections(report.checkup) if report.checkup else ():
        yield say(title), list(map(say, _shortened(lines)))
    for title, lines in words.doings_sections(report, say):
        yield title, lines


def report_json(report: Report) -> str:
    sync = report.sync
    return versioned(
        date=str(report.day),
        leaks=list(map(finding_fields, report.leaks)),
        branch=sync and sync.branch,
        unsaved=sync.unsaved if sync else [],
        unpushed=sync.unpushed if sync else 0,
        behind=sync.behind if sync else 0,
        has_remote=bool(sync and sync.has_remote),
        missing_hooks=sync.missing_hooks if sync else [],
        due=list(map(finding_fields, report.due)),
        **(_checkup_fields(report.checkup) if report.checkup else {}),
        **({"since": str(report.since), "agents": _doings_fields(report)} if report.since else {}),
        skipped=[each._asdict() for each in report.skipped],
    )


def _doings_fields(report: Report) -> dict[str, Any]:
    def fields(fact: Fact) -> dict[str, Any]:
        return {
            "id": fact.id,
            "place": fact.place,
            "path": fact.path,
            "line": fact.line,
            "text": fact.text,
            "headings": fact.headings,
            "context": fact.context,
            "date": fact.date and str(fact.date),
        }

    return {
        agent: {deed: list(map(fields, facts)) for deed, facts in doings._asdict().items()}
        for agent, doings in report.doings.items()
    }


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
