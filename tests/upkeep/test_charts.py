"""The charts of `memtend report --format html`."""

import re

from support.repo import passes
from support.samples import FEEDBACK_CONFIG, feedback_table

from memtend.parse.sizes import measure

BAR = re.compile(
    r'<li class="gauge"><b>(.*?)</b> <span>(.*?)</span><svg class="bar (\w+)"[^>]*>'
    r'<rect width="(.*?)"[^>]*></svg><small>(.*?)</small>'
)


def page(repo, today):
    return passes(repo.memtend("report", "--format", "html", "--today", today))


def with_feedback(repo, *entries):
    rows = [(day, category, "Be brief", "raw") for day, category in entries]
    return repo.write({**FEEDBACK_CONFIG, "feedback.md": feedback_table(*rows)})


def test_a_budgets_bar_shows_its_level_and_stops_at_full(folder):
    lines = {"over.md": 15, "full.md": 10, "a&b.md": 3}
    folder.write({".memtend.yaml": "budgets: {'*.md': {lines: 10}}\n"})
    folder.write({path: "Fact\n" * count for path, count in lines.items()})
    assert [each[:4] for each in BAR.findall(page(folder, "2026-05-04"))] == [
        ("over.md", "15 of 10 lines, 150%", "over", "100.0%"),
        ("full.md", "10 of 10 lines, 100%", "near", "100.0%"),
        ("a&amp;b.md", "3 of 10 lines, 30%", "fine", "30.0%"),
    ]


def test_each_month_since_the_first_feedback_has_a_bar_scaled_to_the_busiest(folder):
    with_feedback(folder, ("2025-11-03", "tone"), ("2025-11-20", "tone"), ("2026-01-05", "a&b"))
    assert BAR.findall(page(folder, "2026-02-10")) == [
        ("2025-11", "2", "fine", "100.0%", "<code>tone</code> 2"),
        ("2025-12", "0", "fine", "0.0%", ""),
        ("2026-01", "1", "fine", "50.0%", "<code>a&amp;b</code> 1"),
        ("2026-02", "0", "fine", "0.0%", ""),
    ]


def test_quiet_months_are_shown_for_the_last_year_only(folder):
    bars = BAR.findall(page(with_feedback(folder, ("2024-03-01", "tone")), "2026-12-31"))
    assert [each[0] for each in bars] == ["2024-03", *(f"2026-{month:02}" for month in range(1, 13))]


def test_the_line_of_sizes_runs_from_the_first_commit_to_today_and_is_scaled_to_its_peak(repo):
    texts = {"2026-05-01": "Fact\n" * 500, "2026-05-02": "Fact\n" * 2000, "2026-05-03": "Fact\n" * 1000}
    for day, text in texts.items():
        repo.commit({"a.md": text}, on=day)
    first, peak, last = (measure(text).tokens for text in texts.values())
    (figure,) = re.findall("<figure>.*?</figure>", page(repo, "2026-05-03"))
    assert '<polyline points="0.0,76.0 50.0,4.0 100.0,52.0"/>' in figure
    assert f"peak {peak:,} tokens" in figure
    assert f'aria-label="Notes and logs: {first:,} tokens on 2026-05-01, {last:,} on 2026-05-03"' in figure
