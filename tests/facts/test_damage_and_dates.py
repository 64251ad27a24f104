from support.garden import FACTS, JAPANESE, KOREAN, items, note
from support.samples import episode


def misread(text, encoding):
    return text.encode().decode(encoding, "replace").replace("\ufffd", "?")


def tags(*names):
    return "".join(f"</{name}>\n" for name in names)


DAMAGED = {
    "replacement characters": "- 토마토는 아침\ufffd\ufffd다 물을 준다\n",
    "Latin-1": items([misread("Le café est fermé l’été", "cp1252")]),
    "Korean as Western": items([misread(KOREAN[0], "latin-1")]),
    "Japanese as Shift JIS": items([misread(JAPANESE[0], "cp932")]),
    "Chinese as GBK": items([misread("黄瓜需要搭架子，周末以前完成。", "gbk")]),
    "question marks": "- ???? ??? ??? ????\n",
    "escapes": r"- \ud68c\uc758\ub294 10" + "\n",
    "NULs": note(FACTS[:1]).encode() + "- Stake the beans\r\n".encode("utf-16-le"),
    "written-out line breaks": r"# Today\n\n## Done\n- Watered the beans\n- Ordered mulch" + "\n",
    "a second front matter": "---\nname: a\n---\n---\nname: b\n---\nText\n",
    "closing tags": note(FACTS) + tags("content", "invoke"),
    "line numbers": "".join(f"{n:6}→- {each}\n" for n, each in enumerate(FACTS, 1)),
    "a runtime's signal": note(FACTS) + "\nHEARTBEAT_OK\n",
    "a heading twice": "# Garden\n\n## Beans\n\n## Beans\n- Stake them\n",
    "a cut description": "---\ndescription: The fix for issue #12 and what it broke\n---\nText\n",
    "a list in pieces": "---\ntags:\n- '[\"beans\"'\n- '\"leeks\"]'\n---\nText\n",
    "a flow list in pieces": "---\ntags: [\"['beans'\", \"'leeks']\"]\n---\nText\n",
    "a stub": '---\nname: ""\nmetadata:\n  node_type: memory\n---\nText\n',
    "a citation": "- Leeks tolerate frost :contentReference[oaicite:0]{index=0}\n",
}
SOUND = {
    "fields of one's own": '---\nname: ""\nmetadata:\n  node_type: memory\n  summary: Beans\n---\nText\n',
    "a saved chat": "User: Run it\n\nAssistant: It printed \ufffd\n",
    "quoted": "- Look for `\ufffd` and `\\n\\n- `\n\n"
    f"```\n     1|a\n     2|b\n     3|c\n{tags('invoke')}```\n",
    "a Windows path": r"- The notes are in C:\new\notes" + "\n",
    "an owner's own tag": f"<content>\n{FACTS[0]}\n{tags('content')}",
    "Portuguese": "- A MAÇÃ É DE SÃO PAULO, à 5°\n",
    "rare Han": "- 魑魅魍魎が跳梁跋扈する。饕餮纹是青铜器的纹饰\n",
    "a rule between sections": "---\nname: a\n---\nText\n\n---\n\nnote: more\n\n---\n",
    "a signal that is spoken of": "- Answer NO_REPLY to the bot\n\n```\nHEARTBEAT_OK\n```\n",
    "like headings": "# Beans\n\n## Beans\n- Stake them\n\n## Leeks\n- Wait\n\n## Leeks\n- Dig\n",
    "a quoted description": '---\ndescription: "The fix for issue #12"\nname: a # for now\n---\nText\n',
    "a comment": "---\ndescription: Notes on C# # one line\n---\ndescription: in #general\n",
    "lists of links": '---\nup:\n- \'[[0]]\'\n- "[[1]]"\ntags: ["beans", "leeks"]\n---\nText\n',
    "asking": "- Really?? Why???\n",
}


def notes(texts):
    return {f"memory/{number}.md": text for number, text in enumerate(texts)}


