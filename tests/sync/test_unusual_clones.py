"""Clones and remotes that are set up in other ways, or have changed."""

import pytest
from support.agents import call
from support.clones import Clone
from support.repo import Repo, passes, refusal
from support.samples import posix_only

from memtend.config.settings import AUTO_SYNC

FACT = "- Logs are kept for 30 days\n"


@pytest.fixture
def plain(tmp_path):
    """A clone of a memory that has a single note, and its remote."""
    remote, clone = Repo.init(tmp_path / "remote.git", "--bare"), Clone(Repo.init(tmp_path / "clone").root)
    clone.commit({".memtend.yaml": f"{AUTO_SYNC}\n", "a.md": "- Cats purr\n"})
    clone.git("remote", "add", "origin", remote.root)
    clone.git("push", "--set-upstream", "origin", "main")
    return clone, remote


def test_a_new_default_branch_is_noticed_and_a_renamed_one_is_followed(plain):
    clone, remote = plain
    remote.git("branch", "--move", "main", "trunk")
    assert clone.append("a.md", FACT).sync()["target"] == "origin/trunk"
    assert (remote.git("branch"), "30 days" in remote.git("show", "trunk:a.md")) == ("* trunk", True)
    remote.git("branch", "main", "trunk~")
    remote.git("symbolic-ref", "HEAD", "refs/heads/main")
    assert "Saved on `origin/main`" in passes(clone.memtend("sync"))


def test_it_saves_to_where_git_pushes(plain, tmp_path):
    clone, template = plain
    clone.git("remote", "add", "mine", Repo.init(tmp_path / "mine.git", "--bare").root)
    clone.git("config", "remote.pushDefault", "mine")
    assert clone.append("a.md", FACT).sync()["target"] == "mine/main"
    assert "30 days" not in template.git("show", "main:a.md")


def test_an_unrelated_history_is_not_pushed_until_the_remedy_is_followed(plain, tmp_path):
    _, remote = plain
    other = Clone(Repo.init(tmp_path / "other").root).write({".memtend.yaml": f"{AUTO_SYNC}\n", "a.md": FACT})
    other.git("remote", "add", "origin", remote.root)
    remedy = call(other, "claude", "stop").split("run `git ")[1].partition("`")[0]
    call(other, "claude", "stop", held=True)
    assert remote.git("branch") == "* main"
    other.try_git(*remedy.split())
    assert sorted(other.save().live()) == ["Cats purr", "Logs are kept for 30 days"]


def test_a_partial_clone_merges(plain):
    clone, remote = plain
    remote.git("config", "uploadpack.allowFilter", "true")
    partial = Clone(remote.clone("partial", "--filter=blob:none").root)
    clone.append("a.md", "- Dogs bark\n").save()
    assert len(partial.append("a.md", FACT).save().live()) == 3


def test_a_note_that_was_saved_again_with_other_line_ends_does_not_hold_a_clone_back(plain):
    clone, remote = plain
    windows = Clone(remote.clone("windows", "--config=core.autocrlf=true").root)
    clone.append("a.md", FACT).save()
    assert windows.write({"a.md": "- Cats purr\n"}).save().read("a.md").count("\r\n") == 2


def test_the_conflict_that_an_autostash_leaves_is_settled(plain):
    clone, remote = plain
    other = Clone(remote.clone("other").root).append("a.md", "- Dogs bark\n")
    clone.append("a.md", FACT).save()
    other.git("pull", "--rebase", "--autostash")
    assert (len(other.save().live()), other.is_clean) == (3, True)


def test_two_clones_share_a_side_branch(plain):
    clone, remote = plain
    clone.push_a_branch("trip", {"b.md": "- Ferries leave at six\n"})
    other = Clone(remote.clone("other", "--branch=trip").root)
    for each, fact in ((clone, "- Dogs bark\n"), (other, FACT)):
        assert "--land trip" in refusal(each.append("b.md", fact).memtend("sync"))
    assert len(remote.git("show", "trip:b.md").split("\n")) == 3


def test_a_landed_branch_does_not_bring_back_what_a_forced_push_took(plain):
    clone, remote = plain
    clone.push_a_branch("claude/a", {"b.md": "- Takes insulin\n"})
    clone.git("switch", "main")
    clone.save().git("reset", "--hard", "HEAD~")
    clone.git("push", "--force")
    assert "forced push" in clone.sync()["waiting"][0]["reason"]
    assert "insulin" not in remote.git("log", "-p", "main")


def test_a_hook_sends_no_code_although_the_config_has_no_include(plain):
    clone, remote = plain
    clone.commit({"pyproject.toml": "", "a.py": "1\n"})
    assert "a.py" in call(clone, "claude", "stop")
    assert "a.py" not in remote.git("log", "--all", "--stat")


def test_a_note_that_was_taken_out_of_git_is_not_put_back(plain):
    clone, remote = plain
    clone.git("rm", "--cached", "a.md")
    synced = clone.write({".git/info/exclude": "a.md\n"}).append("a.md", FACT).sync()
    assert (synced["left_alone"], "30 days" in remote.git("log", "--all", "-p")) == (["a.md"], False)


@posix_only
def test_a_hook_that_tidies_a_note_does_not_stop_the_commit(plain):
    clone, remote = plain
    hook = "#!/bin/sh\ngrep -q Dogs a.md || { echo '- Dogs bark' >> a.md; exit 1; }\n"
    clone.write({".git/hooks/pre-commit": hook}).root.joinpath(".git/hooks/pre-commit").chmod(0o755)
    clone.append("a.md", FACT).save()
    assert (remote.git("show", "main:a.md").endswith("Dogs bark"), clone.is_clean) == (True, True)


def test_two_working_trees_park_apart(plain, tmp_path):
    clone, remote = plain
    clone.git("worktree", "add", tmp_path / "tree")
    for tree, words in ((clone, "Dogs bark"), (Clone(tmp_path / "tree"), "Cows moo")):
        tree.write({"b.md": f"- {words}, see [this](gone.md)\n"})
        call(tree, "claude", "stop", held=True)
    parked = remote.git("branch", "--list", "memtend/*").split()
    assert sorted(remote.git("show", f"{branch}:b.md")[2:6] for branch in parked) == ["Cows", "Dogs"]
