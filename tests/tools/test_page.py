"""`report --format html`, in headless Chromium."""

import re
import shutil
import unicodedata
from datetime import date

import pytest
from playwright.sync_api import expect, sync_playwright
from support.fakes import TOKEN
from support.repo import passes
from support.samples import HOSTILE_TEXTS, episode, feedback_table

from memtend.api import Memory

PHONE = {"width": 360, "height": 740}
CONFIG = """\
collections: {feedback: {files: feedback.md, entry: row}}
budgets: {CLAUDE.md: {lines: 10}, episodes.jsonl: {lines: 100}}
"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "Chromium is not installed"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def lived_in(repo):
    repo.commit({".memtend.yaml": CONFIG, "CLAUDE.md": "Rule\n", "episodes.jsonl": ""}, on="2026-01-10")
    rows = [episode(f"Fact {number}") for number in range(70)] + [episode("배포는 매일 한다", agent="claude")]
    rows += [episode(text, agent=text) for text in (*HOSTILE_TEXTS, "</script>", "W" * 300)]
    feedback = feedback_table(
        *((f"2026-0{month}-02", text, text, "raw") for month in (2, 4) for text in HOSTILE_TEXTS)
    )
    files = {"CLAUDE.md": "Rule\n" * 12, "episodes.jsonl": "".join(rows), "feedback.md": feedback}
    repo.commit(files, on="2026-04-10")
    return repo


@pytest.fixture
def open_page(browser, tmp_path):
    """Whatever a test does, the page may load nothing and log no error."""
    troubles = []

    def opened(repo, **options):
        file = tmp_path / "report.html"
        file.write_text(
            passes(repo.memtend("report", "--format", "html", "--today", "2026-05-04")), encoding="utf-8"
        )
        page = browser.new_page(**options)
        page.on("request", lambda request: request.url == file.as_uri() or troubles.append(request.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.goto(file.as_uri())
        return page

    yield opened
    assert troubles == []


def luminance(colour):
    channels = (int(each) / 255 for each in re.findall(r"\d+", colour)[:3])
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


def style(page, selector, name):
    return page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{name}")


def test_it_shows_what_is_due_the_budgets_the_growth_and_the_trend(lived_in, open_page):
    page = open_page(lived_in)
    assert "the check-up was due on 2026-02-10" in page.locator("aside").inner_text()
    bars = page.locator("section", has_text="12 of 10 lines, 120%").locator(".bar")
    shares = [
        each.locator("rect").bounding_box()["width"] / each.bounding_box()["width"] for each in bars.all()
    ]
    assert [round(each, 2) for each in shares] == [1, 0.77]
    assert page.get_by_role(
        "img", name="Start-up reading: 2 tokens on 2026-01-10, 15 on 2026-05-04"
    ).is_visible()
    months = page.locator("section", has_text="Feedback by month").locator("li")
    assert [each.split()[:2] for each in months.all_inner_texts()] == [
        ["2026-02", "4"],
        ["2026-03", "0"],
        ["2026-04", "4"],
        ["2026-05", "0"],
    ]


def test_search_finds_entries_by_every_word_however_they_are_typed(lived_in, open_page):
    page = open_page(lived_in)
    shown = page.locator("#entries > li:visible")
    assert shown.count() == 50
    page.get_by_role("button", name="Show more").click()
    assert shown.count() == 86
    for query, found in (
        (unicodedata.normalize("NFD", "매일 CLAUDE"), 1),
        ("ｃｏｄｅｘ fact", 70),
        ("(.*", 0),
    ):
        page.get_by_role("searchbox").fill(query)
        assert page.get_by_role("status").inner_text() == f"{found} of 86 entries"
        assert shown.count() == min(found, 50)


def test_memory_stays_text_even_without_the_content_policy(lived_in, open_page):
    page = open_page(lived_in, bypass_csp=True)
    assert page.title() == "memory: memory report"
    assert [page.locator(each).count() for each in ("script", "h1", "img", "a:not([href^='#'])")] == [
        2,
        1,
        0,
        0,
    ]
    page.get_by_role("searchbox").fill("hacked")
    assert HOSTILE_TEXTS[1] in page.locator("#entries").text_content()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_has_contrast(lived_in, open_page, scheme):
    page = open_page(lived_in, viewport=PHONE, is_mobile=True, color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    paper = luminance(style(page, "section", "backgroundColor"))
    assert (paper < 0.2) == (scheme == "dark")
    for selector in ("section p", "section small"):
        darker, lighter = sorted([paper, luminance(style(page, selector, "color"))])
        assert lighter / darker >= 4.5


def test_an_empty_folder_and_a_browser_without_scripts(folder, lived_in, open_page):
    assert "No care is due." in open_page(folder).inner_text("main")
    assert open_page(lived_in, java_script_enabled=False).locator(".entries > li:visible").count() == 86


LATE = "The spare key hangs behind the boiler"


@pytest.fixture
def corrected(repo):
    long_note = (
        "---\nagent: gemini\ndate: 2026-01-02\n---\n# House\n\n" + "Paint dries slowly. " * 400 + f"{LATE}.\n"
    )
    files = {
        "house.md": long_note,
        "MEMORY.md": "- 배포를 금요일에 하지 않는다\n",
        "USER.md": "- Prefers green tea\n",
    }
    repo.commit(files, on="2026-02-03")
    memory = Memory(repo.root, today=date(2026, 4, 5))
    old = memory.remember("Rent is 900", agent="codex", file="house.md").place
    memory.remember("Rent is 950", agent="claude", supersedes=old)
    memory.retract(
        memory.remember("Bins go out on Monday", agent="codex", kind="gotcha").place,
        reason="The council changed it",
    )
    memory.retract("USER.md:1", reason="Coffee now")
    return repo


def found(page, query):
    page.get_by_role("searchbox").fill(query)
    return page.locator("#entries > li")


@pytest.mark.parametrize(
    ("query", "reason"), [("bins", "The council changed it"), ("green tea", "Coffee now")]
)
def test_a_retracted_memory_is_struck_through_with_its_reason(corrected, open_page, query, reason):
    page = open_page(corrected)
    assert [reason in each for each in found(page, query).locator(".standing").all_inner_texts()] == [True]
    assert style(page, "#entries .text", "textDecorationLine") == "line-through"


def test_a_match_is_marked_wherever_it_stands_with_its_own_author_and_date(corrected, open_page):
    page = open_page(corrected)
    late = found(page, "BOILER key")
    assert late.locator("mark").all_inner_texts() == ["key", "boiler"]
    assert len(late.inner_text()) < 500
    late.get_by_role("button").click()
    assert len(late.inner_text()) > 8000
    assert found(page, "950").locator("small").inner_text().startswith("2026-04-05 · claude")
    assert found(page, "배포는 금요일에 하나요?").locator("mark").all_inner_texts() == ["배포", "금요일에"]


def test_a_leak_comes_first_and_is_not_repeated(corrected, open_page):
    page = open_page(corrected.write({"keys.md": f"- Deploy with {TOKEN}\n"}))
    assert page.locator("main h3").first.inner_text() == "A password or a key is written in the memory"
    assert (TOKEN in page.content(), "No care is due" in page.inner_text("main")) == (False, False)


def test_what_is_due_is_told_without_commands(lived_in, open_page):
    text = open_page(lived_in).inner_text("body")
    assert ("The regular upkeep is overdue" in text, re.findall(r"(?:memtend|git) [a-z]+", text)) == (
        True,
        [],
    )


def test_filters_and_the_timeline_narrow_the_list(corrected, open_page):
    page = open_page(corrected)
    for name, value, count in (
        ("Agent", "codex", 2),
        ("Topic", "house", 3),
        ("Kind", "gotcha", 1),
        ("Status", "retracted", 2),
    ):
        page.get_by_label(name, exact=True).select_option(value)
        assert page.get_by_role("status").inner_text() == f"{count} of 7 entries"
        page.get_by_label(name, exact=True).select_option("")
    page.get_by_role("link", name="2026-02: 2 entries").click()
    expect(page.get_by_role("status")).to_have_text("2 of 7 entries")
    assert page.get_by_label("To", exact=True).input_value() == "2026-02-28"


def test_going_back_shows_the_same_results_again(corrected, open_page):
    page = open_page(corrected)
    page.keyboard.press("/")
    page.keyboard.type("rent 900")
    before = page.locator("#entries").inner_text()
    for leave in (
        page.get_by_role("link", name="See what holds now").click,
        page.get_by_role("link", name="budgets and trends").click,
        lambda: page.goto("about:blank"),
    ):
        leave()
        page.go_back()
        expect(page.get_by_role("searchbox")).to_have_value("rent 900")
        assert page.locator("#entries").inner_text() == before


def test_only_a_screenful_of_many_memories_is_laid_out(repo, open_page):
    page = open_page(repo.write({"episodes.jsonl": "".join(episode(f"Fact {n}") for n in range(21_000))}))
    assert (page.get_by_role("status").inner_text(), page.locator("#entries > li").count()) == (
        "21,000 of 21,000 entries",
        50,
    )
    assert found(page, "fact 20999").count() == 1
