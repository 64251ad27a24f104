import pytest
from support.batch import findings_by_case
from support.repo import Repo
from support.samples import as_windows_saves

CONFLICT = "\n".join(["<" * 7 + " HEAD", '{"a": 1}', "=" * 7, '{"a": 2}', ">" * 7 + " theirs"])

# Each case, with the line, the column and a part of the message.
BAD_JSONL = {
    '{"a": 1}{"a": 2}': (1, 9, "two records are glued on one line"),
    '{"a": 1}\n{"a": "한글"} {"a": 2}': (2, 13, "two records are glued on one line"),
    '{"a": "cut': (1, 11, "cut off"),
    '{"a": 1,}': (1, 8, "a comma has nothing after it"),
    "{'a': 1}": (1, 2, "`'` is used as a quote"),
    "{“a”: 1}": (1, 2, "`“` is used as a quote"),
    '{""a"": 1}': (1, 4, "its quotes are doubled"),
    '{"a": "say "hi""}': (1, 13, "a quote ends a string early"),
    '{"a": "C:\\Users"}': (1, 10, "a backslash starts no known escape"),
    '{"a": "x\ty"}': (1, 9, "a raw tab"),
    '{"a": NaN}': (1, 7, "`NaN` is not a JSON value"),
    '{"a": True}': (1, 7, "this is not a JSON value"),
    '{"a": 1, "a": 2}': (1, 10, "the key `a` is there twice"),
    "{a: 1}": (1, 2, "a key is not in double quotes"),
    "# remark": (1, 1, "JSON has no comments"),
    '{\n  "a": 1\n}': (1, 1, "spread over several lines"),
    CONFLICT: (1, 1, "merge conflict marker"),
}
GOOD_JSONL = [
    '{"a": 1}\n\n   \n{"a": 2}',
    '{"a": "}{"}',
    '{"a": "line\u2028separator"}',
    '{"a": 1}\n\ufeff{"a": 2}',
    '[1, 2]\n"text"',
    "",
]
BAD_NOTES = {
    "---\ntitle: Fix: the export\n---": (2, "the value of `title` needs quotes"),
    "---\na: 1\na: 2\n---": (3, "the key `a` is there twice"),
    "---\na:\n\tb: 1\n---": (3, "indented with a tab"),
    '---\na: "open\nb: 2\n---': (2, "not valid YAML"),
    "---\nagent: claude\n\n# Title": (1, "never closed"),
    "---\na: &x 1\nb: *x\n---": (3, "is a YAML alias"),
    "---\nname: a\n\n## Part\n- **Bold:** text\n\n---": (5, "not valid YAML"),
    "---\nTitle: Plans: 2027\n## draft\n---": (2, "needs quotes"),
    "> A banner\n\n---\nname: a: b\n---": (4, "needs quotes"),
    f"Text.\n\n{CONFLICT}": (3, "merge conflict marker"),
}
GOOD_NOTES = [
    "---\nagent: claude\ntags: [a, b]\nnested:\n  key: no\n---\nText.",
    "---\n---\nText.",
    '---\nDate: 2026-05-02\nTaskRef: "Audit"\n\n## Learnings:\n- **Audit:** it passed\n\n---',
    "---\n\nA rule, then prose: with a colon, and: another.\n\n---",
    "Text.\n\n---\nNot: front: matter\n---",
    "---\ndate: {{date}}\ntitle: <% tp.title %>\n---",
    f"```\n{CONFLICT}\n```",
    "Title\n=======\n\n>>>>>>> > deep quote",
]


@pytest.fixture(scope="module")
def jsonl(tmp_path_factory):
    repo = Repo.init(tmp_path_factory.mktemp("jsonl"))
    return findings_by_case(repo, [*BAD_JSONL, *GOOD_JSONL], "--select", "syntax", path="case{}.jsonl")


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    repo = Repo.init(tmp_path_factory.mktemp("notes")).write({".memtend.yaml": "references: strict\n"})
    return findings_by_case(repo, [*BAD_NOTES, *GOOD_NOTES], "--select", "syntax")


@pytest.mark.parametrize(("case", "expected"), BAD_JSONL.items())
def test_a_bad_record_is_named_for_what_it_is(jsonl, case, expected):
    [finding] = jsonl[case]
    assert (finding.severity, finding.line, finding.column) == ("error", *expected[:2])
    assert expected[2] in finding.message


@pytest.mark.parametrize("case", GOOD_JSONL)
def test_sound_jsonl_passes(jsonl, case):
    assert jsonl[case] == []


@pytest.mark.parametrize(("case", "expected"), BAD_NOTES.items())
def test_a_bad_note_is_named_for_what_it_is(notes, case, expected):
    [finding] = notes[case]
    assert (finding.severity, finding.line) == ("error", expected[0])
    assert expected[1] in finding.message


@pytest.mark.parametrize("case", GOOD_NOTES)
def test_a_sound_note_passes(notes, case):
    assert notes[case] == []