def test_damage_is_a_warning_when_it_is_new_and_no_news_later(repo):
    repo.commit()
    files = notes(DAMAGED.values())
    assert {
        each.path for each in repo.gate(files).findings if each[:2] == ("damaged-text", "warning")
    } == set(files)
    repo.commit()
    assert repo.gate({"memory/b.md": "Text\n"}).new == []


def test_look_alikes_of_damage_pass(repo):
    assert repo.write(notes(SOUND.values())).check().findings == []


def test_an_entry_file_may_spell_out_a_signal(repo):
    assert repo.write({"HEARTBEAT.md": "If nothing is due, answer:\n\nHEARTBEAT_OK\n"}).check().findings == []


def test_front_matter_that_is_wiped_is_a_warning_and_one_that_is_reworded_is_not(repo):
    described = "---\nname: beans\ndescription: How the beans are staked\n---\n"
    repo.commit({f"memory/{name}.md": described + note(FACTS) for name in "abc"})
    changes = {
        "memory/a.md": note(FACTS),
        "memory/b.md": "---\nname:\ndescription: ''\n---\n" + note(FACTS),
        "memory/c.md": "---\nsummary: Staking\n---\n" + note(FACTS),
    }
    assert repo.gate(changes).new == [f"memory/{name}.md:1 warning lost-memory" for name in "ab"]


def test_a_damaged_row_is_found(repo):
    assert (
        repo.write({"episodes.jsonl": episode(misread(KOREAN[0], "latin-1"))}).check().only.rule
        == "damaged-text"
    )


def dated(repo, files):
    repo.commit({"memory/2026-06-09.md": note(FACTS), "old.md": "- Sown (agent: codex, date: 2025-06-10)\n"})
    findings = repo.stage(files).check("--staged", "--base", "HEAD", "--today", "2026-06-10").findings
    return sorted((each.path, each.rule) for each in findings)


def test_odd_dates(repo):
    files = {
        "memory/2025-06-10.md": "- Ordered mulch\n",
        "memory/2026-10-06.md": "- Ordered mulch\n",
        "a/episodes.jsonl": episode(date="2027-01-05"),
        "b/episodes.jsonl": episode(date="2024-06-10"),
        "journal.md": "## 2025-06-10\n\nOrdered mulch\n",
    } | notes(
        [
            "- Ordered mulch (agent: codex, date: 2025-06-09)\n",
            "---\ncreated: 2026-12-01\n---\nOrdered mulch\n",
            "- The fair is on 2026-06-13 (Fri)\n",
            "- Friday, June 13, 2026 is the fair\n",
            "- 장날은 2026년 6월 13일 (금)\n",
            "- 2026년 6월 13일 금요일에 치과\n",
            "- 市は2026年6月13日（金）\n",
        ]
    )
    assert dated(repo, files) == [(path, "odd-date") for path in sorted(files)]


def test_dates_that_may_well_be_right(repo):
    files = {
        "memory/2026-06-11.md": "- It is tomorrow here already\n",
        "schedules/2026-07-01.md": "- The fair\n",
        "a.md": "- The fair is on 2027-06-12 (Sat) (agent: codex, date: 2026-06-10, expires: 2027-06-12)\n",
        "b.md": "- We moved in on 2025-06-10\n",
        "episodes.jsonl": episode(date="2026-03-01"),
        "old.md": None,
        "new.md": f"{note(FACTS)}- Sown (agent: codex, date: 2025-06-10)\n",
    }
    assert dated(repo, files) == []


def test_old_notes_that_are_brought_in_together_keep_their_years(repo):
    days = ("2025-01-05", "2025-02-06", "2025-03-07", "2025-06-10")
    assert dated(repo, {f"memory/{day}.md": "- Ordered mulch\n" for day in days}) == []


def test_a_commit_is_judged_by_its_own_day(repo):
    base = repo.commit(on="2025-06-01")
    repo.commit(
        {"episodes.jsonl": episode(date="2025-06-10") + episode("Later", date="2025-09-01")}, on="2025-06-10"
    )
    assert repo.check("--rev", "HEAD", "--base", base).brief == ["episodes.jsonl:2 warning odd-date"]
