"""The page: the state of things, the memories to browse, and then the report's sections."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Unset
from memtend.model.message import Message, labelled, translated
from memtend.model.report_parts import Checkup, Report, Sample, SyncState
from memtend.model.wording import excerpt
from memtend.report.changes import Changes
from memtend.report.render.page.care import (
    comes_before_the_review,
    explained,
    findings_to_see_to,
    state_of_things,
    unsaved_work,
)
from memtend.report.render.page.charts import budget_bars, feedback_bars, size_lines
from memtend.report.render.page.lately import change_list, review_list, summary
from memtend.report.render.page.memories import memory_browser
from memtend.report.render.page.text import Html, escaped, kind_name
from memtend.report.sections import sections_of

_SCRIPTS = ("data", "words", "periods", "question", "ranking", "markdown", "entries", "browsing")
_KINDS_NAMED = 8


def report_page(name: str, report: Report, sizes: Sequence[Sample], changes: Changes | None) -> str:
    """Return a full report as one HTML file that loads nothing."""
    checkup = report.checkup
    assert checkup is not None
    html, name = Html(report.language), escaped(without_credentials(name))
    style, script = _asset("page.css"), "\n".join(_asset(f"{part}.js") for part in _SCRIPTS)
    # Should escaping ever fail, the browser still runs nothing else and loads nothing.
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; form-action 'none'"
    saving = " ".join(map(html.text, [Message("page.as-of", day=report.day), *_saving(report.sync)]))
    lately = summary(changes, html) if changes else ""
    if changes and changes.listed:
        lately = f'<a href="#changes">{lately}</a>'
    details = "\n".join(
        f'<section id="{section}" tabindex="-1"><h2>{html.text(title)}</h2>{body}</section>'
        for section, title, body in _details(report, checkup, sizes, changes, html)
    )
    browser, data = memory_browser(checkup, report.day, html)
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
<section id="state"><h2>{html.say("page.state")}</h2>{state_of_things(report, checkup, html)}
<p>{lately}</p><p><a href="#details">{html.say("page.to-details")}</a></p></section>
<section id="browser" tabindex="-1"><h2>{html.say("page.memories")}</h2>{browser}</section>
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
    """Say where the memory is kept. What is not saved yet is among the things that need care."""
    if sync is None:
        yield Message("page.no-git")
    elif not sync.has_remote:
        yield Message("page.no-remote")
    elif not any(unsaved_work(sync)):
        yield Message("sync.saved")


def _details(
    report: Report, checkup: Checkup, sizes: Sequence[Sample], changes: Changes | None, html: Html
) -> Iterator[tuple[str, str, str]]:
    """Yield the id, the title and the body of each section."""
    findings = findings_to_see_to(report, checkup)
    urgent = [("due", Message("due.title"), explained(findings, html))] if findings else []
    if report.review:
        review = "review", Message("page.review"), review_list(report.review, checkup.entries, html)
        urgent.insert(any(map(comes_before_the_review, findings)), review)
    yield from urgent
    if changes and changes.listed:
        yield "changes", Message("changes.title"), change_list(changes, html)
    yield "budgets", Message("page.budgets"), budget_bars(checkup.gauges, html)
    yield "sizes", Message("page.sizes"), size_lines(sizes, html)
    yield "feedback", Message("feedback.title"), feedback_bars(checkup.feedback, report.day, html)
    if checkup.entries:
        yield "agents", Message("entries.title"), html.lines(_by_agent(checkup, html.language))
    for count, section in enumerate(sections_of(report)):
        if section.id == "activity" and section.lines:
            yield f"activity-{count}", section.title, html.lines(section.lines)
        elif section.id == "suppressions" and section.lines:
            yield section.id, section.title, html.folded(html.say("page.show"), html.lines(section.lines))
    if report.skipped:
        yield "skipped", Message("skipped.title"), html.lines(_skipped(report))


def _by_agent(checkup: Checkup, language: str) -> Iterator[Message]:
    for agent, kinds in checkup.kinds_by_agent.items():
        named = ((kind_name(kind), count) for kind, count in kinds.most_common(_KINDS_NAMED))
        parts = (
            f"{translated(kind, language) if isinstance(kind, Message) else excerpt(kind)} {count:,}"
            for kind, count in named
        )
        name = excerpt(agent) if agent else Message("unsigned")
        yield labelled(name, f"{kinds.total():,} ({', '.join(parts)})")


def _skipped(report: Report) -> Iterator[str]:
    """Say what was not checked. The reasons are in English only, so other languages name just the rules."""
    gaps = [skip for skip in report.skipped if not isinstance(skip, Unset)]
    if report.language == "en":
        yield from (f"`{rule}`: {reason}" for rule, reason in gaps)
    elif gaps:
        yield Message("page.skipped", rules=", ".join(dict.fromkeys(f"`{rule}`" for rule, _ in gaps)))
    if unset := dict.fromkeys(f"`{skip.rule}`" for skip in report.skipped if isinstance(skip, Unset)):
        yield Message("skipped.unset", rules=", ".join(unset))


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
