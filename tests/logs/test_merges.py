"""A merge is judged three ways: what either side added must survive."""

from itertools import permutations

import pytest
from support.logs import JSONL, LIST, SECTIONS, TABLE
from support.repo import passes, refusal
from support.samples import episode

SHARED, OURS, THEIRS = "Backups go to the NAS", "Deploys run on Fridays", "Reports are due by noon"
UNION = {".gitattributes": "log.* merge=union\n"}


def diverge(repo, start, ours, theirs):
    """Commit on two branches, each by files or by a function, and merge `side` into `main`."""
    repo.commit(start)
    for switch, change in ((("--create", "side"), theirs), (("main",), ours)):
        repo.git("switch", "--quiet", *switch)
        repo.commit(change() if callable(change) else change)
    return repo.try_git("merge", "side")


@pytest.mark.parametrize(("log", "side", "lost"), [(TABLE, "--ours", THEIRS), (SECTIONS, "--theirs", OURS)])
def test_a_conflict_resolved_by_taking_one_side_is_refused_and_the_fix_gets_through(armed, log, side, lost):
    start = {**log.config(), log.path: log.of(SHARED)}
    assert (
        "CONFLICT"
        in diverge(armed, start, {log.path: log.of(SHARED, OURS)}, {log.path: log.of(SHARED, THEIRS)}).out
    )
    armed.git("checkout", side, log.path)
    text = refusal(armed.try_commit())
    assert text.count("error append-only") == 1
    assert lost in text

    passes(armed.memtend("check", "--fix"))
    passes(armed.try_commit())
    assert armed.read(log.path) in (log.of(SHARED, OURS, THEIRS), log.of(SHARED, THEIRS, OURS))


@pytest.mark.parametrize("strategy", [("--strategy-option", "ours"), ("--strategy", "ours")])
def test_a_merge_that_drops_a_side_without_a_conflict_is_refused(armed, strategy):
    start = {**JSONL.config(), "log.jsonl": JSONL.of(SHARED)}
    diverge(armed, start, {"log.jsonl": JSONL.of(SHARED, OURS)}, {"log.jsonl": JSONL.of(SHARED, THEIRS)})
    armed.git("merge", "--abort")
    assert THEIRS in refusal(armed.try_git("merge", *strategy, "side"))


@pytest.mark.parametrize("log", [JSONL, LIST], ids=lambda each: each.name)
def test_one_sides_extension_must_survive_too(armed, log):
    start = {**log.config(), log.path: log.of(SHARED)}
    diverge(armed, start, {log.path: log.of(SHARED, OURS)}, {log.path: log.of(f"{SHARED}, and to tape")})
    assert "to tape" in refusal(armed.try_commit({log.path: log.of(SHARED, OURS)}))
    passes(armed.try_commit({log.path: log.of(f"{SHARED}, and to tape", OURS)}))


@pytest.mark.parametrize("log", [JSONL, SECTIONS], ids=lambda each: each.name)
def test_one_sides_new_status_must_survive(armed, log):
    raw, applied = (log.head + log.line(SHARED, status=status) for status in ("raw", "applied"))
    armed.commit({**log.config(), log.path: raw})
    armed.git("switch", "--quiet", "--create", "side")
    armed.commit({log.path: applied})
    armed.git("switch", "--quiet", "main")
    armed.commit({log.path: raw + log.line(OURS)})
    assert "applied" in refusal(armed.try_git("merge", "--strategy", "ours", "side"))
    passes(armed.memtend("check", "--fix"))
    kept = log.line(SHARED, status="applied"), log.line(OURS)
    assert armed.read(log.path) in {log.head + "".join(order) for order in permutations(kept)}
    passes(armed.try_commit())


@pytest.mark.parametrize("command", [("merge", "--squash"), ("cherry-pick",)])
def test_a_squash_or_a_pick_resolved_by_taking_one_side_is_refused(armed, command):
    armed.commit({**JSONL.config(), "log.jsonl": JSONL.of(SHARED)})
    armed.git("switch", "--quiet", "--create", "side")
    armed.commit({"log.jsonl": JSONL.of(SHARED, "Earlier")})
    armed.commit({"log.jsonl": JSONL.of(SHARED, "Earlier", THEIRS), "note.md": "A note.\n"})
    armed.git("switch", "--quiet", "main")
    armed.commit({"log.jsonl": JSONL.of(SHARED, OURS)})
    assert "CONFLICT" in armed.try_git(*command, "side").out
    armed.git("checkout", "--ours", "log.jsonl")
    text = refusal(armed.try_commit())
    assert (THEIRS in text, "Earlier" in text) == (True, "--squash" in command)
    passes(armed.memtend("check", "--fix"))
    passes(armed.try_commit())


