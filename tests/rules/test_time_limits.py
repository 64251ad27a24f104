"""No pattern from the repo can stall a command."""

import json

import pytest
from support.repo import passes

from memtend.validation import time_limit

CARELESS, TEXT = r"^(\w|\w\w|\w\w\w)+$", "a" * 70 + "!"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"
SCHEMAS = {
    "a value": {"properties": {"title": {"pattern": CARELESS}}},
    "each name": {"propertyNames": {"pattern": CARELESS}},
    "another draft": {"properties": {"title": {"$ref": "title.json"}}},
    "with a look-ahead": {"properties": {"title": {"not": {"pattern": "^(?=a)(a|aa|aaa)+(?<=a)$"}}}},
}


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", 0.05)


def under(repo, schema, title=TEXT):
    files = {
        "book.json": schema,
        "title.json": {"$schema": DRAFT_7, "pattern": CARELESS},
        "books.jsonl": {"title": title, title: 1},
    }
    repo.write({path: json.dumps(value) + "\n" for path, value in files.items()})
    return repo.write({".memtend.yaml": "collections: {books: {files: books.jsonl, schema: book.json}}\n"})


@pytest.mark.parametrize("schema", SCHEMAS.values(), ids=SCHEMAS)
def test_a_schemas_pattern_is_stopped_and_named_wherever_it_stands(folder, schema):
    result = under(folder, schema).memtend("check")
    assert (result.code, "book.json: the pattern `^(" in result.err) == (2, True)
    assert under(folder, schema, "aaa" if "not" not in str(schema) else "b").check().brief == []


@pytest.mark.parametrize("pattern", [CARELESS, "^(?=a)(a|aa|aaa)+(?<=a)$"])
def test_a_pattern_for_names_ends(folder, pattern):
    schema = {
        "patternProperties": {pattern: True},
        "properties": {"title": True},
        "additionalProperties": False,
    }
    assert under(folder, schema).check().brief == ["books.jsonl:1 error schema"]


def test_a_patterns_letters_are_those_of_any_script(folder):
    assert under(folder, {"properties": {"title": {"pattern": r"^\w+$"}}}, "한글").check().brief == []


@pytest.mark.parametrize(
    ("pattern", "code"),
    [(r"((\w{99}){99}){99}", 2), (r"^\w{3}|\d{4}-\d{2}-\d{2}-[0-9a-f]{40}-[({]{64}", 0)],
    ids=["nested", "in a row"],
)
def test_counted_repeats_count_as_they_are_spelled_out(folder, pattern, code):
    assert under(folder, {"properties": {"title": {"pattern": pattern}}}, "aaa").memtend("check").code == code
    config = json.dumps({"patterns": [{"id": "own", "files": "a.md", "forbid": pattern}]})
    assert folder.write({".memtend.yaml": config}).memtend("check").code == code


WILD = "*a" * 12 + "*[bc]*a"


@pytest.mark.parametrize(
    "files",
    [
        {".memtend.yaml": f"exclude: ['{WILD}']\n"},
        {".memtend.yaml": f"budgets: {{'{WILD.replace('[bc]', 'b')}': {{lines: 9}}}}\n"},
        {".gitattributes": f"{WILD} linguist-vendored\n"},
    ],
    ids=["exclude", "a plain glob", "attributes"],
)
def test_a_glob_with_many_wildcards_ends(folder, files):
    passes(folder.write({**files, "b" + "a" * 80 + ".md": "A note.\n"}).memtend("check"))


def test_a_glob_with_many_wildcards_still_matches(folder):
    config = "collections: {a: {files: '{project}/**/*-*-*.md', require: [agent]}}\n"
    folder.write({".memtend.yaml": config, "shop/x/a-b-c.md": "A note.\n", "shop/x/a-b.md": "A note.\n"})
    assert folder.check().brief == ["shop/x/a-b-c.md:1 error required-fields"]
