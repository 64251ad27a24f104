"""The docs and the examples say what the product does."""

import doctest
import inspect
import json
import re
import runpy
import shutil
import sys
import textwrap

import pytest
from support.fakes import PASSWORD, Fakes
from support.repo import PROJECT, Repo, report_of, run
from support.samples import FEEDBACK_CONFIG, episode, needs_git

from memtend.api import Memory
from memtend.checks import RULES

# Where a rule's example is written, and the other files that it needs. The default is `note.md` alone.
EXAMPLE_PLACES = {
    "syntax": ("log.jsonl", {}),
    "schema": ("episodes.jsonl", {}),
    "required-fields": (
        "note.md",
        {".memtend.yaml": "collections: {a: {files: note.md, entry: section, require: [agent, date]}}\n"},
    ),
    "append-only": (
        "log.md",
        {".memtend.yaml": "collections: {log: {files: log.md, entry: item, append_only: true}}\n"},
    ),
    "broken-reference": ("note.md", {"domains/goals.md": "Goals\n"}),
    "unindexed-note": ("MEMORY.md", {"deploys.md": "Deploys\n", "vpn.md": "VPN\n"}),
    "size-budget": ("CLAUDE.md", {".memtend.yaml": "budgets: {CLAUDE.md: {lines: 2}}\n"}),
    "load-limit": ("CLAUDE.md", {"episodes.jsonl": ""}),
    "map-drift": (
        "map.md",
        {
            ".memtend.yaml": "map: {index: map.md, bundles: contexts/, notes: domains/}\n",
            **dict.fromkeys(["contexts/health.md", "domains/health.md", "diary.md"], "Text\n"),
        },
    ),
    "scope": (
        "memories/shop/claude/deploys.md",
        {".memtend.yaml": "collections: {a: {files: 'memories/{project}/{agent}/*.md'}}\n"},
    ),
    "unreviewed-source": ("note.md", {".memtend.yaml": "collections: {a: {files: note.md}}\n"}),
    "handoff": (
        "results.jsonl",
        {".memtend.yaml": "collections: {a: {files: results.jsonl, schema: result}}\n"},
    ),
    "core-memory": (
        "AGENTS.md",
        {
            ".memtend.yaml": "core_memory: {into: AGENTS.md}\n",
            "episodes.jsonl": episode("Put the conclusion first", context="answers"),
        },
    ),
    "patterns": ("note.md", {".memtend.yaml": "patterns: [{id: no-hedging, forbid: should be fine}]\n"}),
    "loosened-config": (".memtend.yaml", {"CLAUDE.md": "Rules\n"}),
    "unmatched-glob": (".memtend.yaml", {"logs/a.md": "A\n"}),
    "maintenance-overdue": ("maintenance.jsonl", {}),
    "feedback-pending": ("feedback.md", FEEDBACK_CONFIG),
    "repeated-mistake": ("feedback.md", FEEDBACK_CONFIG),
}


def example_place(rule):
    return EXAMPLE_PLACES.get(rule.id, ("note.md", {}))


def example_files(rule, verdict):
    block = re.search(rf"^{verdict}\b.*:\n\n((?:    .*\n)+)", rule.documentation, re.MULTILINE)[1]
    text = textwrap.dedent(block).replace("......-.......", Fakes().resident_number())
    text = text.replace("........", PASSWORD).replace("<U+202E>", "\u202e")
    if rule.id in ("private-file", "portable-name"):
        return dict.fromkeys(text.split(), "{}\n")
    path, others = example_place(rule)
    return {path: text, **others}


# Three examples are a push, a branch and a history, which those rules' own tests make.
@pytest.mark.parametrize(
    "rule",
    [each for each in RULES if each.id not in ("public-repo", "unsaved-branch", "outdated-fact")],
    ids=lambda rule: rule.id,
)
def test_a_rules_bad_example_fails_and_its_good_one_passes(tmp_path, rule):
    for verdict, fails in (("Bad", True), ("Good", False)):
        repo = Repo.init(tmp_path / verdict)
        if was := re.search("where the entry was `(.*)`", rule.documentation):
            repo.commit({example_place(rule)[0]: f"{was[1]}\n"})
        repo.write(example_files(rule, verdict))
        findings = repo.due("2026-07-15", "--full") if rule.is_for_the_report else repo.check().findings
        assert (rule.id.replace("patterns", "no-hedging") in {each.rule for each in findings}) == fails


