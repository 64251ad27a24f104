import json

import pytest
from support.batch import findings_by_case
from support.repo import Repo
from support.samples import episode
from support.server import recording_server

KINDS = "`decision`, `gotcha`, `preference`, `prerequisite` or `implementation`"
BAD = {
    episode(kind="gotchas"): (f"`kind` is `gotchas`, but must be {KINDS}", "Did you mean `gotcha`?"),
    episode(kind=...): ("`kind` is missing", f"Add it: {KINDS}."),
    episode(agent=..., author="codex"): (
        "`agent` is missing",
        "Rename `author` to `agent`: a schema takes only its own names.",
    ),
    episode(date="2026/5/2"): ("`date` is `2026/5/2`, but must be YYYY-MM-DD", "Write it as `2026-05-02`."),
    episode(date="2026-02-30"): (
        "`date` is `2026-02-30`, an impossible date",
        "Write the real day as YYYY-MM-DD.",
    ),
    episode(date="05/02/2026"): (
        "`date` is `05/02/2026`, which is ambiguous: day or month first?",
        "Write it as YYYY-MM-DD.",
    ),
    episode("\u3000"): ("`learning` is blank", "Fill it in."),
    episode(context=7): ("`context` is `7`, but must be text", "Put it in quotes."),
    "[1]\n": (
        "the top level is a list, but must be a set of named fields",
        "Write it as a set of named fields.",
    ),
}
GOOD = [episode(), episode("한글과 日本語", ref=None), episode(tags=["extra"], date="2028-02-29")]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return findings_by_case(
        Repo.init(tmp_path_factory.mktemp("schema")), [*BAD, *GOOD], path="episodes{}.jsonl"
    )


@pytest.mark.parametrize(("row", "expected"), BAD.items())
def test_a_bad_episode_gets_one_message_for_people(found, row, expected):
    assert [(each.rule, each.message, each.remedy) for each in found[row]] == [("schema", *expected)]


@pytest.mark.parametrize("row", GOOD)
def test_a_good_episode_passes(found, row):
    assert found[row] == []


def test_logs_are_known_by_name_in_any_folder_and_in_their_archives(folder):
    held = ["a/archive/episodes-2026-Q1.jsonl", "a/episodes-codex.jsonl", "logs/maintenance.jsonl"]
    folder.write(dict.fromkeys([*held, "other.jsonl", "my-episodes.jsonl"], "{}\n"))
    assert sorted({each.path for each in folder.check().findings}) == held


def test_the_config_can_say_otherwise(folder):
    folder.write(
        {".memtend.yaml": "collections: {shows: {files: episodes.jsonl}}\n", "episodes.jsonl": "{}\n"}
    )
    report = folder.check()
    assert (report.brief, report.why_skipped("schema")) == (
        [],
        "no file is in a collection that has a schema",
    )


def with_schema(repo, schema, files="tasks/*", entry="file"):
    config = f"collections: {{tasks: {{files: '{files}', entry: {entry}, schema: schemas/task.json}}}}\n"
    text = schema if isinstance(schema, str | bytes) else json.dumps(schema)
    return repo.write({".memtend.yaml": config, "schemas/task.json": text})


def test_an_own_schema_may_refer_to_other_files_of_the_repo(folder):
    schema = {
        "$id": "https://example.com/task",
        "properties": {"owner": {"$ref": "../people.yaml#/$defs/name"}},
    }
    with_schema(folder, schema).write({"people.yaml": "$defs: {name: {enum: [codex, claude]}}\n"})
    folder.write({"tasks/1.json": '{"owner": "codex"}', "tasks/2.json": '{"owner": "nobody"}'})
    finding = folder.check().only
    assert (finding.path, finding.message) == (
        "tasks/2.json",
        "`owner` is `nobody`, but must be `codex` or `claude`",
    )


