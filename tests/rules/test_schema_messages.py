"""How the verdict of each keyword of an owner's schema is worded."""

import json

import pytest
from support.repo import Repo

RANGE, FIT = "Use a value in that range.", "Make it fit one of them."
CASES = {
    "quoted number": ({"enum": [1, 2]}, "1", "`x` is the text `1`", "Take the quotes off."),
    "const": ({"const": True}, None, "`x` is empty, but must be `true`", "Use an allowed value."),
    "types": (
        {"type": ["integer", "null"]},
        {},
        "`x` is a set of named fields, but must be a whole number or null",
        "Write it as a whole number or null.",
    ),
    "pattern": ({"pattern": "^T"}, "7", "`x` is `7`, which does not match `^T`", "Write it in that form."),
    "minimum": ({"minimum": 1}, 0, "`x` is 0, but must be at least 1", RANGE),
    "maximum": ({"maximum": 1}, 1.5, "`x` is 1.5, but must be at most 1", RANGE),
    "exclusiveMinimum": ({"exclusiveMinimum": 0}, 0, "`x` is 0, but must be more than 0", RANGE),
    "exclusiveMaximum": ({"exclusiveMaximum": 5}, 5, "`x` is 5, but must be less than 5", RANGE),
    "minLength": (
        {"minLength": 3},
        "한",
        "`x` has 1 character, but must have at least 3",
        "Add what is missing.",
    ),
    "maxLength": (
        {"maxLength": 1000},
        "a" * 1001,
        "`x` has 1,001 characters, but must have at most 1,000",
        "Shorten it.",
    ),
    "minItems": ({"minItems": 1}, [], "`x` has 0 items, but must have at least 1", "Add what is missing."),
    "maxProperties": (
        {"maxProperties": 0},
        {"a": 1},
        "`x` has 1 field, but must have at most 0",
        "Shorten it.",
    ),
    "uniqueItems": ({"uniqueItems": True}, [1, 2, 1], "`x` has the same item twice", "Remove the repeat."),
    "not": ({"not": {"const": "tbd"}}, "tbd", "`x` is `tbd`, which is not allowed", "Change or remove it."),
    "anyOf": (
        {"anyOf": [{"type": "integer"}, {"const": "none"}]},
        "many",
        "`x` fits none of its allowed forms: `x` is `many`, but must be a whole number; "
        "`x` is `many`, but must be `none`",
        FIT,
    ),
    "oneOf with one reason twice": (
        {"oneOf": [{"required": ["id"]}, {"required": ["id", "url"]}]},
        {},
        "`x` fits none of its allowed forms: `x.id` is missing; `x.url` is missing",
        FIT,
    ),
    "described field in a list": (
        {"items": {"required": ["id"], "properties": {"id": {"description": "The ticket's number."}}}},
        [{"id": 1}, {}],
        "`x[1].id` is missing",
        "Add it. The ticket's number.",
    ),
    "key beside a pattern": (
        {"properties": {"id": {}}, "patternProperties": {"^my-": {}}, "additionalProperties": False},
        {"my-own": 1, "colour": 2},
        "`x.colour` is not a known key",
        "Remove it. Known: `id`.",
    ),
    "keyword without wording": (
        {"contains": {"const": 1}},
        [2],
        "`x` fails `contains`: None of [2] are valid under the given schema",
        "Change it to fit the schema.",
    ),
    "letters of any script": (
        {"pattern": r"^\w+$"},
        "한글!",
        "`x` is `한글!`, which does not match `^\\w+$`",
        "Write it in that form.",
    ),
    "dependentRequired": (
        {"dependentRequired": {"end": ["start"]}},
        {"end": 1},
        "`x.start` is missing",
        "Add it.",
    ),
}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """Each case is a row, whose `case` picks the schema for its `x`."""
    branches = [
        {"if": {"properties": {"case": {"const": name}}}, "then": {"properties": {"x": case[0]}}}
        for name, case in CASES.items()
    ]
    files = {
        ".memtend.yaml": "collections: {rows: {files: rows.jsonl, schema: own.json}}\n",
        "own.json": json.dumps({"allOf": branches}),
        "rows.jsonl": "".join(
            json.dumps({"case": name, "x": case[1]}) + "\n" for name, case in CASES.items()
        ),
    }
    return Repo(tmp_path_factory.mktemp("messages")).write(files).check("--select", "schema").findings


@pytest.mark.parametrize(("line", "name"), list(enumerate(CASES, 1)), ids=list(CASES))
def test_a_violation_gets_one_message_and_its_remedy(findings, line, name):
    assert [(each.message, each.remedy) for each in findings if each.line == line] == [CASES[name][2:]]
