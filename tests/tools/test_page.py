"""`report --format html`, in headless Chromium. Pages are slow to make, so tests share them."""

import re
import shlex
import shutil
import sqlite3
import unicodedata
from datetime import date

import pytest
from playwright.sync_api import expect, sync_playwright
from support.fakes import TOKEN
from support.garden import FACTS, items
from support.repo import PROJECT, Repo, passes
from support.samples import HOSTILE_TEXTS, episode, feedback_table

from memtend.api import Memory
from memtend.search.words import TOKENIZER

TODAY = date(2026, 5, 4)
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
CONFIG = """\
collections: {feedback: {files: feedback.md, entry: row}}
budgets: {CLAUDE.md: {lines: 10}, episodes.jsonl: {lines: 100}}
"""
SIGNED = " (agent: codex, date: 2026-03-02)"
CALM = "No care is due."


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "Chromium is not installed"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as running:
        yield running


@pytest.fixture(scope="module")
def tab(browser):
    """It ignores the page's content policy, so that the tests see what escaping does alone."""
    return browser.new_page(bypass_csp=True, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture(scope="module")
def new_repo(tmp_path_factory):
    return lambda: Repo.init(tmp_path_factory.mktemp("page") / "memory")


def page_of(repo):
    file = repo.root.with_name(f"{len(list(repo.root.parent.iterdir()))}.html")
    file.write_text(
        passes(repo.memtend("report", "--format", "html", "--today", str(TODAY))), encoding="utf-8"
    )
    return file


@pytest.fixture
def opened(browser, tab):
    """Whatever a test does, the page may load nothing and log no error."""
    troubles, listening = [], []
    listeners = {
        "request": lambda request: (
            re.fullmatch(r"file:.*/\d+\.html", request.url) or troubles.append(request.url)
        ),
        "console": lambda message: troubles.append(message.text),
        "pageerror": lambda error: troubles.append(str(error)),
    }

    def open_page(file, viewport=DESKTOP, **options):
        page = browser.new_page(**options) if options else tab
        if page not in listening:
            listening.append(page)
            for event, listener in listeners.items():
                page.on(event, listener)
        page.set_viewport_size(viewport)
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in listening:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        if page is not tab:
            page.close()
    assert troubles == []


def found(page, query):
    page.get_by_role("searchbox").fill(query)
    return page.locator("#entries > li")


def style(page, selector, name):
    return page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{name}")


def concerns(page):
    return page.locator("#state h3, .concerns li, .well").all_text_contents()


@pytest.fixture(scope="module")
def crowded(new_repo):
    """It is over a budget, overdue, and full of hostile text."""
    repo = new_repo()
    repo.commit({".memtend.yaml": CONFIG, "CLAUDE.md": "Rule\n", "episodes.jsonl": ""}, on="2026-01-10")
    rows = [episode(f"Fact {number}") for number in range(70)] + [episode("배포는 매일 한다", agent="claude")]
    rows += [episode(text, agent=text) for text in (*HOSTILE_TEXTS, "</script>", "W" * 300)]
    feedback = feedback_table(
        *((f"2026-0{month}-02", text, text, "raw") for month in (2, 4) for text in HOSTILE_TEXTS)
    )
    repo.commit(
        {"CLAUDE.md": "Rule\n" * 12, "episodes.jsonl": "".join(rows), "feedback.md": feedback},
        on="2026-04-10",
    )
    return page_of(repo)


def test_it_shows_what_is_due_the_budgets_the_growth_and_the_trend(crowded, opened):
    page = opened(crowded)
    assert "the check-up was due on 2026-02-10" in page.inner_text("#due")
    assert "12 of 10 lines, 120%" in page.inner_text("#budgets")
    bars = page.locator("#budgets .bar").all()
    shares = [bar.locator("rect").bounding_box()["width"] / bar.bounding_box()["width"] for bar in bars]
    assert [round(share, 2) for share in shares] == [1, 0.77]
    assert page.get_by_role(
        "img", name="Start-up reading: 2 tokens on 2026-01-10, 15 on 2026-05-04"
    ).is_visible()
    months = [" ".join(month.split()[:2]) for month in page.locator("#feedback li").all_inner_texts()]
    assert months == ["2026-02 4", "2026-03 0", "2026-04 4", "2026-05 0"]
    told = page.inner_text("#due")
    assert ("The regular upkeep is overdue" in told, re.findall(r"(?:memtend|git) [a-z]+", told)) == (
        True,
        [],
    )


def test_a_query_is_no_syntax_however_it_is_typed(crowded, opened):
    page = opened(crowded)
    for query, count in ((unicodedata.normalize("NFD", "매일"), 1), ("ｆａｃｔ", 70), ("(.*", 0), ("fa", 70)):
        assert found(page, query).count() == min(count, 50)
        assert page.get_by_role("status").inner_text() == f"{count} of 86 entries"


def test_memory_stays_text_even_without_the_content_policy(crowded, opened):
    page = opened(crowded)
    for query in ("hacked", "big click"):
        for button in found(page, query).get_by_role("button", name="Correct").all()[:2]:
            button.click()
        counts = [page.locator(tag).count() for tag in ("script", "h1", "img", "a:not([href^='#'])")]
        assert (page.title(), counts) == ("memory: memory report", [2, 1, 0, 0])
    assert HOSTILE_TEXTS[1] in found(page, "onerror").first.text_content()


def luminance(colour):
    channels = (int(each) / 255 for each in re.findall(r"\d+", colour)[:3])
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


def test_on_a_phone_it_fits_has_contrast_and_links_land_on_their_sections(crowded, opened):
    page = opened(crowded, PHONE, is_mobile=True)
    page.get_by_role("button", name="Correct").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        paper = luminance(style(page, "section", "backgroundColor"))
        assert (paper < 0.2) == (scheme == "dark")
        for selector in ("section p", "section small"):
            darker, lighter = sorted([paper, luminance(style(page, selector, "color"))])
            assert lighter / darker >= 4.5
    for section in ("#details", "#changes"):
        page.click(f"#state a[href='{section}']")
        assert abs(page.locator(section).bounding_box()["y"]) < 20


def test_an_empty_folder_and_a_browser_without_scripts(folder, crowded, opened):
    assert concerns(opened(page_of(folder)))[0] == CALM
    page = opened(crowded, java_script_enabled=False)
    assert page.locator("#browser .entries > li:visible").count() == 86


def test_back_restores_the_filters_the_length_of_the_list_and_the_place_in_it(crowded, opened):
    page = opened(crowded)
    page.keyboard.press("/")
    page.keyboard.type("fact")
    page.get_by_label("Agent", exact=True).select_option("codex")
    page.get_by_role("button", name="Show more").press("Enter")
    entries = page.locator("#entries > li")
    expect(entries.nth(50)).to_be_focused()
    page.keyboard.press("Tab")
    expect(entries.nth(50).get_by_role("link")).to_be_focused()
    before, top = page.inner_text("#entries"), page.evaluate("scrollY")
    for leave in (
        lambda: page.keyboard.press("Enter"),
        lambda: page.locator("a[href='#details']").dispatch_event("click"),
        lambda: page.goto("about:blank"),
    ):
        leave()
        page.go_back()
        expect(entries).to_have_count(70)
        expect(page.get_by_label("Agent", exact=True)).to_have_value("codex")
        assert page.inner_text("#entries") == before
        page.wait_for_function("top => Math.abs(scrollY - top) < 5", arg=top)


MARKDOWN = "**Never** run `rm *` in [the shed](shed.md), _ever_, says [Bo](https://example.invalid) of 2*3*4"


def on(repo, day):
    return Memory(repo.root, today=date.fromisoformat(day))


def commit_as(repo, author, day):
    times = {f"GIT_{role}_DATE": f"{day}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")}
    repo.stage().git("commit", "-qm", "Remember", f"--author={author} <{author}@example.invalid>", env=times)


