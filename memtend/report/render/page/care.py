"""What needs the owner's care, the most harmful first: a line for each at the top, and the details."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtend.model.finding import SEVERITIES, Finding, Severity, Unset
from memtend.model.message import Message, labelled, sentences, translated
from memtend.model.report_parts import Checkup, Report, SyncState
from memtend.model.wording import quoted
from memtend.repo.log import REDACTED
from memtend.report.render.markdown import CODE_SPAN
from memtend.report.render.page.text import Html, escaped
from memtend.report.sections import meaning_of

_NO_HOOKS, _UNSAVED, _REVIEW, _NEARLY_FULL = "no hooks", "unsaved", "awaiting-review", "nearly full"
_HARMFUL = (
    *("public-repo", "planted-order", "invisible-text", "lost-memory", "append-only", "loosened-config"),
    *(_NO_HOOKS, _REVIEW, "conflicting-facts", "unsaved-branch", _UNSAVED, "damaged-text", "load-limit"),
)
"""What is exposed, poisoned or lost, and then what may come to that. Of these rules, warnings count too."""
_LOSSES = ("lost-memory", "append-only")
_IN_VIEW = 6
_FINDINGS_IN_VIEW = 3


class _Concern(NamedTuple):
    rule: str
    severity: Severity
    title: str
    section: str = ""
    """The id of the section that has the details."""


def state_of_things(report: Report, checkup: Checkup, html: Html) -> str:
    """Spell out the leaks, and give all else a line each, so that the search stays near."""
    concerns = [
        _Concern(group[0].rule, group[0].severity, title, "due")
        for (title, _), group in _grouped(findings_to_see_to(report, checkup)).items()
    ]
    concerns += _of_saving(report.sync) if report.sync else ()
    if report.review:
        concerns.append(
            _Concern(_REVIEW, "warning", Message("page.to-review", count=len(report.review)), "review")
        )
    if full := [gauge for gauge in checkup.nearly_full if gauge.share <= 1]:
        title = Message("page.nearly-full", name=_quoted_name(full[0].name), share=f"{full[0].share:.0%}")
        concerns.append(_Concern(_NEARLY_FULL, "warning", title, "budgets"))
    if checkup.leaks:
        opening = f'<div role="alert">{explained(checkup.leaks, html)}</div>'
    else:
        opening = "" if concerns else f'<p class="well">{html.say("due.none")}</p>'
    if any(not isinstance(skip, Unset) for skip in report.skipped):
        concerns.append(_Concern("", "note", Message("page.unchecked"), "skipped"))
    lines = (
        f'<li class="{severity}"><a href="#{section}">{html.text(title)}</a></li>'
        if section
        else f'<li class="{severity}">{html.text(title)}</li>'
        for _, severity, title, section in sorted(concerns, key=_by_harm)
    )
    return f'{opening}<div class="concerns">{html.list(lines, _IN_VIEW)}</div>'


def findings_to_see_to(report: Report, checkup: Checkup) -> list[Finding]:
    """Return the errors, what is due, and the warnings of harm. Leaks and the review stand apart."""
    errors = (error for error in checkup.errors if not error.is_leak)
    warnings = (warning for warning in checkup.warnings if warning.rule in _HARMFUL)
    due = (finding for finding in report.due if not (finding.rule == _REVIEW and report.review))
    return sorted([*errors, *warnings, *due], key=_by_harm)


def comes_before_the_review(finding: Finding) -> bool:
    return finding.rule in _HARMFUL[: _HARMFUL.index(_REVIEW)]


def explained(findings: Iterable[Finding], html: Html) -> str:
    """Group findings by what they mean to the owner, with the remedies folded away for an agent."""
    parts = []
    for (title, advice), group in _grouped(findings).items():
        places = html.list((_finding(finding, html) for finding in group), _FINDINGS_IN_VIEW)
        remedies = dict.fromkeys(
            _remedy(finding, html.language) for finding in group if not _took_out_a_leak(finding)
        )
        if group[0].rule in _LOSSES and remedies and any(REDACTED in finding.message for finding in group):
            advice = sentences(advice, Message("page.keys-stay-out"))
        for_an_agent = html.folded(html.say("page.for-agent"), html.lines(remedies)) if remedies else ""
        body = f"<h3>{html.text(title)}</h3><p>{html.text(advice)}</p>{places}{for_an_agent}"
        parts.append(f'<div class="finding {group[0].severity}">{body}</div>')
    return "".join(parts)


def _by_harm(concern: Finding | _Concern) -> tuple[int, int]:
    rank = _HARMFUL.index(concern.rule) if concern.rule in _HARMFUL else len(_HARMFUL)
    return rank, SEVERITIES.index(concern.severity)


def _of_saving(sync: SyncState) -> Iterator[_Concern]:
    if sync.missing_hooks:
        yield _Concern(_NO_HOOKS, "error", Message("page.missing-hooks"))
    for message in unsaved_work(sync):
        yield _Concern(_UNSAVED, "warning", message)


def unsaved_work(sync: SyncState) -> Iterator[Message]:
    if sync.unsaved:
        yield Message("page.unsaved", count=len(sync.unsaved))
    if sync.has_remote and sync.unpushed:
        yield Message("page.unpushed", count=sync.unpushed)
    elif sync.not_on:
        yield Message("sync.aside", branch=quoted(sync.not_on))
    if sync.behind:
        yield Message("page.behind", count=sync.behind)
    if sync.stashes:
        yield Message("page.stash")


def _quoted_name(name: str) -> str:
    return name if isinstance(name, Message) else quoted(name)


def _grouped(findings: Iterable[Finding]) -> dict[tuple[str, str], list[Finding]]:
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        if _took_out_a_leak(finding):
            groups[Message("page.leak-deleted"), Message("page.leak-deleted-advice")].append(finding)
        else:
            groups[meaning_of(finding)].append(finding)
    return groups


def _took_out_a_leak(finding: Finding) -> bool:
    """Tell whether each line that a finding misses held a credential."""
    quotes = CODE_SPAN.findall(finding.message) if finding.rule in _LOSSES else []
    return bool(quotes) and finding.message.endswith("`") and all(REDACTED in quote for quote in quotes)


def _finding(finding: Finding, html: Html) -> str:
    message = translated(finding.message, html.language).partition(" (fingerprint ")[0]
    # A gate speaks only English. Its meaning stands above, so what it quotes is enough.
    if _took_out_a_leak(finding) or not (html.language == "en" or isinstance(finding.message, Message)):
        message = ", ".join(quote[0] for quote in CODE_SPAN.finditer(message))
    return f"<li>{html.text(message)}<small>{escaped(finding.path)}:{finding.line}</small></li>"


def _remedy(finding: Finding, language: str) -> str:
    """Return the remedy. Where it has no translation, name its commands and `memtend explain`."""
    if language == "en" or isinstance(finding.remedy, Message):
        return labelled(f"`{finding.rule}`", finding.remedy)
    commands = (
        quote[0] for quote in CODE_SPAN.finditer(finding.remedy) if quote[1].startswith(("memtend ", "git "))
    )
    explain = Message("page.explain", path=quoted(finding.path), command=f"`memtend explain {finding.rule}`")
    named = ", ".join(commands)
    return sentences(explain, Message("page.commands", commands=named) if named else "")
