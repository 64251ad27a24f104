"""What was append-only before a change is judged as such, whatever the change does to the config."""

import re

import pytest
from support.garden import FACTS
from support.logs import JSONL, LIST, SECTIONS, TABLE
from support.repo import passes, refusal

CONFIG = ".memtend.yaml"
STRICT = TABLE.config()[CONFIG]
LOOSER = {
    "flag dropped": STRICT.replace(", append_only: true", ""),
    "other files": STRICT.replace("/log.md", "/other.md"),
    "other entries": STRICT.replace("entry: row", "entry: item"),
    "excluded": f"{STRICT}exclude: [log.md]\n",
    "not included": f"{STRICT}include: [notes/]\n",
    "vendored": f"{STRICT}roles: {{vendored: [log.md]}}\n",
    "rule off": f"{STRICT}rules: {{append-only: off}}\n",
    "rule lowered": f"{STRICT}rules: {{append-only: warning}}\n",
    "no config": None,
}
BOTH, ONE = TABLE.of(*FACTS[:2]), TABLE.of(FACTS[0])


def errors(report):
    return [(each.rule, each.path) for each in report.findings if each.severity == "error"]


@pytest.mark.parametrize("config", LOOSER.values(), ids=LOOSER)
def test_rows_cannot_go_with_the_terms_but_can_after_them(repo, config):
    repo.commit({CONFIG: STRICT, "log.md": BOTH})
    assert errors(repo.gate({CONFIG: config, "log.md": ONE})) == [("append-only", "log.md")]
    repo.check("--fix")
    assert (repo.read("log.md"), repo.gate().code) == (BOTH, 0)
    repo.commit()
    assert repo.gate({"log.md": ONE}).code == 0


def test_fix_puts_an_entry_back_once(repo, log):
    repo.commit({**log.config(), log.path: log.of(*FACTS[:2])})
    repo.write({CONFIG: None, log.path: log.of(FACTS[0])}).check("--fix")
    assert repo.read(log.path) == log.of(*FACTS[:2])


@pytest.mark.parametrize(
    "config", ["exclude: [episodes.jsonl]\n", "collections: {episodes: {files: episodes.jsonl}}\n"]
)
def test_a_first_config_cannot_release_the_episodes_either(repo, config):
    repo.commit({"episodes.jsonl": JSONL.of(FACTS[0])})
    assert errors(repo.gate({CONFIG: config, "episodes.jsonl": None})) == [("append-only", "episodes.jsonl")]


def test_a_read_only_file_cannot_change_with_its_terms(repo):
    repo.commit({CONFIG: "collections: {charter: {files: a.md, read_only: true}}\n", "a.md": "Ask first.\n"})
    assert errors(repo.gate({CONFIG: None, "a.md": "Ask first. Or do not.\n"})) == [("append-only", "a.md")]


def test_a_rename_does_not_hide_the_loss(repo):
    repo.commit({CONFIG: STRICT, "log.md": TABLE.of(*FACTS[:6])})
    repo.move("log.md", "old [1].md")
    assert repo.gate({CONFIG: None}).code == 0
    assert errors(repo.gate({"old [1].md": TABLE.of(*FACTS[:5])})) == [("append-only", "old [1].md")]
    repo.check("--fix")
    assert repo.read("old [1].md") == TABLE.of(*FACTS[:6])


KEPT = {
    "appended to": {CONFIG: None, "log.md": TABLE.of(*FACTS[:3])},
    "archived": {CONFIG: None, "log.md": ONE, TABLE.archive("2026-Q2"): TABLE.of(FACTS[1])},
    "split": {
        CONFIG: STRICT.replace("/log.md", "parts/"),
        "log.md": None,
        "parts/a.md": ONE,
        "parts/b.md": TABLE.of(FACTS[1]),
    },
}


@pytest.mark.parametrize("files", KEPT.values(), ids=KEPT)
def test_a_change_that_keeps_every_entry_passes(repo, files):
    repo.commit({CONFIG: STRICT, "log.md": BOTH})
    assert errors(repo.gate(files)) == []


def test_a_log_that_was_always_vendored_is_not_judged(repo):
    repo.commit({"node_modules/a/episodes.jsonl": JSONL.of(*FACTS[:2])})
    assert repo.gate({"node_modules/a/episodes.jsonl": ""}).findings == []


@pytest.mark.parametrize("log", [LIST, SECTIONS], ids=lambda each: each.name)
def test_a_removal_on_purpose_passes(repo, log):
    repo.commit({**log.config(), log.path: log.of(*FACTS[:2])})
    passes(repo.memtend("forget", "log.md:3", "--reason", "The owner asked"))
    assert errors(repo.gate({CONFIG: None})) == []


def test_both_gates_refuse_it_and_the_remedy_gets_through(armed, private):
    armed.commit({CONFIG: STRICT, "log.md": BOTH})
    armed.git("push", "--no-verify", "origin", "HEAD")
    assert "append-only" in refusal(armed.try_commit({CONFIG: LOOSER["flag dropped"], "log.md": ONE}))
    armed.commit()
    passes(armed.memtend(*re.search("`memtend (check --fix.*?)`", refusal(armed.push()))[1].split()))
    passes(armed.try_commit())
    passes(armed.push())
    assert private.git("show", "main:log.md") == BOTH.strip()


def test_the_push_tells_of_an_unpushed_entry_that_went_with_the_config(armed):
    armed.commit({CONFIG: STRICT, "log.md": ONE})
    armed.git("push", "--no-verify", "origin", "HEAD")
    armed.commit({"log.md": BOTH})
    armed.commit({CONFIG: None, "log.md": ONE})
    assert "warning append-only: an entry was lost" in passes(armed.push())