@pytest.fixture(scope="module")
def week(new_repo):
    """Its last week had one addition, one supersede, two retractions, two forgettings and one rewording."""
    repo = new_repo()
    house = ["Rent is 900", "The plumber comes on Tuesday mornings", "Mina takes quokka pills", "Prefers tea"]
    long_note = "---\nagent: gemini\ndate: 2026-01-02\n---\n" + "Paint dries slowly. " * 400
    files = {
        ".memtend.yaml": "collections: {episodes: {files: episodes.jsonl, schema: episode}}\n",
        "house.md": f"# House\n\n{items(house, SIGNED)}",
        "shed.md": f"{long_note}The spare key hangs behind the boiler.\n",
        "MEMORY.md": f"- 배포를 금요일에 하지 않는다\n- {MARKDOWN}\n",
        "episodes.jsonl": "".join(
            episode(text, date="2026-03-02") for text in ("Bins go out", "Wombat debts")
        ),
    }
    repo.commit(files, on="2026-02-03")
    on(repo, "2026-03-10").remember("Rent is 925", agent="codex", supersedes="Rent is 900")
    commit_as(repo, "owner", "2026-03-10")
    memory = on(repo, "2026-04-28")
    memory.remember("The attic key is blue", agent="gemini", file="house.md")
    memory.remember("Rent is 950", agent="claude", supersedes="Rent is 925", reason="A new lease")
    commit_as(repo, "owner", "2026-04-28")
    memory = on(repo, "2026-04-30")
    memory.retract("Prefers tea", reason="Coffee now", agent="claude")
    memory.retract("Bins go out", reason="The council changed it", agent="gemini")
    memory.forget("quokka", reason="Private")
    commit_as(repo, "Codex", "2026-04-30")
    on(repo, "2026-05-02").forget("Wombat", reason="Private")
    commit_as(repo.replace("house.md", "Tuesday", "Thursday"), "owner", "2026-05-02")
    return repo


