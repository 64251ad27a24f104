import pytest

from memtend.parse.fields import spellings
from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.text import Text


def entries(text, shape, file_date=None):
    return MarkdownEntries(Markdown(Text(text)), {}, file_date).of_shape(shape)


def signatures(text, shape, file_date=None):
    def value(entry, name):
        return next((str(value) for _, value in entry.fields(spellings(name, {}))), None)

    found = entries(text, shape, file_date)
    return [(each.line, each.last_line, value(each, "agent"), value(each, "date")) for each in found]


def test_a_section_runs_to_the_next_heading_of_its_level():
    text = (
        "# Failures\n\nIntro.\n\n## 2026-05-02: Export\n- **Agent:** codex\n\n"
        "### Detail\n```\n## code\n```\n\n"
        "## Deploy\n作者：claude\n日期：2026年5月3日\n"
    )
    assert signatures(text, "section") == [(5, 11, "codex", "2026-05-02"), (13, 15, "claude", "2026年5月3日")]


def test_headings_that_only_group_sections_are_not_entries():
    text = "# Log\n## May\n### Export\n- by: codex\n## June\n### Deploy\n- by: claude\n"
    assert signatures(text, "section") == [(3, 4, "codex", None), (6, 7, "claude", None)]


def test_an_item_holds_its_sublist_and_takes_the_date_above_it():
    text = "## 2026-05-02\n- One (agent: codex)\n  - detail\n\n- Two (agent: claude, date: 2026-06-01)\n"
    assert signatures(text, "item") == [(2, 3, "codex", "2026-05-02"), (5, 5, "claude", "2026-06-01")]


def test_rows_are_those_of_the_log_and_not_of_its_legend():
    text = (
        "| 상태 | 뜻 |\n|---|---|\n| raw | 새것 |\n\n"
        "| 날짜 | 작성자 | 내용 |\n|---|---|---|\n| 2026.5.2 | `claude` | a \\| b |\n\n"
        "| 2026.5.3 | codex | c |\n"
    )
    assert signatures(text, "row") == [(7, 7, "claude", "2026.5.2"), (9, 9, "codex", "2026.5.3")]
    assert entries(text, "row")[0].data["내용"] == "a | b"


@pytest.mark.parametrize(
    "text",
    [
        "---\nagent: codex\ndate: 2026-05-02\n---\nText",
        "> A banner\n\n---\nAuthor: codex\ncreated_at: 2026-05-02\n---\nText",
        "---\nmetadata:\n  by: codex\n  updated: 2026-05-02\n---\nText",
        "# Note\n\n**記録者**: codex | **日付**: 2026-05-02",
        "# 2026-05-02\n\n| Field | Value |\n|---|---|\n| Agent | codex |",
    ],
)
def test_a_whole_note_is_signed_in_many_ways(text):
    assert signatures(text, "file") == [(1, text.count("\n") + 1, "codex", "2026-05-02")]


def test_the_date_in_a_file_name_counts():
    assert signatures("- One\n", "item", "2026-05-02") == [(1, 1, None, "2026-05-02")]


def test_a_retracted_entry_keeps_its_fields():
    text = "- ~~Fridays (agent: codex, date: 2026-05-02)~~ (now daily)\n"
    assert signatures(text, "item") == [(1, 1, "codex", "2026-05-02")]


def test_fields_in_code_and_comments_do_not_count():
    assert signatures("```\nagent: codex\n```\n<!-- date: 2026-05-02 -->", "file") == [(1, 4, None, None)]
