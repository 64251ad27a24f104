"""What has changed lately, and what awaits the owner's review."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from typing import get_args

from memtend.facts.wording import shortened
from memtend.model.fact import Fact
from memtend.model.message import Message, labelled, translated
from memtend.model.report_parts import Awaiting
from memtend.report.changes import Changed, Changes, Deed
from memtend.report.render.page.text import Html, escaped, worth_saying
from memtend.report.render.terminal import inert

_ADDITIONS_IN_VIEW = 5
_LONGEST_WORDS = 300


def summary(changes: Changes, html: Html) -> str:
    """Count the changes by what was done, in one sentence."""
    counts = Counter[str]()
    for change in changes.listed:
        counts[change.deed] += change.amount
    if not counts:
        return html.say("changes.none", day=changes.since)
    parts = (
        Message("changes.count", deed=Message(f"changes.{deed}"), count=counts[deed])
        for deed in get_args(Deed)
        if counts[deed]
    )
    told = " · ".join(translated(part, html.language) for part in parts)
    return html.text(labelled(Message("activity.title", day=changes.cut_at or changes.since), told))


def change_list(changes: Changes, html: Html) -> str:
    """List the additions last, since they are many and would hide the rest."""
    additions = [change for change in changes.listed if change.deed == "added"]
    others = [change for change in changes.listed if change.deed != "added"]
    as_html = partial(_change, html=html)
    lists = html.list(others, as_html=as_html) + html.list(additions, _ADDITIONS_IN_VIEW, as_html)
    cut = f"<p>{html.say('changes.cut', day=changes.cut_at)}</p>" if changes.cut_at else ""
    return f'<div class="entries">{lists}</div>{cut}'


def review_list(review: Sequence[Awaiting], known: Iterable[Fact], html: Html) -> str:
    """List what awaits review. A fact that has left the memory is named by its file alone."""
    wanted = {item.fact.id for item in review}
    present = {fact.id for fact in known if fact.id in wanted}
    items = []
    for kind, fact, agent, day, commands in review:
        words = _words(fact) if fact.id in present else f"<p>{escaped(fact.path)}</p>"
        lines = "".join(f'<div class="copy"><code>{escaped(command)}</code></div>' for command in commands)
        items.append(f"<li>{_deed(Message(f'review.{kind}'), day, [agent or ''], html)}{words}{lines}</li>")
    return f'<p>{html.say("page.review-advice")}</p><div class="entries">{html.list(items)}</div>'


def _change(change: Changed, html: Html) -> str:
    commit = change.commit[:7] or translated(Message("changes.unsaved"), html.language)
    parts = [_deed(Message(f"changes.{change.deed}"), change.day, [change.who, commit], html)]
    parts += (_words(fact) for fact in (change.replaced, change.fact) if fact)
    if not change.fact:
        told = html.say(f"changes.{change.deed}-what", count=change.amount)
        parts.append(f"<p>{told} <span>{escaped(change.path)}</span></p>")
    if reason := worth_saying(change.reason):
        parts.append(f'<small dir="auto">{html.say("changes.why")} {escaped(reason)}</small>')
    return f"<li>{''.join(parts)}</li>"


def _deed(deed: Message, day: date | None, labels: Iterable[str], html: Html) -> str:
    about = escaped(" · ".join(filter(None, [str(day or ""), *labels])))
    return f'<p class="standing"><b>{html.text(deed)}</b> <span>{about}</span></p>'


def _words(fact: Fact) -> str:
    """Return a fact's words as a paragraph. The script renders their Markdown, and links them to the fact."""
    # Cutting a text first could leave the start of a leak that is masked only whole.
    shown = escaped(shortened(inert(fact.words), _LONGEST_WORDS))
    place = f'data-path="{escaped(fact.path)}" data-line="{fact.line}"'
    return f'<p class="text {fact.status}" dir="auto" {place}>{shown}</p>'
