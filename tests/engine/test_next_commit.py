"""The commit gate works out HEAD's files from the index. That must give what listing them gives."""

import pytest
from support.repo import report_of
from support.samples import posix_only

from memtend.git.deletions import deletions_before
from memtend.git.trees import commit_snapshot
from memtend.git.workspace import Workspace
from memtend.reading.reader import Reader


def every_kind_of_change(repo):
    repo.write({"a.md": "Edited\n", "gone.md": None, "새것\tb.md": "New\n", "link.md": None, "same.md": None})
    repo.write({"unlinked": None})
    repo.write({"gone.md/inside.md": "A folder now\n", "same.md": "Same\n"}).move("old.md", "moved.md")
    (repo.root / "link.md").symlink_to("a.md")
    (repo.root / "same.md").chmod(0o755)
    repo.git("add", "--all")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")


def intent_to_add(repo):
    repo.git("rm", "--cached", "a.md")
    repo.write({"later.md": "Later\n"}).git("add", "--intent-to-add", "later.md", "a.md")


def conflict(repo):
    repo.git("switch", "--create", "other")
    repo.commit({"a.md": "Theirs\n"})
    repo.git("switch", "main")
    repo.commit({"a.md": "Ours\n"})
    assert repo.try_git("merge", "other").code == 1


@posix_only
@pytest.mark.parametrize("stage", [every_kind_of_change, intent_to_add, conflict])
def test_head_and_its_differences_are_those_of_a_full_listing(repo, stage):
    for name in ("kept", "unlinked"):
        (repo.root / name).symlink_to("a.md")
    repo.commit({f"{name}.md": f"{name.title()}\n" for name in ("a", "gone", "link", "old", "same")})
    stage(repo)
    workspace = Workspace(repo.root, {})
    index, (head, *_) = workspace.next_commit()
    listed = commit_snapshot(workspace.git, workspace.parents[0])
    assert head.nodes == listed.nodes
    assert head.links_and_submodules == listed.links_and_submodules == {"kept", "unlinked"}
    assert index.differences(head) == index.differences(listed)


@posix_only
def test_a_listing_that_arrives_in_batches_loses_no_path_and_keeps_our_side_of_a_conflict(repo):
    ids = [repo.git("hash-object", "-w", "--stdin", stdin=f"{side}\n") for side in ("Base", "Ours", "Theirs")]
    paths = [f"메모/{'가' * (number % 40)}\t{number}.md" for number in range(2000)]
    rows = (f"100644 {each} {stage}\t{path}\0" for path in paths for stage, each in enumerate(ids, 1))
    repo.git("update-index", "-z", "--index-info", stdin="".join(rows))
    assert dict(Workspace(repo.root, {}).index().nodes) == dict.fromkeys(paths, ("file", ids[1]))


def test_a_listing_that_fails_gives_gits_reason(repo):
    repo.commit({"a.md": "A\n"})
    (repo.root / ".git/index").write_text("Damaged")
    result = repo.memtend("check", "--staged")
    assert result.code == 3
    assert "index file smaller than expected" in result.err


def test_kept_deletions_are_those_of_the_whole_history(repo):
    store = Reader(None)

    def kept():
        git, tips = Workspace(repo.root, {}).git, (repo.git("rev-parse", "HEAD").strip(),)
        found = deletions_before(git, tips, store)
        whole = deletions_before(git, tips, None)
        assert (found, list(found.by_commits)) == (whole, list(whole.by_commits))
        return found

    repo.commit({"a.md": "A\n", "b.md": "B\n", "c.md": "C\n"})
    assert kept().by_commits == {}
    first = repo.commit({"a.md": None})
    assert kept() == ({"a.md": first}, {}, [])
    repo.commit({"a.md": "Again\n"})
    second = repo.commit({"a.md": None, "b.md": None})
    assert kept() == ({"a.md": second, "b.md": second}, {}, ["a.md"])

    repo.git("switch", "--create", "side", first)
    assert kept() == ({"a.md": first}, {}, [])
    third = repo.commit({"c.md": None})
    kept()
    repo.git("merge", "--no-edit", "main")
    assert kept().by_commits == {"a.md": second, "b.md": second, "c.md": third}


def test_a_refusal_says_so_if_the_file_was_edited_after_it_was_staged(repo):
    repo.commit({"a.md": "A\n"})
    repo.stage({"a.md": "[b](b.md)\n", "c.md": "[b](b.md)\n"})
    repo.write({"a.md": "Mended\n"})
    told = report_of(
        repo.memtend("hook", "pre-commit", "--format", "json", env={"GIT_INDEX_FILE": ".git/index"})
    )
    assert [(each.path, "unstaged edits" in each.remedy) for each in told.findings] == [
        ("a.md", True),
        ("c.md", False),
    ]
