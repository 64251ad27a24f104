"""Charts in plain HTML and SVG. Labels stay outside the drawing, so that a phone does not shrink them."""

from collections.abc import Mapping, Sequence
from datetime import date

from memtend.model.report_parts import NEARLY_FULL, FeedbackMonth, Gauge
from memtend.report.render import report_sentences as words
from memtend.report.render.language import Say, english
from memtend.report.render.page.text import as_html, escaped

_MONTHS_SHOWN = 12


def budget_bar(gauge: Gauge, say: Say = english) -> str:
    level = "over" if gauge.share > 1 else "near" if gauge.share > NEARLY_FULL else "fine"
    return (
        f'<li class="gauge"><b>{escaped(say(gauge.name))}</b> <span>{say(words.fullness(gauge))}</span>'
        f"{_bar(gauge.share, level)}<small>{say(words.pace(gauge))}</small></li>"
    )


def line_chart(title: str, points: Sequence[tuple[date, int]], say: Say = english) -> str:
    (first_day, first), (last_day, last) = points[0], points[-1]
    days, peak = (last_day - first_day).days, max(value for _, value in points)
    line = " ".join(
        f"{100 * (day - first_day).days / days:.1f},{100 - 96 * value / max(peak, 1):.1f}"
        for day, value in points
    )
    label = f"{say(title)}: {say(f'{first:,} tokens on {first_day}, {last:,} on {last_day}')}"
    return (
        f"<figure><figcaption><b>{say(title)}</b> <span>{say(f'peak {peak:,} tokens')}</span></figcaption>"
        f'<svg role="img" aria-label="{label}" viewBox="0 0 100 100" preserveAspectRatio="none">'
        f'<polygon points="0,100 {line} 100,100"/><polyline points="{line}"/></svg>'
        f'<div class="ends"><span>{first_day}<br>{first:,}</span>'
        f"<span>{last_day}<br>{last:,}</span></div></figure>"
    )


def feedback_trend(months: Mapping[str, FeedbackMonth], today: date) -> str:
    """A month without feedback is the good news, so it has its row too."""
    counted_back = (divmod(today.year * 12 + today.month - 1 - step, 12) for step in range(_MONTHS_SHOWN))
    recent = sorted(f"{year}-{month + 1:02}" for year, month in counted_back)
    shown = sorted({*months, *(month for month in recent if month > min(months))})
    peak = max(each.total for each in months.values())
    rows = []
    for month in shown:
        total, categories = months.get(month) or (0, None)
        detail = as_html(words.breakdown(categories)) if categories else ""
        rows.append(
            f'<li class="gauge"><b>{month}</b> <span>{total:,}</span>{_bar(total / peak, "fine")}'
            f"<small>{detail}</small></li>"
        )
    return f"<ul>{''.join(rows)}</ul>"


def _bar(share: float, level: str) -> str:
    return (
        f'<svg class="bar {level}" aria-hidden="true"><rect width="{min(share, 1):.1%}" height="100%"/></svg>'
    )