def test_comments_pass_only_in_json_that_is_known_to_take_them(repo):
    text = '{\n  // why\n  "a": [1,],\n}\n'
    repo.write(dict.fromkeys(["task.json", "tsconfig.json", ".vscode/settings.json", "own.jsonc"], text))
    assert repo.check().brief == ["task.json:2 warning syntax"]


def test_a_fence_that_swallows_the_rest_of_a_note_is_a_warning(repo):
    assert repo.write({"a.md": "Text.\n\n```\ncode\n\n[it](none.md)\n"}).check().brief == [
        "a.md:3 warning syntax"
    ]


@pytest.mark.parametrize("saved", [str, as_windows_saves])
def test_fix_adds_the_final_line_break_in_the_files_own_style(repo, saved):
    repo.write({"log.jsonl": saved('{"a": 1}\n{"a": "끝"}')})
    assert repo.check().brief == ["log.jsonl:2 warning syntax"]
    assert repo.check("--fix").brief == []
    assert repo.read("log.jsonl") == saved('{"a": 1}\n{"a": "끝"}\n')


@pytest.mark.parametrize(
    ("encoding", "line", "hint"),
    [("cp949", 2, "CP949"), ("cp932", 2, "CP932"), ("utf-16", 1, "UTF-16"), ("utf-16-le", 1, "UTF-16")],
)
def test_another_encoding_is_one_finding_that_says_how_to_convert(repo, encoding, line, hint):
    finding = repo.write({"note.md": "# Title\n日本 [it](none.md)\n".encode(encoding)}).check().only
    assert (finding.rule, finding.severity, finding.line) == ("syntax", "error", line)
    assert hint in finding.remedy


def test_a_binary_file_is_not_text_in_a_wrong_encoding(repo):
    assert repo.write({"chart.png": b"\x89PNG\r\n\x1a\n\0\0\xff\xfe"}).check().brief == []


def test_deep_nesting_gets_a_finding(repo):
    deep = "[" * 100_000
    repo.write({"a.json": deep, "b.md": f"---\na: {deep[:500]}\n---\n", "c.md": ">" * 500 + " deep\n"})
    assert [(each.path, "nested" in each.message) for each in repo.check().findings] == [
        ("a.json", True),
        ("b.md", True),
    ]


def test_an_empty_json_file_blocks_only_where_a_record_is_expected(repo):
    config = "collections: {tasks: {files: inbox/, schema: task}}\n"
    repo.write({".memtend.yaml": config, "inbox/done/T1.json": "", "state.json": ""})
    assert repo.check().brief == ["inbox/done/T1.json:1 error syntax", "state.json:1 warning syntax"]


RULE_FILE = "---\ndescription: Beds: how to name them\nglobs: **/*.md, *.json\n---\nBy the compass.\n"


AS_READ = {
    ".cursor/rules/beds.mdc": (RULE_FILE, None),
    ".windsurf/rules/beds.md": (RULE_FILE, None),
    "beds.md": (RULE_FILE, "note"),
    "vault/beds.md": (RULE_FILE, "warning"),
    "vault/.obsidian/app.json": ("{}", None),
    "skills/beds/SKILL.md": (RULE_FILE, "error"),
    ".claude/agents/beds.md": (RULE_FILE, "error"),
    ".claude/settings.json": ('{"hooks": {},}', "error"),
    "ruled.md": ("---\nTask: bake\n- **Heat**: first\n---\nTask: cool\n", None),
    "korean.md": ("---\n날짜: 2026-01-02\n\n배운 점:\n- **예열**: 먼저 한다\n", None),
    "dated.md": ("---\nDate: 2026-01-02\nWorked on it all day.\n", None),
    "nan.json": ('{"ratio": Infinity, "mean": NaN}\n', "note"),
    "comma.json": ('{"mean": NaN,}\n', "warning"),
    "merged.json": (CONFLICT, "error"),
    "header.jsonl": ('# One JSON object on each line\n{"a": 1}\n', "note"),
    "remark.jsonl": ('{"a": 1}\n# One JSON object on each line\n', "error"),
    "testdata/bad.jsonl": ('{"a"\n', "warning"),
    "export.csv": ("číslo;název\n".encode("cp1250"), "note"),
}


def test_a_flaw_blocks_only_where_a_log_or_an_agents_loader_suffers(repo):
    def found():
        return {finding.path: finding.severity for finding in repo.check("--select", "syntax").findings}

    repo.write({path: text for path, (text, _) in AS_READ.items()})
    assert found() == {path: severity for path, (_, severity) in AS_READ.items() if severity}
    repo.write({".memtend.yaml": "collections: {beds: {files: [/beds.md, comma.json]}}\n"})
    assert found().items() >= {("beds.md", "error"), ("comma.json", "error")}


@pytest.mark.parametrize(("path", "text"), [("a.json", '{"a": NaN}\n'), ("a.jsonl", '# JSON\n{"a": 1}\n')])
def test_a_collection_with_terms_is_held_to_the_standard(repo, path, text):
    repo.write({path: text, ".memtend.yaml": f"collections: {{a: {{files: {path}, require: [a]}}}}\n"})
    assert repo.check("--select", "syntax").only.severity == "error"
