"""The page: the state of things, the memories to browse, and the budgets and trends."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Finding
from memtend.model.report_parts import Checkup, Report, Sample
from memtend.model.wording import counted
from memtend.output import report_sentences as words
from memtend.output.page.charts import budget_bar, feedback_trend, line_chart
from memtend.output.page.memories import Shown, as_data, shown
from memtend.output.page.plain_words import meaning_of, safekeeping
from memtend.output.page.text import as_html, escaped

_ROWS_IN_VIEW = 8
_MOST_ROWS = 500
_FINDINGS_IN_VIEW = 3
_WITHOUT_SCRIPTS = 500
_FILTERS = {"agent": "Agent", "topic": "Topic", "kind": "Kind", "status": "Status"}
_SCRIPTS_WORDS = (
    "{found} of {all} entries", "No entry has every word. These are the closest.", "Nothing matches.", "All",
    "unsigned", "undated", "live", "unreviewed", "retracted", "superseded", "expired", "Show all of it",
    "See what holds now", "In {path}", "{when}: {found} entries",
)  # fmt: skip


def report_page(name: str, report: Report, sizes: Sequence[Sample]) -> str:
    checkup = report.checkup
    assert checkup is not None
    style, *scripts = (
        Path(__file__).with_name(each).read_text(encoding="utf-8")
        for each in ("page.css", "matching.js", "browsing.js")
    )
    script = "\n".join(scripts)
    # Should escaping ever fail, the browser still runs nothing else and loads nothing.
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; form-action 'none'"
    name, memories = escaped(without_credentials(name)), list(shown(checkup.entries))
    sections = "\n".join(
        f"<section><h2>{title}</h2>{body}</section>" for title, body in _sections(report, checkup, sizes)
    )
    data = as_data(memories, {each: each for each in _SCRIPTS_WORDS})
    sync = " ".join(map(as_html, [f"As of {report.day}.", *safekeeping(report.sync)]))
    return f"""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{name}: memory report</title>
<style>{style}</style>
</head>
<body>
<header><h1>{name}</h1><p>{sync}</p></header>
<main>
{_state(report, checkup)}
{_browser(memories)}
<aside id="details" tabindex="-1">
{sections}
</aside>
</main>
<script id="memories" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"""


def _state(report: Report, checkup: Checkup) -> str:
    """A leak is spelled out. All else takes a line, so that the search stays at the top."""
    errors = [each for each in checkup.errors if each not in checkup.leaks]
    titles = dict.fromkeys((meaning_of(each)[0], each.severity) for each in (*errors, *report.due))
    lines = [f'<li class="{severity}">{title}</li>' for title, severity in list(titles)[:_FINDINGS_IN_VIEW]]
    lines += [f"<li>{len(titles) - _FINDINGS_IN_VIEW:,} more</li>"] * (len(titles) > _FINDINGS_IN_VIEW)
    fine = "" if titles or checkup.leaks else f'<p class="well">{words.NOTHING_DUE}</p>'
    alarm = f'<div role="alert">{_groups(checkup.leaks)}</div>' if checkup.leaks else ""
    link = (
        f'<p><a href="#details">{"Details, budgets and trends" if titles else "Budgets and trends"}</a></p>'
    )
    body = f"{alarm}{fine}<ul>{''.join(lines)}</ul>{link}"
    return f'<section id="state"><h2>The state of things</h2>{body}</section>'


def _browser(memories: Sequence[Shown]) -> str:
    if not memories:
        return '<section id="browser"><h2>Memories</h2><p>There are none yet.</p></section>'
    filters = "".join(
        f'<label>{title}<select name="{name}" aria-label="{title}"></select></label>'
        for name, title in _FILTERS.items()
    )
    cut = f"<p>Without scripts, only the newest {_WITHOUT_SCRIPTS} are listed.</p>" * (
        len(memories) > _WITHOUT_SCRIPTS
    )
    return f"""\
