"""The page's sections."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from memtend.leaks.credentials import without_credentials
from memtend.model.fact import Fact
from memtend.model.finding import Finding
from memtend.model.report_parts import Checkup, Report, Sample
from memtend.model.wording import counted
from memtend.output import report_sentences as words
from memtend.output.page.charts import budget_bar, feedback_trend, line_chart
from memtend.output.page.text import as_html, escaped

_ROWS_IN_VIEW = 8
_MOST_ROWS = 500
_MOST_ENTRIES = 20_000
_LONGEST_ENTRY = 4000


def report_page(name: str, report: Report, sizes: Sequence[Sample]) -> str:
    style, script = (
        Path(__file__).with_name(each).read_text(encoding="utf-8") for each in ("page.css", "search.js")
    )
    # Should escaping ever fail, the browser still runs nothing else and loads nothing.
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; form-action 'none'"
    name = without_credentials(name)
    sections = "\n".join(
        f"<section><h2>{title}</h2>{body}</section>" for title, body in _sections(report, sizes)
    )
    sync = " ".join(map(as_html, [words.headline(report), *words.sync_lines(report)]))
    return f"""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{escaped(name)}: memory report</title>
<style>{style}</style>
</head>
<body>
<header><h1>{escaped(name)}</h1><p>{sync}</p></header>
<main>
{sections}
</main>
<script>{script}</script>
</body>
</html>
"""


def _sections(report: Report, sizes: Sequence[Sample]) -> Iterator[tuple[str, str]]:
    checkup = report.checkup
    assert checkup is not None
    yield "Due", _list(map(_finding, report.due)) if report.due else f"<p>{words.NOTHING_DUE}</p>"
    if checkup.errors:
        yield "Errors", f"<p>{words.error_counts(checkup)}</p>{_list(map(_finding, checkup.errors))}"
    unset = "<p>None is set. Add <code>budgets</code> or <code>startup</code> to the config.</p>"
    yield "Budgets", _list(map(budget_bar, checkup.gauges)) if checkup.gauges else unset
    yield "Size over time", _sizes(sizes)
    none = "<p>None is logged in a collection named <code>feedback</code>.</p>"
    yield "Feedback by month", feedback_trend(checkup.feedback, report.day) if checkup.feedback else none
    if checkup.suppressions:
        yield "Suppressions", _sentences(map(words.silenced, checkup.suppressions))
    if report.skipped:
        yield "Not checked", _sentences(f"`{rule}`: {reason}" for rule, reason in report.skipped)
    yield "Entries", _entries(checkup)


def _finding(finding: Finding) -> str:
    return (
        f'<li class="finding {finding.severity}"><small><b>{escaped(finding.rule)}</b> '
        f"{escaped(finding.path)}:{finding.line}</small>"
        f"<p>{as_html(finding.message)}</p><small>{as_html(finding.remedy)}</small></li>"
    )


def _sizes(sizes: Sequence[Sample]) -> str:
    if len(sizes) < 2:
        return f"<p>{counted(sizes[-1].memory, 'token')} today. There is no earlier day to compare with.</p>"
    memory = line_chart("Notes and logs", [(each.day, each.memory) for each in sizes])
    startup = line_chart("Start-up reading", [(each.day, each.startup) for each in sizes])
    return f'<div class="charts">{memory}{startup if any(each.startup for each in sizes) else ""}</div>'


def _entries(checkup: Checkup) -> str:
    entries = checkup.entries
    if not entries:
        return "<p>There are none.</p>"
    cut = f"<p>Only the newest {_MOST_ENTRIES:,} are listed.</p>" if len(entries) > _MOST_ENTRIES else ""
    rows = "\n".join(map(_entry, entries[:_MOST_ENTRIES]))
    return (
        f"{_sentences(words.by_agent(checkup))}{cut}"
        '<input id="search" type="search" aria-label="Search the entries" placeholder="Search" hidden>'
        f'<p id="count" role="status"></p><ul id="entries">{rows}</ul>'
        '<button id="more" hidden>Show more</button>'
    )


def _entry(entry: Fact) -> str:
    labels = " · ".join(
        filter(
            None,
            [
                str(entry.date or ""),
                entry.agent,
                entry.kind,
                entry.status * (entry.status != "live"),
                f"{entry.path}:{entry.line}",
            ],
        )
    )
    text = entry.text.strip()[:_LONGEST_ENTRY] + "…" * (len(entry.text.strip()) > _LONGEST_ENTRY)
    said = f'<div class="text {entry.status}" dir="auto">{escaped(text)}</div>'
    return f"<li><small>{escaped(labels)}</small> {said}</li>"


def _sentences(lines: Iterable[str]) -> str:
    return _list(f"<li>{as_html(line)}</li>" for line in lines)


def _list(items: Iterable[str]) -> str:
    every = list(items)
    first, rest = every[:_ROWS_IN_VIEW], every[_ROWS_IN_VIEW:_MOST_ROWS]
    of_all = f", of {len(every):,} in all" if len(every) > _MOST_ROWS else ""
    folded = f"<details><summary>{len(rest):,} more{of_all}</summary><ul>{''.join(rest)}</ul></details>"
    return f"<ul>{''.join(first)}</ul>{folded if rest else ''}"


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
