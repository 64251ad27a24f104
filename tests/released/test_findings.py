"""Owners keep fingerprints in their `allow` lists, so a release gives the findings of the first."""

import json
from pathlib import Path

import pytest
from faulty_repos import findings_in, secretary, team, without_config

from memtend.checks import RULES

GOLDEN = Path(__file__).with_name("golden")
LATER_RULES = ("lost-memory", "duplicate", "damaged-text", "odd-date", "conflicting-facts", "awaiting-review")
MILDER_NOW = {("memory/merge.md", 2): "note", ("memory/nas.md", 4): "warning"}


def golden(name):
    return json.loads((GOLDEN / f"{name}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("build", [secretary, team, without_config], ids=lambda each: each.__name__)
def test_the_findings_are_the_released_ones(repo, build):
    found = {
        run: [each for each in all_ if each["rule"] not in LATER_RULES]
        for run, all_ in findings_in(build(repo)).items()
    }
    released = golden(build.__name__)
    for run, findings in found.items():
        # A remedy may have gained sentences.
        for new, old in zip(findings, released[run], strict=True):
            severity = MILDER_NOW.get((old["path"], old["line"]), old["severity"])
            assert new | {"remedy": new["remedy"][: len(old["remedy"])]} == old | {"severity": severity}
    assert found.keys() == released.keys()


def test_the_golden_files_cover_every_released_rule_that_needs_no_remote():
    runs = (run for name in ("secretary", "team", "without_config") for run in golden(name).values())
    found = {finding["rule"] for run in runs for finding in run}
    assert len(found & {rule.id for rule in RULES}) == 23
    assert {"no-hedging", "titled"} <= found