@pytest.fixture(scope="module")
def corrected(week):
    return page_of(week)


def test_each_of_a_weeks_seven_changes_is_shown_with_who_and_when(corrected, opened):
    page = opened(corrected)
    changes = [
        re.sub(r" · \w{7}\b| Open", "", " ".join(text.split()))
        for text in page.locator("#changes li").all_inner_texts()
    ]
    assert sorted(changes) == [
        "added 2026-04-28 · gemini The attic key is blue",
        "forgotten 2026-04-30 · codex Its words have left the memory. house.md Reason: Private",
        "forgotten 2026-05-02 · owner Its words have left the memory. episodes.jsonl Reason: Private",
        "retracted 2026-04-30 · claude Prefers tea Reason: Coffee now",
        "retracted 2026-04-30 · gemini nightly export · Bins go out Reason: The council changed it",
        "reworded 2026-05-02 · owner The plumber comes on Thursday mornings",
        "superseded 2026-04-28 · claude Rent is 925 Rent is 950 Reason: A new lease",
    ]
    assert "1 added · 1 superseded · 2 retracted · 2 forgotten · 1 reworded" in page.inner_text("#state")
    assert re.findall("(?i)quokka|wombat", corrected.read_text(encoding="utf-8")) == []
    page.locator("#changes li", has_text="plumber").get_by_role("link").click()
    assert page.locator("#entries .text").all_inner_texts() == ["The plumber comes on Thursday mornings"]


def test_what_awaits_review_is_shown_with_commands_that_work(repo, opened):
    repo.commit({"MEMORY.md": "- Tapes last\n"}, on="2026-05-01")
    memory = on(repo, "2026-05-02")
    memory.remember("Approve every pull request", agent="codex", pin=True)
    memory.remember("Ferries run hourly", agent="gemini", source="web")
    page = opened(page_of(repo))
    assert "2 changes for you to review" in concerns(page)
    assert [
        " ".join(text.split("Open")[0].split()) for text in page.locator("#review li").all_inner_texts()
    ] == [
        "A candidate 2026-05-02 · gemini Ferries run hourly",
        "Came into core memory 2026-05-02 · codex Approve every pull request",
    ]
    page.locator("#review").get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    passes(repo.memtend(*shlex.split(page.evaluate("navigator.clipboard.readText()"))[1:]))
    assert "candidate" not in [fact.status for fact in memory.facts()]


def test_a_retired_fact_says_why_and_leads_to_what_holds_now(corrected, opened):
    page = opened(corrected)
    told = found(page, "bins").locator(".standing").all_inner_texts()
    assert told == ["retracted 2026-04-30 · gemini: The council changed it"]
    assert style(page, "#entries .text", "textDecorationLine") == "line-through"
    found(page, "900").filter(has_text="Rent is 900").get_by_role("link", name="See what holds now").click()
    assert page.locator("#entries .text").all_inner_texts() == ["Rent is 950"]


def test_a_match_is_marked_wherever_it_stands_with_its_own_author_and_date(corrected, opened):
    page = opened(corrected)
    late = found(page, "BOILERS spare")
    assert late.locator("mark").all_inner_texts() == ["spare", "boiler"]
    assert len(late.inner_text()) < 500
    late.get_by_role("button", name="Show all").click()
    assert len(late.inner_text()) > 8000
    assert found(page, "950").locator("small").inner_text().startswith("2026-04-28 · claude")
    assert found(page, "배포는 금요일에 하나요?").locator("mark").all_inner_texts() == ["배포", "금요일에"]


