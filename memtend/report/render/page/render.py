"""The page: the state of things, the memories to browse, and the budgets and trends."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from memtend.leaks.credentials import without_credentials
from memtend.model.report_parts import Checkup, Report, Sample
from memtend.report.render.language import Say, speaking
from memtend.report.render.page.details import Details
from memtend.report.render.page.memories import Shown, as_data, shown
from memtend.report.render.page.text import as_html, escaped
from memtend.report.render.plain_words import meaning_of, safekeeping
from memtend.report.render.report_sentences import NOTHING_DUE

_TITLES_IN_VIEW = 3
_WITHOUT_SCRIPTS = 500
_FILTERS = {"agent": "Agent", "topic": "Topic", "kind": "Kind", "status": "Status"}
_SCRIPTS_WORDS = (
    "{found} of {all} entries", "No entry has every word. These are the closest.", "Nothing matches.", "All",
    "unsigned", "undated", "live", "unreviewed", "retracted", "superseded", "expired", "Show all of it",
    "See what holds now", "In {path}", "{when}: {found} entries",
)  # fmt: skip


def report_page(name: str, report: Report, sizes: Sequence[Sample]) -> str:
    checkup, say = report.checkup, speaking(report.language)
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
        f"<section><h2>{as_html(say(title))}</h2>{body}</section>"
        for title, body in Details(say).sections(report, checkup, sizes)
    )
    data = as_data(memories, {each: say(each) for each in _SCRIPTS_WORDS})
    sync = " ".join(as_html(say(each)) for each in (f"As of {report.day}.", *safekeeping(report.sync)))
    return f"""\
<!doctype html>
<html lang="{report.language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{name}: {say("memory report")}</title>
<style>{style}</style>
</head>
<body>
<header><h1>{name}</h1><p>{sync}</p></header>
<main>
{_state(report, checkup, say)}
{_browser(memories, say)}
<aside id="details" tabindex="-1">
{sections}
</aside>
</main>
<script id="memories" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"""


def _state(report: Report, checkup: Checkup, say: Say) -> str:
    """A leak is spelled out. All else takes a line, so that the search stays at the top."""
    errors = [each for each in checkup.errors if each not in checkup.leaks]
    titles = dict.fromkeys((say(meaning_of(each)[0]), each.severity) for each in (*errors, *report.due))
    lines = [f'<li class="{severity}">{title}</li>' for title, severity in list(titles)[:_TITLES_IN_VIEW]]
    lines += [f"<li>{say(f'{len(titles) - _TITLES_IN_VIEW:,} more')}</li>"] * (len(titles) > _TITLES_IN_VIEW)
    fine = "" if titles or checkup.leaks else f'<p class="well">{say(NOTHING_DUE)}</p>'
    alarm = f'<div role="alert">{Details(say).groups(checkup.leaks)}</div>' if checkup.leaks else ""
    label = say("Details, budgets and trends" if titles else "Budgets and trends")
    body = f'{alarm}{fine}<ul>{"".join(lines)}</ul><p><a href="#details">{label}</a></p>'
    return f'<section id="state"><h2>{say("The state of things")}</h2>{body}</section>'


def _browser(memories: Sequence[Shown], say: Say) -> str:
    opening = f'<section id="browser"><h2>{say("Memories")}</h2>'
    if not memories:
        return f"{opening}<p>{say('There are none yet.')}</p></section>"
    filters = "".join(
        f'<label>{say(title)}<select name="{name}" aria-label="{say(title)}"></select></label>'
        for name, title in _FILTERS.items()
    )
    cut = f"<p>{say(f'Without scripts, only the newest {_WITHOUT_SCRIPTS} are listed.')}</p>"
    listed = "".join(map(_entry, memories[:_WITHOUT_SCRIPTS]))
    return f"""\
{opening}
<form id="controls" role="search" autocomplete="off" hidden>
<input id="search" name="q" type="search"
 aria-label="{say("Search the memories")}" placeholder="{say("Search")}">
<div class="filters">{filters}
<label>{say("From")}<input name="since" type="date"></label>
<label>{say("To")}<input name="until" type="date"></label></div>
</form>
<nav id="timeline" aria-label="{say("Timeline")}"></nav>
<p><span id="count" role="status"></span> <a id="clear" href="#" hidden>{say("Clear")}</a></p>
<p id="remark"></p>
<ul id="entries"></ul><button id="more" hidden>{say("Show more")}</button>
<noscript>{cut * (len(memories) > _WITHOUT_SCRIPTS)}<ul class="entries">{listed}</ul></noscript>
</section>"""


def _entry(memory: Shown) -> str:
    labels = (memory.day, memory.agent, memory.kind, memory.reason, f"{memory.path}:{memory.line}")
    said = f'<p class="text {memory.status}" dir="auto">{escaped(memory.text)}</p>'
    return f"<li>{said}<small>{escaped(' · '.join(filter(None, labels)))}</small></li>"


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