def test_a_link_to_an_entry_that_the_other_side_rotated_is_repointed(armed):
    def rotate():
        passes(armed.memtend("rotate", "--before", "2026-07-01"))

    start = {**SECTIONS.config(), "log.md": SECTIONS.of(SHARED)}
    assert "was rotated to" in refusal(diverge(armed, start, rotate, {"a.md": "[it](log.md#2026-05-02)\n"}))
    passes(armed.memtend("check", "--fix"))
    assert armed.read("a.md") == "[it](archive/log-2026-Q2.md#2026-05-02)\n"
    passes(armed.try_commit())


def test_a_loss_that_one_side_had_committed_does_not_block_the_merge(armed):
    start = {**JSONL.config(), "log.jsonl": JSONL.of(SHARED, OURS)}
    passes(diverge(armed, start, {"note.md": "A note.\n"}, {"log.jsonl": JSONL.of(OURS)}))


def test_both_sides_may_add_the_same_entry(armed):
    both = {"log.jsonl": JSONL.of(SHARED, OURS)}
    passes(diverge(armed, {**JSONL.config(), "log.jsonl": JSONL.of(SHARED)}, both, {**both, "a.md": "A\n"}))


@pytest.mark.parametrize("log", [JSONL, TABLE], ids=lambda each: each.name)
def test_the_old_status_that_a_union_merge_revived_is_removed(armed, log):
    raw, applied = (log.head + log.line(SHARED, status=status) for status in ("raw", "applied"))
    start = {**log.config(), **UNION, log.path: raw}
    assert "stale copy" in passes(
        diverge(armed, start, {log.path: applied}, {log.path: raw + log.line(THEIRS)})
    )
    passes(armed.memtend("check", "--fix"))
    assert armed.read(log.path) == applied + log.line(THEIRS)
    passes(armed.try_commit())
    passes(armed.push())


def test_two_like_entries_that_no_merge_made_are_not_stale(repo):
    raw, applied = (JSONL.line(SHARED, status=status) for status in ("raw", "applied"))
    repo.commit({**JSONL.config(), **UNION, "log.jsonl": raw})
    repo.commit({"log.jsonl": raw + applied + raw})
    assert repo.check("--select", "append-only").brief == []


@pytest.mark.parametrize(
    ("log", "attributes", "rotating"),
    [(JSONL, UNION, "ours"), (SECTIONS, UNION, "theirs"), (TABLE, {}, "ours"), (LIST, {}, "theirs")],
)
def test_a_branch_that_rotated_merges_with_one_that_appended(armed, log, attributes, rotating):
    old, new = log.dated(["2026-01-05", "2026-02-06", "2026-04-07"]), log.line(THEIRS, "2026-08-01")
    armed.commit({**log.config(), **attributes, log.path: old})
    armed.git("push", "--no-verify", "origin", "HEAD")

    def rotate():
        passes(armed.memtend("rotate", "--before", "2026-07-01"))

    sides = (rotate, {log.path: old + new})
    merged = diverge(armed, {}, *(sides if rotating == "ours" else reversed(sides)))
    if merged.code:
        assert "CONFLICT" in merged.out
        armed.git("checkout", f"--{rotating}", log.path)
    passes(armed.memtend("check", "--fix"))
    assert armed.read(log.path) == log.head + new
    if armed.git("status", "--porcelain") or merged.code:
        passes(armed.try_commit())
    passes(armed.push())
    assert armed.check().brief == []


def test_a_forgotten_entry_that_a_union_merge_revived_blocks_until_it_is_removed(armed):
    def forget():
        passes(armed.memtend("forget", "log.jsonl:2", "--reason", "private"))

    start = {**JSONL.config(), **UNION, "log.jsonl": JSONL.of(SHARED, OURS)}
    assert "has come back" in refusal(
        diverge(armed, start, forget, {"log.jsonl": JSONL.of(SHARED, OURS, THEIRS)})
    )
    passes(armed.memtend("check", "--fix"))
    passes(armed.try_commit())
    assert armed.read("log.jsonl") == JSONL.of(SHARED, THEIRS)
    passes(armed.push())


def test_older_versions_may_be_missing_from_a_partial_clone_but_not_from_a_whole_one(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({".gitattributes": "*.jsonl merge=union\n", "episodes.jsonl": episode()})
    first = repo.git("rev-parse", "HEAD:episodes.jsonl")
    repo.append("episodes.jsonl", episode("Second")).commit()
    partial = repo.clone("partial", "--filter=blob:none").check()
    assert (partial.code, "lacks older contents" in partial.why_skipped("append-only")) == (0, True)
    repo.write({f".git/objects/{first[:2]}/{first[2:]}": None})
    result = repo.memtend("check")
    assert (result.code, first in result.err) == (3, True)
