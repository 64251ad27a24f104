"""The page: the state of things, the memories to browse, and then the report's sections."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Finding
from memtend.model.message import Message, labelled, translated
from memtend.model.report_parts import Checkup, Report, Sample, SyncState
from memtend.report.render.page.charts import budget_bars, feedback_bars, size_lines
from memtend.report.render.page.memories import memory_browser
from memtend.report.render.page.text import Html, escaped
from memtend.report.sections import Section, meaning_of, sections_of

_MEANINGS_IN_VIEW = 3
_FINDINGS_IN_VIEW = 3
_TOLD_AT_THE_TOP = ("today", "leaks", "sync")


def report_page(name: str, report: Report, sizes: Sequence[Sample]) -> str:
    """Return a full report as one HTML file that loads nothing."""
    assert report.checkup is not None
    html, name, sections = Html(report.language), escaped(without_credentials(name)), sections_of(report)
    style, script = _asset("page.css"), f"{_asset('matching.js')}\n{_asset('browsing.js')}"
    # Should escaping ever fail, the browser still runs nothing else and loads nothing.
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; form-action 'none'"
    saving = " ".join(map(html.text, [Message("page.as-of", day=report.day), *_saving(report.sync)]))
    details = "\n".join(
        f"<section><h2>{html.text(title)}</h2>{body}</section>"
        for title, body in _details(sections, report, sizes, html)
    )
    browser, data = memory_browser(report.checkup.entries, html)
    return f"""\
<!doctype html>
<html lang="{report.language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{name}: {html.say("page.title")}</title>
<style>{style}</style>
</head>
<body>
<header><h1>{name}</h1><p>{saving}</p></header>
<main>
{_state(report, report.checkup, html)}
<section id="browser"><h2>{html.say("page.memories")}</h2>{browser}</section>
<aside id="details" tabindex="-1">
{details}
</aside>
</main>
<script id="memories" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"""


def _saving(sync: SyncState | None) -> Iterator[Message]:
    """Say whether the memory is safe, to an owner who runs no commands."""
    if sync is None:
        yield Message("page.no-git")
        return
    if sync.missing_hooks:
        yield Message("page.missing-hooks")
    if sync.unsaved:
        yield Message("page.unsaved", count=len(sync.unsaved))
    if not sync.has_remote:
        yield Message("page.no-remote")
    elif sync.unpushed:
        yield Message("page.unpushed", count=sync.unpushed)
    if sync.behind:
        yield Message("page.behind", count=sync.behind)
    if sync.has_remote and not (sync.unsaved or sync.unpushed or sync.behind):
        yield Message("sync.saved")


def _state(report: Report, checkup: Checkup, html: Html) -> str:
    """Spell out the leaks, and give each other kind of finding a line, so that the search stays near."""
    findings = [*(error for error in checkup.errors if not error.is_leak), *report.due]
    meanings = list(dict.fromkeys((meaning_of(finding)[0], finding.severity) for finding in findings))
    items = [f'<li class="{severity}">{html.text(title)}</li>' for title, severity in meanings]
    if rest := items[_MEANINGS_IN_VIEW:]:
        items[_MEANINGS_IN_VIEW:] = [f"<li>{html.say('more', count=len(rest))}</li>"]
    if checkup.leaks:
        opening = f'<div role="alert">{_findings(checkup.leaks, html)}</div>'
    else:
        opening = "" if findings else f'<p class="well">{html.say("due.none")}</p>'
    link = f'<a href="#details">{html.say("page.to-details" if findings else "page.to-trends")}</a>'
    body = f"{opening}<ul>{''.join(items)}</ul><p>{link}</p>"
    return f'<section id="state"><h2>{html.say("page.state")}</h2>{body}</section>'


def _details(
    sections: Iterable[Section], report: Report, sizes: Sequence[Sample], html: Html
) -> Iterator[tuple[str, str]]:
    """Yield the title and the body of each section. Those with figures are drawn as charts."""
    assert report.checkup is not None
    for section in sections:
        if section.id == "budgets":
            yield Message("page.budgets"), budget_bars(report.checkup.gauges, html)
            yield Message("page.sizes"), size_lines(sizes, html)
        elif section.id == "feedback":
            yield section.title, feedback_bars(report.checkup.feedback, report.day, html)
        elif section.id in _TOLD_AT_THE_TOP or section.is_empty:
            continue
        elif section.findings:
            yield section.title, _findings(section.findings, html)
        elif section.is_folded:
            yield section.title, html.folded(html.say("page.show"), html.lines(section.lines))
        elif section.id != "due":
            yield section.title, html.lines(section.lines)


def _findings(findings: Iterable[Finding], html: Html) -> str:
    """Group findings by what they mean to the owner, with the remedies folded away for an agent."""
    groups: dict[tuple[Message, Message], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[meaning_of(finding)].append(finding)
    parts = []
    for (title, advice), group in groups.items():
        places = html.list((_finding(finding, html) for finding in group), _FINDINGS_IN_VIEW)
        remedies = html.lines(
            dict.fromkeys(labelled(f"`{finding.rule}`", finding.remedy) for finding in group)
        )
        body = f"<p>{html.text(advice)}</p>{places}{html.folded(html.say('page.for-agent'), remedies)}"
        parts.append(f'<div class="finding {group[0].severity}"><h3>{html.text(title)}</h3>{body}</div>')
    return "".join(parts)


def _finding(finding: Finding, html: Html) -> str:
    message = translated(finding.message, html.language).partition(" (fingerprint ")[0]
    return f"<li>{html.text(message)}<small>{escaped(finding.path)}:{finding.line}</small></li>"


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
