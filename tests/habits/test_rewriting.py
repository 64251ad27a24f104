"""Amends, squashes, rebases and resets, through the installed hooks."""

import pytest
from support.logs import JSONL
from support.repo import passes, refusal


@pytest.fixture
def memory(pushed):
    passes(pushed.memtend("install-hooks"))
    return pushed.without_the_merge_driver()


def log(*texts):
    return {"log.jsonl": JSONL.of("Tapes last", *texts)}


def amend(repo, files, *options):
    return repo.stage(files).try_git("commit", *(options or ("--amend", "--no-edit")))


def test_an_amend_may_correct_what_was_never_pushed(memory):
    memory.commit(log("Disks fail in May"))
    assert "append-only" not in passes(amend(memory, log("Disks fail in June")))
    assert "append-only" not in passes(memory.push())


def test_an_amend_that_drops_an_unpushed_entry_is_warned_of(memory):
    memory.commit({**log("Disks fail in May"), "a.md": "A\n"})
    assert "warning append-only" in passes(amend(memory, log()))
    assert "Disks fail in May" in passes(memory.push())


def test_a_new_commit_may_not_correct_it_whatever_its_message(memory):
    memory.commit(log("Disks fail in May"))
    assert "append-only" in refusal(amend(memory, log("Disks fail in June"), "-m", "--amend"))


def test_an_amend_may_not_touch_what_was_pushed_or_came_before(memory):
    memory.commit(log("Disks fail in May"))
    assert "Tapes last" in refusal(amend(memory, {"log.jsonl": JSONL.of("Tapes rot", "Disks fail in May")}))
    memory.git("reset", "--hard")
    memory.git("push", "--no-verify")
    assert "append-only" in refusal(amend(memory, log("Disks fail in June")))


@pytest.fixture
def parted(memory):
    memory.git("switch", "-c", "side")
    memory.commit({**log("Disks fail in May"), "draft.md": "Draft\n"})
    memory.git("switch", "main")
    return memory


@pytest.mark.parametrize(
    "undo", [("restore", "--staged", "--worktree", "."), ("stash",), ("checkout", "HEAD", ".")]
)
def test_a_squash_that_was_given_up_is_no_parent(parted, undo):
    parted.git("merge", "--squash", "side")
    parted.git(*undo)
    parted.try_git("rm", "-f", "draft.md")
    passes(parted.try_commit(log("Cables fray")))


def test_a_squash_that_leaves_an_entry_out_is_refused(parted):
    parted.git("merge", "--squash", "side")
    assert "Disks fail in May" in refusal(parted.try_commit(log()))


@pytest.mark.parametrize("more", [0, 14], ids=lambda each: f"{each} later commits")
def test_the_push_names_an_entry_that_a_rebase_skipped(parted, more):
    parted.commit(log("Cables fray"))
    parted.git("push", "--no-verify")
    parted.git("switch", "side")
    assert parted.try_git("rebase", "main").code == 1
    parted.git("rebase", "--skip")
    for number in range(more):
        parted.commit({f"{number}.md": "More\n"})
    assert "Disks fail in May" in passes(parted.push("origin", "side:main"))


def test_the_push_names_each_of_many_entries_that_skipped_hooks_lost(memory):
    texts = [f"Shelf {n} holds box {n * 7}" for n in range(13)]
    for number, text in enumerate(texts):
        memory.commit({**log(text), f"{number}.md": "More\n"})
        memory.commit(log())
    assert "13 warnings" in passes(memory.push())


def test_a_rebase_that_loses_nothing_is_not_spoken_of(parted):
    parted.commit({"b.md": "B\n"})
    parted.git("rebase", "main", "side")
    assert "append-only" not in passes(parted.push("origin", "side:main"))


def test_what_one_push_has_told_the_next_does_not_repeat(memory):
    memory.commit(log("Disks fail in May"))
    memory.git("reset", "--hard", "HEAD~")
    for number, is_told in enumerate([True, False]):
        memory.commit({f"{number}.md": "More\n"})
        assert ("Disks fail in May" in passes(memory.push())) == is_told


@pytest.mark.parametrize(("side", "lost"), [("--ours", "printer"), ("--theirs", "kettle")])
def test_the_push_names_a_notes_facts_that_either_side_of_a_rebase_lost(memory, side, lost):
    memory.commit({"a.md": "- Tapes last ten years\n"})
    memory.git("branch", "side")
    memory.append("a.md", "- The kitchen kettle trips the fuse\n").commit()
    memory.git("push", "--no-verify")
    memory.git("switch", "side")
    memory.append("a.md", "- The kitchen printer jams on damp paper\n").commit({"b.md": "B\n"})
    assert memory.try_git("rebase", "main").code == 1
    memory.git("checkout", side, "a.md")
    memory.stage().git("rebase", "--continue")
    assert lost in passes(memory.push("origin", "side:main"))


@pytest.mark.parametrize("place", ["a branch that is then deleted", "no branch"])
def test_the_push_names_what_a_rebase_lost_off_the_pushed_branch(parted, place):
    parted.commit(log("Cables fray"))
    parted.git("push", "--no-verify")
    parted.git("switch", *(["--detach"] if place == "no branch" else []), "side")
    assert parted.try_git("rebase", "main").code == 1
    parted.git("checkout", "--ours", "log.jsonl")
    parted.stage().git("rebase", "--continue")
    parted.git("switch", "-C", "main")
    parted.git("branch", "-D", "side")
    assert "Disks fail in May" in passes(parted.push())


def test_a_squash_that_was_settled_for_our_side_is_refused_but_a_later_amend_is_not(memory):
    memory.git("switch", "-c", "side")
    memory.commit(log("Disks fail in May"))
    memory.git("switch", "main")
    memory.commit(log("Cables fray"))
    assert memory.try_git("merge", "--squash", "side").code == 1
    memory.git("checkout", "--ours", "log.jsonl")
    assert "Disks fail in May" in refusal(memory.try_commit({"other.md": "Other\n"}))
    passes(amend(memory, {}))


def test_the_push_does_not_ask_for_a_fact_that_a_revert_took_back(memory):
    for text in ("Deploys run on Fridays at noon", "The printer jams on damp paper"):
        passes(memory.memtend("remember", text, "--agent", "codex"))
        memory.commit()
    memory.git("revert", "--no-edit", "HEAD")
    assert "no findings" in passes(memory.push())


def test_what_lies_in_the_stash_is_not_called_saved(memory):
    memory.write(log("Disks fail in May")).git("stash")
    said = passes(memory.memtend("report"))
    assert ("stash" in said, "Everything is saved" in said) == (True, False)


def test_the_push_names_what_an_unchecked_commit_lost_though_a_rebase_then_dropped_both(memory):
    start = memory.git("rev-parse", "HEAD")
    memory.commit(log("Disks fail in May"))
    losing = memory.commit(log())
    memory.commit({"a.md": "A\n"})
    memory.git("rebase", "--onto", start, losing)
    assert "Disks fail in May" in passes(memory.push())