@pytest.mark.parametrize(
    ("entry", "text", "line"),
    [
        ("file", "---\nname: a\nstatus: dne\n---\nNote: prose.\n", 3),
        ("section", "## One\n- Status: done\n\n## Two\n- **Status:** dne\n", 5),
        ("item", "- One (status: done)\n- Two (status: dne)\n", 2),
        ("row", "| Name | Status |\n|---|---|\n| a | `done` |\n| b | dne |\n", 4),
    ],
)
def test_a_schema_holds_markdown_entries_of_every_shape(folder, entry, text, line):
    with_schema(
        folder, {"required": ["status"], "properties": {"status": {"enum": ["open", "done"]}}}, entry=entry
    )
    assert folder.write({"tasks/a.md": text}).check().brief == [f"tasks/a.md:{line} error schema"]


def test_a_changed_schema_is_not_answered_from_the_cache(repo):
    with_schema(repo, {"$ref": "more.json"}).write({"schemas/more.json": "{}", "tasks/1.json": "{}"})
    assert repo.check().brief == []
    assert repo.write({"schemas/more.json": '{"required": ["id"]}'}).check().brief == [
        "tasks/1.json:1 error schema"
    ]


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        (
            '{"type": "object",}',
            "schemas/task.json:1: the schema is not valid JSON: a comma has nothing after it",
        ),
        ("{}".encode("utf-16"), "the schema is not UTF-8"),
        ([], "a schema must be an object"),
        ({"type": "objekt"}, "not a valid schema"),
        ({"required": "id"}, "`required` is `id`, but must be a list"),
        ({"pattern": "("}, "the pattern `(` is not valid"),
        ({"$ref": "#/$defs/none"}, "'/$defs/none' does not exist"),
        ({"$ref": "none.json"}, "not a file in the repo"),
        ({"$ref": "../../outside.json"}, "outside the repo"),
        ({"$ref": "file:///outside.json"}, "read only from the repo"),
    ],
)
def test_a_bad_schema_is_wrong_usage_and_names_the_cause(folder, schema, cause):
    (folder.root.parent / "outside.json").write_text("{}")
    result = with_schema(folder, schema).write({"tasks/1.json": "{}"}).memtend("check")
    assert result.code == 2
    assert cause in result.err


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef", "$schema"])
def test_no_address_in_a_schema_is_fetched(folder, keyword):
    with recording_server() as server:
        with_schema(folder, {keyword: f"{server.url}/schema.json"}).write({"tasks/1.json": "{}"})
        result = folder.memtend("check")
    assert server.requests == []
    assert result.code == (0 if keyword == "$schema" else 2)


def test_a_file_without_entries_is_listed_as_skipped(folder):
    report = with_schema(folder, {}).write({"tasks/a.csv": "a,b\n"}).check()
    assert "`tasks/a.csv`: only Markdown, JSON and JSONL" in report.why_skipped("schema")


def test_a_ref_to_what_is_not_a_schema_is_named(folder):
    config = "collections: {rows: {files: rows.jsonl, schema: own.json}}\n"
    folder.write(
        {".memtend.yaml": config, "rows.jsonl": "{}\n", "own.json": '{"$ref": "#/required", "required": []}'}
    )
    result = folder.memtend("check")
    assert (result.code, "own.json: not a valid schema" in result.err) == (2, True)


def under(repo, schema, row):
    config = "collections: {books: {files: books.jsonl, schema: book.json}}\n"
    files = {".memtend.yaml": config, "book.json": json.dumps(schema), "books.jsonl": json.dumps(row) + "\n"}
    return repo.write(files)


def test_a_relative_reference_may_name_an_embedded_schema(folder):
    title = {"$id": "title.json", "type": "string"}
    schema = {
        "$id": "https://example.invalid/book",
        "properties": {"title": {"$ref": "title.json"}},
        "$defs": {"a": title},
    }
    assert under(folder, schema, {"title": "Dune"}).check().brief == []
    assert under(folder, schema, {"title": 7}).check().brief == ["books.jsonl:1 error schema"]
