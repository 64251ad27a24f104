import re

import pytest
from support.repo import PROJECT

from memtend.parse.strict_yaml import load_yaml

BROKEN = "[it](none.md)\n"


@pytest.mark.parametrize(
    ("config", "line", "words"),
    [
        ("version: 1\nbudget: {}\n", 2, "Did you mean `budgets`?"),
        ("budgets:\n  a.md:\n    token: 5\n", 3, "Did you mean `tokens`?"),
        ("rules:\n  broken-references: off\n", 2, "Did you mean `broken-reference`?"),
        ("rules: {syntax: loud}\n", 1, "`error`, `warning`, `note` or `off`"),
        ("budgets:\n  a.md: {tokens: many}\n", 2, "tokens"),
        ("budgets:\n  *.md: {tokens: 5}\n", 2, "Put a glob in quotes"),
        ("budgets:\n\ta.md: {tokens: 5}\n", 2, "not tabs"),
        ("exclude: [a]\nexclude: [b]\n", 2, "twice"),
        ("exclude: ['*.{md,txt}']\n", 1, "List each one"),
        ("exclude: ['logs\\old']\n", 1, "backslash"),
        ("exclude: ['[z-a]']\n", 1, "malformed"),
        ("```yaml\nversion: 1\n```\n", 1, "code fence"),
        ("version:\xa01\nexclude: [a]\n", 2, "no-break"),
        ("timezone: Asia/Seol\n", 1, "Did you mean `Asia/Seoul`?"),
        ("version: 2\n", 1, "version"),
        ("version: '1'\n", 1, "Take the quotes off"),
        ("collections:\n  a: {entry: row}\n", 2, "`collections.a.files` is missing"),
        ("collections:\n  a:\n    files: a.jsonl\n    schema: episodes\n", 4, "Did you mean `episode`?"),
        ("allow: [{fingerprint: 3fa1c09b2d4e}]\n", 1, "reason` is missing"),
        ("- a list\n", 1, "must be"),
    ],
)
def test_a_fault_names_its_line_and_its_cause(folder, config, line, words):
    result = folder.write({".memtend.yaml": config}).memtend("check")
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith(f"memtend: .memtend.yaml:{line}: ")
    assert words in result.err


def test_another_encoding_is_named(folder):
    result = folder.write({".memtend.yaml": "# 설정\n".encode("cp949")}).memtend("check")
    assert (result.code, result.err) == (2, "memtend: .memtend.yaml is not UTF-8. Save it as UTF-8.\n")


@pytest.mark.parametrize(
    "config", ["", "# Nothing yet\n", "\ufeffversion: 1\r\n", "budgets:\n#  a.md: {lines: 1}\n"]
)
def test_an_empty_config_is_no_config(folder, config):
    assert folder.write({".memtend.yaml": config, "a.md": BROKEN}).check().only.rule == "broken-reference"


def test_the_example_in_the_manual_is_valid(folder):
    page = (PROJECT / "docs/config.md").read_text(encoding="utf-8")
    report = folder.write({".memtend.yaml": re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]}).check()
    assert {each.rule for each in report.findings} == {"unmatched-glob"}


def test_excluded_files_are_not_judged_but_can_be_linked_to(folder):
    config = "include: [memory/]\nexclude: [vendor/]\n"
    files = {"memory/a.md": "[it](vendor/b.md)\n" + BROKEN, "memory/vendor/b.md": BROKEN, "c.md": BROKEN}
    assert folder.write({".memtend.yaml": config, **files}).check().brief == [
        "memory/a.md:2 error broken-reference"
    ]


def test_a_rule_can_be_made_milder_or_stricter(folder):
    config = "rules: {broken-reference: warning, unindexed-note: error}\n"
    folder.write({".memtend.yaml": config, "INDEX.md": "[a](a.md)\n", "a.md": BROKEN, "b.md": "B\n"})
    assert folder.check().brief == ["a.md:1 warning broken-reference", "b.md:1 error unindexed-note"]


def test_a_rule_that_is_off_is_listed_as_skipped(folder):
    report = folder.write({".memtend.yaml": "rules: {broken-reference: off}\n", "a.md": BROKEN}).check()
    assert (report.brief, report.why_skipped("broken-reference")) == ([], "it is off in the config")


def test_rules_with_nothing_configured_are_listed_as_skipped(folder):
    skipped = {each["rule"] for each in folder.write({"a.md": "Text.\n"}).check().skipped}
    assert skipped >= {"schema", "required-fields", "size-budget", "unindexed-note"}


def test_a_glob_that_matches_nothing_is_a_note(folder):
    config = "budgets:\n  'logs/*.md': {lines: 9}\n  'log/*.md': {lines: 9}\n"
    report = folder.write({".memtend.yaml": config, "logs/a.md": "A\n"}).check()
    assert (report.code, report.brief) == (0, [".memtend.yaml:3 note unmatched-glob"])


@pytest.mark.parametrize("path", [".memtend.yml", "memory/.memtend.yaml"])
def test_a_config_in_the_wrong_place_is_pointed_out(folder, path):
    assert f"`{path}` is not read" in folder.write({path: "version: 1\n"}).check().why_skipped("config")


@pytest.mark.parametrize("fingerprint", ["012345678901", "123456789e12", "000000000017", "0b1010101010"])
def test_a_fingerprint_that_looks_like_a_number_is_kept_as_typed(fingerprint):
    assert str(load_yaml(f"fingerprint: {fingerprint}\n").value["fingerprint"]) == fingerprint
