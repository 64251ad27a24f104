"""The report's sections as text, Markdown or JSON."""

from collections.abc import Iterator

from memtend.model.finding import Finding
from memtend.model.message import Message, translated
from memtend.model.report_parts import Report
from memtend.report.render.as_json import versioned
from memtend.report.render.markdown import as_markdown, finding_lines, folded
from memtend.report.render.terminal import inert_lines
from memtend.report.render.text import collapsed, skipped_lines, spelled_out
from memtend.report.sections import Section, meaning_of, sections_of

_LINES_SHOWN = 30
_FINDINGS_IN_SHORT = 3
_OPENING = ("today", "leaks")
_UNCUT = ("activity", "skipped")


def report_json(report: Report) -> str:
    return versioned(
        **{name: value for section in sections_of(report) for name, value in section.fields.items()}
    )


def report_text(report: Report) -> str:
    return inert_lines(_text_lines(report))


def report_markdown(report: Report) -> str:
    lines = [f"# {translated(Message('report.title'), report.language)}"]
    for section in readable_sections(report):
        title, items = as_markdown(section.title), [f"- {as_markdown(line)}" for line in section.lines]
        if section.is_folded:
            lines += folded(title, items)
        elif section.title:
            lines += ["", f"## {title}", "", *items, *finding_lines(section.findings, _LINES_SHOWN)]
        else:
            lines += ["", *map(as_markdown, section.lines)]
    return "".join(f"{line}\n" for line in lines)


def readable_sections(report: Report) -> Iterator[Section]:
    """Yield the sections that say something, in the owner's language and with long lists cut."""
    language = report.language
    for section in sections_of(report):
        lines = section.lines
        if len(lines) > _LINES_SHOWN and section.id not in _UNCUT:
            lines = [*lines[:_LINES_SHOWN], Message("report.cut", count=len(lines) - _LINES_SHOWN)]
        if not section.is_empty:
            yield section._replace(
                title=translated(section.title, language),
                lines=[translated(line, language) for line in lines],
                findings=[_translated_finding(finding, language) for finding in section.findings],
            )


def _translated_finding(finding: Finding, language: str) -> Finding:
    message = translated(finding.message, language)
    # A gate's message has no translation, so the owner gets its meaning before it.
    if language != "en" and not isinstance(finding.message, Message):
        message = f"{translated(meaning_of(finding)[0], language)} ({message})"
    return finding._replace(message=message, remedy=translated(finding.remedy, language))


def _text_lines(report: Report) -> Iterator[str]:
    is_full = report.checkup is not None
    for section in readable_sections(report):
        if section.id == "skipped":
            if is_full or report.since:
                yield ""
            yield from (translated(line, report.language) for line in skipped_lines(report.skipped))
            continue
        # An agent reads the short form at every start, so that does without titles.
        if section.id == "activity" or (is_full and section.id not in _OPENING):
            yield from ("", section.title, *(f"  {line}" for line in section.lines))
        else:
            yield from section.lines
        yield from _findings_as_text(section, is_full=is_full)


def _findings_as_text(section: Section, *, is_full: bool) -> Iterator[str]:
    if section.id == "due" and is_full:
        return spelled_out(section.findings)
    for_more = "`memtend report --full`" if section.id == "due" else "`memtend check --verbose`"
    return collapsed(section.findings, _LINES_SHOWN if is_full else _FINDINGS_IN_SHORT, for_more)