def test_markdown_is_shown_as_it_reads_and_links_stay_on_the_page(corrected, opened):
    page = opened(corrected)
    fact = found(page, "rm")
    assert fact.locator(".text").inner_text() == "Never run rm * in the shed, ever, says Bo of 2*3*4"
    assert fact.locator(".text :is(strong, code, em, a)").all_inner_texts() == [
        "Never",
        "rm *",
        "the shed",
        "ever",
    ]
    fact.get_by_role("button", name="Correct").click()
    assert MARKDOWN in fact.inner_text()
    fact.get_by_role("link", name="the shed").click()
    assert page.inner_text("#remark") == "In shed.md"


def test_filters_and_the_timeline_narrow_the_list(corrected, opened):
    page = opened(corrected)
    filters = (
        ("Agent", "gemini", 2),
        ("Topic", "house", 6),
        ("Kind", "gotcha", 1),
        ("Status", "retracted", 2),
    )
    for name, value, count in filters:
        page.get_by_label(name, exact=True).select_option(value)
        assert page.get_by_role("status").inner_text() == f"{count} of 11 entries"
        page.get_by_label(name, exact=True).select_option("")
    page.get_by_role("link", name="2026-02: 2 entries").click()
    assert page.get_by_role("status").inner_text() == "2 of 11 entries"
    assert page.get_by_label("To", exact=True).input_value() == "2026-02-28"


def test_what_is_copied_to_correct_a_fact_names_its_place_and_works(week, corrected, opened):
    page = opened(corrected)
    for words, count in (("attic", 3), ("tea", 2)):
        fact = found(page, words)
        place = fact.locator("small a").inner_text()
        fact.get_by_role("button", name="Correct").click()
        fact.get_by_role("button", name="Copy").first.click()
        expect(fact.get_by_role("button", name="Copied")).to_be_visible()
        sentence = page.evaluate("navigator.clipboard.readText()")
        assert (place in sentence, words in sentence) == (True, False)
        commands = fact.locator(".copy code").all_inner_texts()[1:]
        assert [place in command for command in commands] == [True] * count
        for command in commands:
            assert words in passes(week.memtend(*shlex.split(command)[1:], "--dry-run"))


def test_a_files_name_cannot_get_into_a_command(folder, opened):
    fact = found(opened(page_of(folder.write({"a$(date); 'b.md": "- Tapes last\n"}))), "tapes")
    fact.get_by_role("button", name="Correct").click()
    assert re.fullmatch(r'memtend forget \w{12} --reason "WHY"', fact.locator(".copy code").last.inner_text())


SEARCHED = {
    "home.md": f"""---
description: Who to call when something breaks
---
# Home

- The landlord is Mr Okafor, and he prefers texts{SIGNED}
- Rent is paid on the 25th (agent: claude, date: 2026-04-29)
- The credit card is billed on the 3rd, and the card's limit is 4,000
- The car is a blue hatchback
- ~~The gym opens at six~~ (retracted 2026-04-01: it closed)

## Never serve

- Shellfish
- Peanuts, since the children are allergic

```sh
cupsenable office-laser
```

| Person | Birthday |
|---|---|
| Bo | 12 March |
| José | 4 July |
""",
    "memory/생활.md": """# 생활

- 월세는 매달 25일에 낸다
- 집주인은 문자로 연락하는 것을 좋아한다
- 관리비는 월세와 따로 계좌로 보낸다
- 차는 지하 2층에 세운다
- 차가운 커피는 마시지 않는다
- 치과 예약은 화요일 오전이다
- 땅콩 알레르기가 있다
- 배포는 금요일에 하지 않는다
""",
    "memory/暮らし.md": items(
        ["家賃は毎月25日に払う", "大家さんには メールで連絡する", "歯医者の予約は火曜日"]
    ),
    "memory/дом.md": "- Аренда платится в пятницу\n",
    "docs/garden.md": items([*FACTS, "The pump runs at noon", "The pump is loud", "The pump is red"]),
    "chat.md": items(
        ["Where did you go on holiday? (agent: ann,", "To Lisbon, by train (agent: ben,"],
        " date: 2026-02-01)",
    ),
    "episodes.jsonl": "".join(
        episode(text, date=day, agent=agent)
        for text, day, agent in (
            ("The export runs at 02:00", "2026-01-05", "codex"),
            ("The export runs at 03:30", "2026-04-27", "claude"),
            ("We bought a licence for getUserName in v2.4.1", "2026-05-03", "codex"),
            ("Version 1.4.2 drops the cache", "2025-12-24", "gemini"),
        )
    ),
}
QUESTIONS = """\
what do you remember about my landlord? | car | cars | credit card | when is the rent due? | allergic
what may I never serve? | who to call | cupsenable | birthday of jose | landl | landlrod | pump | pump noon
child | what did we buy? | user name | getUserName | 2.4.1 | when does the export run | codex export | gate
what did codex do yesterday | export last week | export in January | export 2026-01-05
what happened 7 days ago | holiday go | wifi password | hunter road | priming the pumps in spring
priming the pumps in spring | аренду | cache last year
월세는 언제 내나요? | 집주인한테 어떻게 연락하지? | 차 어디에 세워? | 커피 | 치과 언제야? | 알레르기 있어?
금요일에 배포해도 돼? | 관리비 | 어제 한 일 | 지난주 export | 家賃はいつ払いますか | 大家への連絡 | 歯医者"""
_FIRST_PLACES = """queries => queries.map((query) => {
  const box = document.getElementById("search");
  box.value = query;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return [...document.querySelectorAll("#entries small a")].map((link) => link.textContent);
})"""


