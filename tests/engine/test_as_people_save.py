"""How a file was saved, and what it is called, changes no result."""

import unicodedata

import pytest
from support.fakes import TOKEN
from support.repo import Repo
from support.samples import as_windows_saves, episode, linux_only

FILES = {
    ".memtend.yaml": (
        "budgets: {INDEX.md: {tokens: 5, bytes: 20}}\n"
        "collections:\n  notes: {files: 'notes/*.md', require: [agent, date]}\n"
        "  feedback: {files: feedback.md, entry: row, require: [date, status]}\n"
    ),
    "INDEX.md": "[good](notes/good.md#배포) [bad](notes/bad.md#none)\n\n- `notes/none.md`\n",
    "notes/good.md": "---\nagent: codex\ndate: 2026-05-02\n---\n# 배포\n```\n[it](none.md)\n```\n",
    "notes/bad.md": f"{TOKEN}\n작성자: claude\n날짜: 2026년 2월 30일\n",
    "notes/stray.md": "---\nagent: a: b\ndate: 2026-05-02\n---\n",
    "feedback.md": "| 날짜 | 상태 |\n|---|---|\n| 2026.5.2 | raw |\n| 2026.5.3 | |\n",
    "episodes.jsonl": episode() + episode(kind="tip") + episode(ref="notes/none.md"),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    report = Repo.init(tmp_path_factory.mktemp("clean")).write(FILES).check()
    assert len(report.findings) == 10, report.brief
    return report


@pytest.mark.parametrize(
    "saved",
    [
        as_windows_saves,
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
    ],
    ids=["both", "BOM", "CRLF", "CR"],
)
def test_a_bom_and_line_endings(repo, clean, saved):
    assert repo.write({path: saved(text) for path, text in FILES.items()}).check() == clean


def test_blank_lines(repo, clean):
    spaced = {path: f"\n{text}\n \n" for path, text in FILES.items() if path != "INDEX.md"}
    spaced["episodes.jsonl"] = FILES["episodes.jsonl"].replace("\n", "\n\n")
    report = repo.write(FILES | spaced).check()
    assert [each.message for each in report.findings] == [each.message for each in clean.findings]


@pytest.mark.parametrize("name", ["메모", "メモ帳", "my notes", "-notes", "笔记（旧）"])
def test_file_names(repo, name):
    repo.commit({"INDEX.md": f"[a](<{name}/{name}.md>) [[{name}]]\n", f"{name}/{name}.md": "[it](none.md)\n"})
    for source in ([], ["--staged"], ["--rev", "HEAD"], ["--", f"{name}/{name}.md"]):
        assert repo.check(*source).brief == [f"{name}/{name}.md:1 error broken-reference"]


@linux_only
def test_a_glob_matches_a_name_that_macos_decomposed(repo):
    name = unicodedata.normalize("NFD", "일지.md")
    repo.write({".memtend.yaml": "budgets: {일지.md: {lines: 1}}\n", name: "One\nTwo\n"})
    assert repo.check().brief == [f"{name}:1 error size-budget"]


def test_a_locale_without_utf8(repo):
    repo.write({"메모.md": "[it](없음.md)\n"})
    result = repo.memtend("check", env={"LC_ALL": "C", "PYTHONIOENCODING": "cp949"}, own_process=True)
    assert result.out.startswith("메모.md:1:1: error broken-reference: `없음.md` does not exist\n")
