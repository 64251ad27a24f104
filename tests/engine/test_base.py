"""A gate blocks what the change broke, and not what was broken before."""

import pytest
from support.repo import report_of
from support.samples import body, episode

BROKEN = "See [it](none.md).\n"


@pytest.fixture
def flawed(repo):
    repo.commit({"a.md": body("a") + BROKEN, "b.md": body("b")})
    return repo


def test_without_a_base_every_error_blocks(flawed):
    report = flawed.check()
    assert (report.code, report.only.new) == (1, True)


def test_an_old_error_is_counted_in_one_line(flawed):
    result = flawed.append("b.md", "More.\n").memtend("check", "--base", "HEAD")
    assert result.code == 0
    assert "not blocking: 1 error" in result.out
    assert "none.md" not in result.out


@pytest.mark.parametrize(
    "change",
    [
        lambda repo: repo.write({"a.md": "Above.\n\n" + repo.read("a.md")}),
        lambda repo: repo.replace("a.md", "See", "Please read"),
        lambda repo: repo.move("a.md", "renamed.md"),
        lambda repo: repo.move("a.md", "renamed.md").replace("renamed.md", "See", "Read"),
        lambda repo: repo.replace("a.md", BROKEN, "").append("b.md", BROKEN),
        lambda repo: repo.replace("a.md", "\n", "\r\n"),
    ],
    ids=["shifted", "reworded", "renamed", "renamed and reworded", "line moved", "line endings"],
)
def test_an_old_error_stays_old(flawed, change):
    report = change(flawed).gate()
    assert (report.code, report.only.new) == (0, False)


@pytest.mark.parametrize(("path", "line"), [("a.md", 16), ("b.md", 15)])
def test_a_second_copy_is_new(flawed, path, line):
    assert flawed.append(path, BROKEN).gate().new == [f"{path}:{line} error broken-reference"]


def test_mending_one_error_does_not_pay_for_another(flawed):
    assert flawed.replace("a.md", "none.md", "other.md").gate().code == 1


def test_a_new_bad_row_is_told_from_an_old_one_with_the_same_fault(repo):
    old, new = episode("Connect first", kind="tip"), episode("Tag the release", kind="tip", context="deploys")
    repo.commit({"episodes.jsonl": old})
    assert repo.gate({"episodes.jsonl": new + old}).new == ["episodes.jsonl:1 error schema"]


def test_a_rotated_row_keeps_its_age_and_its_fingerprint(repo):
    bad = episode(kind="tip")
    repo.commit({"episodes.jsonl": bad + episode("Later")})
    before = repo.check().only
    after = repo.gate({"episodes.jsonl": episode("Later"), "archive/episodes-2026-Q2.jsonl": bad}).only
    assert (after.new, after.fingerprint) == (False, before.fingerprint)


def test_tightening_the_config_blocks_nothing_old(repo):
    repo.commit({"notes/a.md": "See `other.md`.\n"})
    config = "references: strict\nbudgets: {'*.md': {bytes: 5}}\n"
    config += "collections: {notes: {files: notes/, require: [agent]}}\n"
    report = repo.gate({".memtend.yaml": config})
    assert (report.code, len(report.findings)) == (0, 3)


def test_a_merge_is_not_blamed_for_what_either_side_had(flawed):
    flawed.git("switch", "--create", "side")
    flawed.commit({"side.md": "[it](gone.md)\n"})
    flawed.git("switch", "main")
    flawed.commit({"main.md": "[it](b.md)\n"})
    flawed.git("merge", "--no-commit", "side")
    flawed.stage({"b.md": None})
    result = flawed.memtend("hook", "pre-commit", "--format", "json", env={"GIT_INDEX_FILE": ".git/index"})
    assert report_of(result).new == ["main.md:1 error broken-reference"]


def test_fingerprints_are_unique_and_survive_a_shift(flawed):
    before = [each.fingerprint for each in flawed.append("a.md", BROKEN).check().findings]
    flawed.write({"a.md": "Above.\n\n" + flawed.read("a.md")})
    assert [each.fingerprint for each in flawed.check().findings] == before
    assert len(set(before)) == 2


def test_strict_blocks_new_warnings_only(repo):
    repo.commit({"INDEX.md": "[a](a.md)\n", "a.md": "A\n", "old.md": "Old\n"})
    assert repo.check("--strict", "--base", "HEAD").code == 0
    repo.write({"new.md": "New\n"})
    assert (repo.check("--base", "HEAD").code, repo.check("--strict", "--base", "HEAD").code) == (0, 1)