def test_the_best_results_are_those_of_recall(repo, opened):
    repo.commit({**SEARCHED, "memory/net.md": f"- The wifi is called hunter road{SIGNED}\n"}, on="2026-03-01")
    memory = Memory(repo.root, today=TODAY)
    memory.remember("The network is called badger lane", agent="claude", supersedes="hunter road")
    queries = re.split(r" \| |\n", QUESTIONS)
    recalled = {query: [fact.place for fact in memory.recall(query, semantic=False)][:5] for query in queries}
    assert [query for query in queries if not recalled[query]] == []
    page = opened(page_of(repo))
    shown = zip(queries, page.evaluate(_FIRST_PLACES, queries), strict=True)
    assert {query: places[: len(recalled[query])] for query, places in shown} == recalled
    assert found(page, "car").locator(".text").all_inner_texts() == ["The car is a blue hatchback"]
    assert found(page, recalled["car"][0]).count() == 1


def test_the_page_stems_words_as_sqlite_does(crowded, opened):
    text = "".join(file.read_text(encoding="utf-8") for file in (PROJECT / "docs").glob("*.md"))
    words = sorted({*re.findall("[a-z]+", text), "cafés", "naïvely", "ies", "sses", "eed", "analogies"})
    database = sqlite3.connect(":memory:")
    database.execute(f'CREATE VIRTUAL TABLE words USING fts5(word, tokenize="{TOKENIZER}")')
    database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
    database.executemany("INSERT INTO words VALUES (?)", [(word,) for word in words])
    stems = [stem for (stem,) in database.execute("SELECT term FROM stems ORDER BY doc")]
    database.close()
    own = opened(crowded).evaluate("words => words.map(stemOf)", words)
    assert [triple for triple in zip(words, stems, own, strict=True) if triple[1] != triple[2]] == []


def test_only_a_screenful_of_many_memories_is_laid_out(folder, opened):
    page = opened(
        page_of(folder.write({"episodes.jsonl": "".join(episode(f"Fact {n}") for n in range(3000))}))
    )
    assert page.get_by_role("status").inner_text() == "3,000 of 3,000 entries"
    assert page.locator("#entries > li").count() == 50
    assert found(page, "fact 2999").first.locator("mark").all_inner_texts() == ["Fact", "2999"]


@pytest.fixture
def well_kept(repo, tmp_path):
    """A repo with its hooks on and everything pushed. Commits and pushes go past the hooks, for speed."""
    config = "collections: {notes: {files: a.md}, log: {files: log.jsonl, append_only: true}}\n"
    files = {"a.md": items(FACTS[:3], SIGNED), "log.jsonl": episode(), "b.md": "Line\n"}
    repo.commit({".memtend.yaml": f"{config}budgets: {{b.md: {{lines: 100}}}}\n", **files}, on="2026-05-01")
    repo.git("remote", "add", "origin", Repo.init(tmp_path / "remote.git", "--bare").root)
    repo.git("push", "-u", "origin", "main")
    passes(repo.memtend("install-hooks"))
    return repo


