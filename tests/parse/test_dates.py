from datetime import date

import pytest

from memtend.parse.dates import find_date, read_date


@pytest.mark.parametrize(
    "written",
    [
        *(
            "2026-05-02",
            "2026-05-02T23:30:00+09:00",
            "2026-05-02 08:15",
            "2026/5/2",
            "2026.5.2",
            "2026. 5. 2.",
        ),
        *(
            "20260502",
            "2026년 5월 2일",
            "2026년5월2일 (토)",
            "2026年5月2日",
            "２０２６年５月２日",
            "May 2, 2026",
        ),
        *("May 2nd 2026", "2 May 2026", "2026‑05‑02", "1777723200", "1777723200000"),
    ],
)
def test_spellings_of_one_day(written):
    assert read_date(written) == date(2026, 5, 2)


@pytest.mark.parametrize(
    ("written", "reading"),
    [
        ("05/02/2026", "ambiguous"),
        ("5.2.2026", "ambiguous"),
        ("25/12/2026", date(2026, 12, 25)),
        ("12/25/2026", date(2026, 12, 25)),
        ("05/05/2026", date(2026, 5, 5)),
        ("2026-02-30", "impossible"),
        ("2026년 13월 1일", "impossible"),
        ("2028-02-29", date(2028, 2, 29)),
        ("yesterday", "unreadable"),
        ("2026-05", "unreadable"),
    ],
)
def test_what_is_not_one_sure_day_says_why(written, reading):
    assert read_date(written) == reading


@pytest.mark.parametrize("text", ["version 1.20.3", "run 120260502", "#20260502", "port 8080/8081"])
def test_other_numbers_are_not_dates(text):
    assert find_date(text) is None
