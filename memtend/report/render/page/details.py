"""The part of the page below the memories: findings, what the agents did, budgets and trends."""

from collections.abc import Iterable, Iterator, Sequence

from memtend.model.finding import Finding
from memtend.model.report_parts import Checkup, Report, Sample
from memtend.model.wording import counted
from memtend.report.render import report_sentences as words
from memtend.report.render.language import Say
from memtend.report.render.page.charts import budget_bar, feedback_trend, line_chart
from memtend.report.render.page.text import as_html, escaped
from memtend.report.render.plain_words import meaning_of

_ROWS_IN_VIEW = 8
_MOST_ROWS = 500
_FINDINGS_IN_VIEW = 3


class Details:
    def __init__(self, say: Say) -> None:
        self._say = say

    def sections(
        self, report: Report, checkup: Checkup, sizes: Sequence[Sample]
    ) -> Iterator[tuple[str, str]]:
        say = self._say
        if errors := [each for each in checkup.errors if each not in checkup.leaks]:
            yield "To be mended", self.groups(errors)
        if report.due:
            yield "Due", self.groups(report.due)
        yield from ((title, self._sentences(lines)) for title, lines in words.doings_sections(report, say))
        bars = [budget_bar(each, say) for each in checkup.gauges]
        yield "Budgets", self._list(bars) if bars else f"<p>{say('None is set.')}</p>"
        yield "Size over time", self._sizes(sizes)
        trend = checkup.feedback and feedback_trend(checkup.feedback, report.day)
        yield "Feedback by month", trend or f"<p>{say('None is logged.')}</p>"
        if checkup.suppressions:
            yield (
                "Exceptions",
                self._folded("Show", self._sentences(map(words.silenced, checkup.suppressions))),
            )
        if report.skipped:
            yield (
                "Not checked",
                self._folded("Show", self._sentences(f"`{rule}`: {why}" for rule, why in report.skipped)),
            )

    def groups(self, findings: Iterable[Finding]) -> str:
        say, parts = self._say, []
        groups: dict[tuple[str, str], list[Finding]] = {}
        for each in findings:
            groups.setdefault(meaning_of(each), []).append(each)
        for (title, advice), group in groups.items():
            remedies = self._sentences(dict.fromkeys(f"`{each.rule}`: {say(each.remedy)}" for each in group))
            places = self._list(map(self._finding, group), _FINDINGS_IN_VIEW)
            body = f"<p>{say(advice)}</p>{places}{self._folded('For your agent', remedies)}"
            parts.append(f'<div class="finding {group[0].severity}"><h3>{say(title)}</h3>{body}</div>')
        return "".join(parts)

    def _finding(self, finding: Finding) -> str:
        message = self._say(finding.message.partition(" (fingerprint ")[0])
        return f"<li>{as_html(message)}<small>{escaped(finding.path)}:{finding.line}</small></li>"

    def _sizes(self, sizes: Sequence[Sample]) -> str:
        if len(sizes) < 2:
            today = f"{counted(sizes[-1].memory, 'token')} today. There is no earlier day to compare with."
            return f"<p>{self._say(today)}</p>"
        memory = line_chart("Notes and logs", [(each.day, each.memory) for each in sizes], self._say)
        startup = line_chart("Start-up reading", [(each.day, each.startup) for each in sizes], self._say)
        return f'<div class="charts">{memory}{startup if any(each.startup for each in sizes) else ""}</div>'

    def _sentences(self, lines: Iterable[str]) -> str:
        return self._list(f"<li>{as_html(self._say(line))}</li>" for line in lines)

    def _list(self, items: Iterable[str], in_view: int = _ROWS_IN_VIEW) -> str:
        every = list(items)
        first, rest = every[:in_view], every[in_view:_MOST_ROWS]
        of_all = f", of {len(every):,} in all" if len(every) > _MOST_ROWS else ""
        more = self._folded(f"{len(rest):,} more{of_all}", f"<ul>{''.join(rest)}</ul>") if rest else ""
        return f"<ul>{''.join(first)}</ul>{more}"

    def _folded(self, summary: str, body: str) -> str:
        return f"<details><summary>{self._say(summary)}</summary>{body}</details>"