<section id="browser"><h2>Memories</h2>
<form id="controls" role="search" autocomplete="off" hidden>
<input id="search" name="q" type="search" aria-label="Search the memories" placeholder="Search">
<div class="filters">{filters}
<label>From<input name="since" type="date"></label><label>To<input name="until" type="date"></label></div>
</form>
<nav id="timeline" aria-label="Timeline"></nav>
<p><span id="count" role="status"></span> <a id="clear" href="#" hidden>Clear</a></p><p id="remark"></p>
<ul id="entries"></ul><button id="more" hidden>Show more</button>
<noscript>{cut}<ul class="entries">{"".join(map(_entry, memories[:_WITHOUT_SCRIPTS]))}</ul></noscript>
</section>"""


def _entry(memory: Shown) -> str:
    labels = (memory.day, memory.agent, memory.kind, memory.reason, f"{memory.path}:{memory.line}")
    said = f'<p class="text {memory.status}" dir="auto">{escaped(memory.text)}</p>'
    return f"<li>{said}<small>{escaped(' · '.join(filter(None, labels)))}</small></li>"


def _sections(report: Report, checkup: Checkup, sizes: Sequence[Sample]) -> Iterator[tuple[str, str]]:
    if errors := [each for each in checkup.errors if each not in checkup.leaks]:
        yield "To be mended", _groups(errors)
    if report.due:
        yield "Due", _groups(report.due)
    yield "Budgets", _list(map(budget_bar, checkup.gauges)) if checkup.gauges else "<p>None is set.</p>"
    yield "Size over time", _sizes(sizes)
    yield (
        "Feedback by month",
        feedback_trend(checkup.feedback, report.day) if checkup.feedback else "<p>None is logged.</p>",
    )
    if checkup.suppressions:
        yield "Exceptions", _folded("Show", _sentences(map(words.silenced, checkup.suppressions)))
    if report.skipped:
        yield (
            "Not checked",
            _folded("Show", _sentences(f"`{rule}`: {reason}" for rule, reason in report.skipped)),
        )


def _groups(findings: Iterable[Finding]) -> str:
    groups: dict[tuple[str, str], list[Finding]] = {}
    for each in findings:
        groups.setdefault(meaning_of(each), []).append(each)
    parts = []
    for (title, advice), group in groups.items():
        remedies = _sentences(dict.fromkeys(f"`{each.rule}`: {each.remedy}" for each in group))
        places = _list(map(_finding, group), _FINDINGS_IN_VIEW)
        body = f"<p>{advice}</p>{places}{_folded('For your agent', remedies)}"
        parts.append(f'<div class="finding {group[0].severity}"><h3>{title}</h3>{body}</div>')
    return "".join(parts)


def _finding(finding: Finding) -> str:
    message = finding.message.partition(" (fingerprint ")[0]
    return f"<li>{as_html(message)}<small>{escaped(finding.path)}:{finding.line}</small></li>"


def _sizes(sizes: Sequence[Sample]) -> str:
    if len(sizes) < 2:
        return f"<p>{counted(sizes[-1].memory, 'token')} today. There is no earlier day to compare with.</p>"
    memory = line_chart("Notes and logs", [(each.day, each.memory) for each in sizes])
    startup = line_chart("Start-up reading", [(each.day, each.startup) for each in sizes])
    return f'<div class="charts">{memory}{startup if any(each.startup for each in sizes) else ""}</div>'


def _sentences(lines: Iterable[str]) -> str:
    return _list(f"<li>{as_html(line)}</li>" for line in lines)


def _list(items: Iterable[str], in_view: int = _ROWS_IN_VIEW) -> str:
    every = list(items)
    first, rest = every[:in_view], every[in_view:_MOST_ROWS]
    of_all = f", of {len(every):,} in all" if len(every) > _MOST_ROWS else ""
    more = _folded(f"{len(rest):,} more{of_all}", f"<ul>{''.join(rest)}</ul>") if rest else ""
    return f"<ul>{''.join(first)}</ul>{more}"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>{body}</details>"


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