def test_every_rule_gives_its_remedy():
    assert [rule.id for rule in RULES if "\n\nRemedy: " not in rule.documentation] == []


def test_no_rule_id_makes_hermes_drop_a_file():
    assert [rule.id for rule in RULES if re.search("ignore|secret|hidden", rule.id)] == []


def test_the_rules_page_is_current():
    writer = runpy.run_path(str(PROJECT / "docs/write_rules.py"))
    assert writer["PAGE"].read_text(encoding="utf-8") == writer["render"](), "Run `make docs`."


@needs_git
def test_the_manual_has_no_dead_links():
    arguments = (
        "--no-cache",
        "--select",
        "broken-reference",
        "--format",
        "json",
        "README.md",
        "CONTRIBUTING.md",
        "docs",
    )
    assert report_of(run("memtend", "check", *arguments, cwd=PROJECT)).brief == []


@needs_git
def test_the_demo_finds_each_planted_fault():
    result = run(sys.executable, "examples/demo.py", cwd=PROJECT)
    assert result.code == 0, result.text
    rules = set(re.findall(r": error ([\w-]+):", result.out))
    assert rules >= {"broken-reference", "credential", "required-fields", "schema", "size-budget"}


def test_the_examples_of_the_api_run(repo, monkeypatch):
    shutil.copytree(PROJECT / "examples/secretary", repo.root, dirs_exist_ok=True)
    repo.commit()
    monkeypatch.chdir(repo.root)
    failed, tried = doctest.testfile(str(PROJECT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 10) == (0, True)


def test_the_api_page_has_every_method_with_its_arguments():
    page = (PROJECT / "docs/api.md").read_text(encoding="utf-8")
    for name, method in inspect.getmembers(Memory, inspect.isfunction):
        parameters = [each for each in inspect.signature(method).parameters.values() if each.name != "self"]
        by_name = [each.name for each in parameters if each.kind == each.KEYWORD_ONLY]
        by_place = [each.name for each in parameters if each.name not in by_name]
        call = f"`{name}({', '.join([*by_place, *['*'] * bool(by_name), *by_name])})`"
        assert call in page or name.startswith(("_", "checker"))


def test_the_config_page_has_every_key():
    keys = json.loads((PROJECT / "schemas/config.json").read_text(encoding="utf-8"))["properties"]
    page = (PROJECT / "docs/config.md").read_text(encoding="utf-8")
    assert [key for key in keys if not re.search(rf"(?m)`{key}`|^{key}:", page)] == []


def test_the_engine_names_no_rule():
    ids = "|".join(rule.id for rule in RULES)
    engine = (PROJECT / "memtend/engine").glob("*.py")
    assert [file.name for file in engine if re.search(f'"(?:{ids})"', file.read_text(encoding="utf-8"))] == []


def test_the_rule_in_contributing_runs_at_the_gates(repo, monkeypatch):
    source = re.search(r"(?s)```python\n(.*?)```", (PROJECT / "CONTRIBUTING.md").read_text(encoding="utf-8"))[
        1
    ]
    exec(source, module := {})
    monkeypatch.setattr("memtend.api.RULES", (*RULES, module["RULE"]))
    base = repo.commit({"old.md": "LOUD\n"})
    repo.stage({"new.md": "Quiet\nNEVER\n", "run.py": "LOUD\n"})
    gate = repo.memtend("hook", "pre-commit", "--format", "json", env={"GIT_INDEX_FILE": ".git/index"})
    refs = f"refs/heads/main {repo.commit()} refs/heads/main {base}\n"
    push = repo.memtend("hook", "pre-push", "--format", "json", "origin", repo.root, stdin=refs)
    assert report_of(gate).new == report_of(push).new == ["new.md:2 error shouting"]
    assert "Capitals make" in repo.memtend("explain", "shouting").out