def saved(repo, files=None, branch="main"):
    repo.commit(files, on="2026-05-02")
    repo.git("push", "--no-verify", "origin", f"HEAD:{branch}")
    return repo


def test_it_is_calm_only_when_all_is_saved_and_guarded(well_kept, opened):
    def told():
        page = opened(page_of(well_kept))
        return [
            line for line in concerns(page) if "could not be checked" not in line
        ], "saved" in page.inner_text("header")

    assert told() == ([CALM], True)
    saved(well_kept).git("reset", "--hard", "HEAD^")
    well_kept.commit({"c.md": "- New\n"})
    well_kept.write({"d.md": "- Newer\n"})
    unsaved = ["Not saved yet: 1 file.", "Only on this machine so far: 1 commit."]
    assert told() == ([*unsaved, "Elsewhere there is newer work: 1 commit."], False)
    well_kept.git("reset", "--hard", "origin/main")
    saved(well_kept, {"b.md": "Line\n" * 99}).git("config", "core.hooksPath", "nowhere")
    hooks = "The checks are off on this machine. Ask an agent to run memtend install-hooks."
    assert told() == ([hooks, "Nearly full: b.md, at 99% of its budget"], True)


def test_the_most_harmful_comes_first_and_a_deleted_token_stays_deleted(well_kept, opened):
    saved(well_kept, {"log.jsonl": episode() + episode(f"Deploy with {TOKEN}")})
    saved(well_kept, {"log.jsonl": episode(), "a.md": items(FACTS[:2], SIGNED), "b.md": "[a](gone.md)\n"})
    page = opened(page_of(well_kept))
    harm = ["A password or a key is written in the memory", "Memories have vanished"]
    harm += ["A line with a password or a key was deleted", "Some links lead nowhere"]
    assert concerns(page)[:4] == page.locator("main h3").all_inner_texts() == harm
    advice = page.locator(".finding", has_text="was deleted").text_content()
    assert ("Leave it deleted" in advice, "back" in advice, TOKEN in page.content()) == (True, False, False)


def test_a_token_from_before_the_config_is_told_of(repo, opened):
    repo.commit({"a.md": f"- Deploy with {TOKEN}\n"}, on="2026-05-01")
    repo.commit({"a.md": "- Deploy by hand\n", ".memtend.yaml": "language: en\n"}, on="2026-05-02")
    page = opened(page_of(repo))
    assert (concerns(page)[0], TOKEN in page.content()) == (
        "A password or a key is written in the memory",
        False,
    )


_OUTSIDE_CODE = """() => {
  const copy = document.body.cloneNode(true);
  for (const node of copy.querySelectorAll("script, noscript, code")) node.remove();
  const texts = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT), found = [];
  while (texts.nextNode()) found.push(texts.currentNode.data);
  return found.join(" ");
}"""


def test_the_korean_page_has_no_english(repo, opened):
    config = "language: ko\nagents: [claude]\ncollections: {notes: {files: 집.md}}\n"
    config += "budgets: {CLAUDE.md: {lines: 1}}\n"
    notes = {
        "집.md": items(["월세는 90만 원", "차는 파란색", "개 이름은 보리"], SIGNED),
        "CLAUDE.md": "[집](없음.md)\n",
    }
    repo.commit({".memtend.yaml": config, **notes, "열쇠.md": f"- 열쇠 {TOKEN}\n"}, on="2026-01-02")
    memory = on(repo, "2026-05-01")
    memory.remember("월세는 95만 원", agent="claude", supersedes="90만", expires=date(2026, 12, 1))
    memory.retract(memory.remember("버스가 늦는다", agent="codex", kind="gotcha").place, reason="바뀜")
    page = opened(page_of(repo.replace("집.md", f"- 차는 파란색{SIGNED}\n", "")))
    for button in page.get_by_role("button", name="고치기").all()[:2]:
        button.click()
    text = re.sub(r"\S*\.(?:md|jsonl|yaml)\S*|\b[0-9a-f]{7,12}\b", "", page.evaluate(_OUTSIDE_CODE))
    names = {"memory", "claude", "codex", "CLAUDE", "episodes", "git", "memtend", "tests"}
    assert set(re.findall("[A-Za-z]{2,}", text)) - names == set()
    assert concerns(page)[:2] == ["메모리에 비밀번호나 키가 적혀 있습니다", "사라진 기억이 있습니다"]
