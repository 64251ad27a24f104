"""Charts in plain HTML and SVG. Labels stay outside the drawing, so that a phone does not shrink them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date

from memtend.model.message import Message
from memtend.model.report_parts import NEARLY_FULL, FeedbackMonth, Gauge, Sample
from memtend.report.render.page.text import Html, escaped
from memtend.report.sections import breakdown, fullness, pace

_MONTHS_SHOWN = 12


def budget_bars(gauges: Sequence[Gauge], html: Html) -> str:
    if not gauges:
        return f"<p>{html.say('page.no-budgets')}</p>"
    return html.list(
        _bar(
            html.text(gauge.name) if isinstance(gauge.name, Message) else escaped(gauge.name),
            html.text(fullness(gauge)),
            gauge.share,
            "over" if gauge.share > 1 else "near" if gauge.share > NEARLY_FULL else "fine",
            html.text(pace(gauge)),
        )
        for gauge in gauges
    )


def feedback_bars(months: Mapping[str, FeedbackMonth], today: date, html: Html) -> str:
    """Draw a bar for each month with feedback, and for the quiet months of the last year."""
    if not months:
        return f"<p>{html.say('page.no-feedback')}</p>"
    counted_back = (divmod(today.year * 12 + today.month - 1 - step, 12) for step in range(_MONTHS_SHOWN))
    recent = [f"{year}-{month + 1:02}" for year, month in counted_back]
    peak, bars = max(counts.total for counts in months.values()), []
    for month in sorted({*months, *(month for month in recent if month > min(months))}):
        total, categories = months.get(month) or FeedbackMonth(0, Counter())
        bars.append(
            _bar(
                html.say("script.undated") if month == "undated" else month,
                f"{total:,}",
                total / peak,
                "fine",
                html.text(breakdown(categories)),
            )
        )
    return f"<ul>{''.join(bars)}</ul>"


def size_lines(sizes: Sequence[Sample], html: Html) -> str:
    if len(sizes) < 2:
        return f"<p>{html.say('page.one-size', count=sizes[-1].memory)}</p>"
    charts = _line_chart(html.say("page.memory-size"), [(size.day, size.memory) for size in sizes], html)
    if any(size.startup for size in sizes):
        charts += _line_chart(
            html.say("page.startup-size"), [(size.day, size.startup) for size in sizes], html
        )
    return f'<div class="charts">{charts}</div>'


def _bar(name: str, figure: str, share: float, level: str, detail: str) -> str:
    return (
        f'<li class="gauge"><b>{name}</b> <span>{figure}</span>'
        f'<svg class="bar {level}" aria-hidden="true"><rect width="{min(share, 1):.1%}" height="100%"/></svg>'
        f"<small>{detail}</small></li>"
    )


def _line_chart(title: str, points: Sequence[tuple[date, int]], html: Html) -> str:
    (first_day, first), (last_day, last) = points[0], points[-1]
    days, peak = (last_day - first_day).days, max(value for _, value in points)
    line = " ".join(
        f"{100 * (day - first_day).days / days:.1f},{100 - 96 * value / max(peak, 1):.1f}"
        for day, value in points
    )
    span = html.say("page.span", first=first, first_day=first_day, last=last, last_day=last_day)
    return (
        f"<figure><figcaption><b>{title}</b> <span>{html.say('page.peak', count=peak)}</span></figcaption>"
        f'<svg role="img" aria-label="{title}: {span}" viewBox="0 0 100 100" preserveAspectRatio="none">'
        f'<polygon points="0,100 {line} 100,100"/><polyline points="{line}"/></svg>'
        f'<div class="ends"><span>{first_day}<br>{first:,}</span>'
        f"<span>{last_day}<br>{last:,}</span></div></figure>"
    )
