"""The Action, the workflows and the SARIF, as other people's validators judge them."""

import json
import shutil

import jsonschema
import pytest
from support.fakes import TOKEN
from support.repo import PROJECT, passes, refusal, run
from support.samples import episode

TEMPLATES = sorted((PROJECT / "kit/templates/workflows").glob("*.yml"))
SARIF_SCHEMA = PROJECT / ".tools/sarif/package/lib/schemas/sarif-2.1.0-rtm.5.json"
PLACEHOLDER = "OWNER/REPO@" + "0" * 40


@pytest.fixture
def consumer(repo):
    """A repo with the Action and the kit's workflows where GitHub looks for them."""
    assert len(TEMPLATES) == 3
    workflows = [*TEMPLATES, *(PROJECT / ".github/workflows").glob("*.yml")]
    repo.write({f".github/workflows/{each.name}": each.read_bytes() for each in workflows})
    shutil.copy(PROJECT / "action.yml", repo.root)
    return repo


def test_actionlint_passes_the_workflows_and_their_inputs(consumer):
    passes(run("actionlint", cwd=consumer.root))
    for each in TEMPLATES:
        consumer.replace(f".github/workflows/{each.name}", PLACEHOLDER, "./")
    passes(run("actionlint", cwd=consumer.root))
    consumer.replace(".github/workflows/memtend-check.yml", "mode:", "mood:")
    assert '"mood" is not defined' in refusal(run("actionlint", cwd=consumer.root))


def test_zizmor_passes_them_all(consumer):
    (consumer.root / ".github/workflows/tests.yml").unlink()
    command = ("zizmor", "--offline", "--persona=pedantic", "--strict-collection", ".")
    passes(run(*command, cwd=consumer.root))
    consumer.replace("action.yml", '"${MEMTEND_MODE:-check}"', "${{ inputs.mode }}")
    assert "template-injection" in run(*command, cwd=consumer.root).text


def test_the_schemas_pass_them_all(consumer):
    for schema, files in (("github-actions", ["action.yml"]), ("github-workflows", TEMPLATES)):
        passes(run("check-jsonschema", "--builtin-schema", f"vendor.{schema}", *files, cwd=consumer.root))


def test_sarif_is_valid_with_findings_and_without(repo):
    validator = jsonschema.Draft7Validator(
        json.loads(SARIF_SCHEMA.read_bytes()), format_checker=jsonschema.FormatChecker()
    )
    validator.validate(json.loads(passes(repo.memtend("check", "--format", "sarif"))))
    repo.commit({"old.md": "[a](gone.md)\n"})
    repo.write({"노트 1.md": f"[[none]] {TOKEN}\n", "episodes.jsonl": episode(kind="{0} [a](1)")})
    output = refusal(repo.memtend("check", "--format", "sarif", "--base", "HEAD"))
    validator.validate(sarif := json.loads(output))
    (only,) = sarif["runs"]
    rules = only["tool"]["driver"]["rules"]
    assert [
        (
            each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            rules[each["ruleIndex"]]["id"],
            each["level"],
            each["baselineState"],
        )
        for each in only["results"]
    ] == [
        ("episodes.jsonl", "schema", "error", "new"),
        ("old.md", "broken-reference", "error", "unchanged"),
        ("%EB%85%B8%ED%8A%B8%201.md", "broken-reference", "note", "new"),
        ("%EB%85%B8%ED%8A%B8%201.md", "credential", "error", "new"),
    ]
    assert r"{{0}} \[a\](1)" in only["results"][0]["message"]["text"]
    assert TOKEN not in output
    del only["tool"]
    assert not validator.is_valid(sarif)
