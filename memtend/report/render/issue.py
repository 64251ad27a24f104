"""The report's findings as the maintenance Issue. Nothing in it changes merely because a day has passed."""

import re
from collections.abc import Sequence

from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Finding
from memtend.model.message import Message, translated
from memtend.model.report_parts import Report
from memtend.report.render.markdown import Link, finding_lines, outside_code
from memtend.report.render.report import readable_sections

MARKER = "<!-- memtend: patrol -->"
"""It opens the body, and is how every release finds the Issue again."""

_MOST_BYTES = 60_000
_LINES_PER_RULE = (30, 10, 3, 1, 0)


def issue_body(report: Report, link: Link, require: Sequence[str]) -> str:
    """Return a checklist of a report's findings, and a request that the owner can paste to an agent."""
    checklists: dict[str, list[Finding]] = {}
    links: dict[Finding, str | None] = {}
    for section in readable_sections(report):
        for finding in section.findings:
            shown = _harmless(finding)
            checklists.setdefault(section.title, []).append(shown)
            if without_credentials(finding.path) == finding.path:
                links[shown] = link(finding)

    # GitHub refuses a body over its limit, so a long list shows fewer findings of each rule.
    for limit in _LINES_PER_RULE:
        lines = [MARKER]
        for title, findings in checklists.items():
            lines += ["", f"### {title}", "", *finding_lines(findings, limit, links.get, "- [ ] ")]
        body = "\n".join([*lines, "", *_request(require, report.language), ""])
        if len(body.encode()) <= _MOST_BYTES:
            break
    return body


def _request(require: Sequence[str], language: str) -> list[str]:
    fields = ",".join(name for name in require if re.fullmatch(r"[\w-]+", name))
    command = f"`memtend report --full --require {fields}`" if fields else "`memtend report --full`"
    lines = [
        Message("issue.paste"),
        "",
        "```text",
        Message("issue.request-start", command=command),
        Message("issue.request-care"),
        Message("issue.request-record"),
        Message("issue.request-push"),
        "```",
        "",
        Message("issue.closing"),
    ]
    return [translated(line, language) for line in lines]


def _harmless(finding: Finding) -> Finding:
    path, message, remedy = (
        _unlinked(without_credentials(text)) for text in (finding.path, finding.message, finding.remedy)
    )
    return finding._replace(path=path, message=message, remedy=remedy)


def _unlinked(text: str) -> str:
    """Make the signs of `@name` and `#12` full-width, since no escape keeps GitHub from acting on them."""
    return outside_code(text.replace("@", "＠"), lambda part: re.sub(r"#(?=\d)", "＃", part))
