import os
import shutil
from pathlib import Path

import pytest
import yaml
from support.git_server import log_in
from support.repo import Repo, passes, refusal
from support.samples import body, needs_git, posix_only

BROKEN = {"a.md": "[it](none.md)\n"}


def hooks_of(repo, folder=".git/hooks"):
    return {file.name: (file.read_bytes(), file.stat().st_mode) for file in (repo.root / folder).iterdir()}


def own_hook(repo, path, script):
    (repo.write({path: script}).root / path).chmod(0o755)


def test_commits_and_clean_merges_are_guarded(armed):
    armed.commit({"b.md": body("b")})
    assert "broken-reference" in refusal(armed.try_commit(BROKEN))
    armed.git("reset", "--hard")
    armed.git("switch", "--create", "side")
    armed.commit({"side.md": "[it](b.md)\n"})
    armed.git("switch", "main")
    passes(armed.try_commit({"b.md": None}))
    assert "side.md:1" in refusal(armed.try_git("merge", "side"))


@needs_git
def test_installing_again_changes_nothing_and_uninstalling_leaves_what_was_there(repo):
    own_hook(repo, ".git/hooks/pre-push", "#!/bin/sh\ntrue\n")
    before, config = hooks_of(repo), repo.read(".git/config")
    assert "pre-push: installed" in passes(repo.memtend("install-hooks", "--dry-run"))
    assert hooks_of(repo) == before
    passes(repo.memtend("install-hooks"))
    installed = hooks_of(repo)
    assert passes(repo.memtend("install-hooks")).count("already installed") == 3
    assert hooks_of(repo) == installed
    passes(repo.memtend("install-hooks", "--uninstall"))
    assert (hooks_of(repo), repo.read(".git/config")) == (before, config)
    assert "no hooks" in passes(repo.memtend("install-hooks", "--uninstall"))


@pytest.mark.parametrize("shebang", ["#!/usr/bin/env bash", "#!/bin/sh -e"])
def test_another_push_hook_gets_its_arguments_and_refs_and_can_refuse(repo, private, public, shebang):
    script = f'{shebang}\necho "$1 $(cut -d" " -f3)" > seen\ntest ! -e refuse\n'
    own_hook(log_in(repo), ".git/hooks/pre-push", script)
    passes(repo.memtend("install-hooks"))
    repo.commit({"a.md": "Text.\n"})
    refusal(repo.push(public.url, "main"))
    assert "seen" not in repo.contents()
    passes(repo.push(private.url, "main"))
    assert repo.read("seen") == f"{private.url} refs/heads/main\n"
    refusal(repo.write({"refuse": ""}).push(private.url, "main:side"))


@needs_git
def test_a_hook_manager_still_sees_its_hooks_name_and_what_it_stages_is_judged(repo):
    script = '#!/usr/bin/env sh\necho "[it]($(basename "$0").md)" > a.md\ngit add a.md\n'
    own_hook(repo, ".git/hooks/pre-commit", script)
    passes(repo.memtend("install-hooks"))
    assert "`pre-commit.md` does not exist" in refusal(repo.try_commit({"b.md": "Text.\n"}))


@needs_git
def test_a_hook_that_overwrote_memtends_is_kept_as_well_as_the_first(repo):
    for word in ("first", "second"):
        own_hook(repo, ".git/hooks/pre-commit", f"#!/bin/sh\necho {word} hook\n")
        passes(repo.memtend("install-hooks"))
    assert "second hook" in passes(repo.try_commit({"b.md": "Text.\n"}))
    assert any(b"first hook" in content for content, _ in hooks_of(repo).values())


def test_hooks_path_is_respected_from_a_subfolder(repo):
    repo.git("config", "core.hooksPath", ".githooks")
    passes(repo.write({"notes/b.md": "Text.\n"}).memtend("install-hooks", inside="notes"))
    assert set(hooks_of(repo, ".githooks")) == {"pre-commit", "pre-merge-commit", "pre-push"}
    refusal(repo.try_commit(BROKEN))


def test_a_hooks_folder_for_all_repos_acts_only_where_memtend_was_installed(repo, tmp_path, monkeypatch):
    shutil.copy(os.environ["GIT_CONFIG_GLOBAL"], tmp_path / "gitconfig")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    repo.git("config", "--global", "core.hooksPath", (tmp_path / "hooks").as_posix())
    passes(repo.memtend("install-hooks"))
    refusal(repo.try_commit(BROKEN))
    passes(Repo.init(tmp_path / "code").try_commit(BROKEN))
    passes(repo.memtend("install-hooks", "--uninstall"))
    passes(repo.try_commit())


def test_installing_from_a_worktree_guards_them_all(repo, tmp_path, public):
    log_in(repo).commit({"b.md": "Text.\n"})
    repo.git("worktree", "add", tmp_path / "second")
    second = Repo(tmp_path / "second")
    passes(second.memtend("install-hooks"))
    refusal(repo.push(public.url, "HEAD"))
    refusal(second.try_commit(BROKEN))


def test_worktrees_that_each_have_a_hooks_folder_are_all_guarded(repo, tmp_path, public):
    log_in(repo).commit({"b.md": "Text.\n"})
    repo.git("config", "core.hooksPath", ".githooks")
    repo.git("worktree", "add", tmp_path / "second")
    assert "a new one is not guarded" in passes(repo.memtend("install-hooks"))
    second = Repo(tmp_path / "second")
    refusal(second.push(public.url, "HEAD"))
    passes(repo.memtend("install-hooks", "--uninstall"))
    assert hooks_of(second, ".githooks") == {}


@posix_only
def test_a_hook_works_without_the_path_and_blocks_when_memtend_is_gone(armed, private, tmp_path):
    (tmp_path / "bin").mkdir()
    for tool in ("git", "sh", "cat", "sed", "dirname"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    bare_path = {"PATH": str(tmp_path / "bin")}
    passes(armed.stage({"b.md": "Text.\n"}).try_git("commit", "--message", "Remember", env=bare_path))

    armed.git("config", "memtend.command", str(Path(tmp_path, "uninstalled", "memtend")))
    armed.stage({"c.md": "Text.\n"})
    assert "pipx install" in refusal(armed.try_git("commit", "--message", "Remember", env=bare_path))
    assert "pipx install" in refusal(armed.push(env=bare_path))
    assert private.holds_nothing()


@posix_only
def test_with_husky_it_goes_into_the_owners_scripts_and_out_again(repo):
    repo.git("config", "core.hooksPath", ".husky/_")
    own_hook(repo, ".husky/_/pre-commit", '#!/bin/sh\nsh -e .husky/pre-commit "$@"\n')
    before = repo.write({".husky/pre-commit": "echo the-owners-hook\n"}).contents()
    assert "pre-commit: added to what husky runs" in passes(repo.memtend("install-hooks"))
    assert "pre-commit: left to husky" in passes(repo.memtend("install-hooks"))
    refused = refusal(repo.try_commit(BROKEN))
    assert refused.index("the-owners-hook") < refused.index("broken-reference")
    passes(repo.write({"a.md": None}).memtend("install-hooks", "--uninstall"))
    assert repo.contents() == before


def test_with_lefthook_it_goes_into_the_local_config_and_out_again(repo):
    own_hook(repo, ".git/hooks/pre-push", "#!/bin/sh\ncall_lefthook run pre-push\n")
    before = repo.write({"lefthook.yml": "pre-commit: {skip: [merge]}\n"}).contents()
    assert "pre-commit: NOT guarded" in passes(repo.memtend("install-hooks"))
    assert yaml.safe_load(repo.read("lefthook-local.yml"))["pre-push"] == {
        "scripts": {"memtend": {"runner": "sh", "use_stdin": True}}
    }
    assert repo.git("status", "--porcelain") == "?? lefthook.yml"
    assert "pre-push: left to lefthook" in passes(repo.memtend("install-hooks"))
    passes(repo.memtend("install-hooks", "--uninstall"))
    assert (repo.contents(), list(hooks_of(repo))) == (before, ["pre-push"])


def test_a_plain_folder_has_no_hooks(folder):
    result = folder.memtend("install-hooks")
    assert (result.code, "git init" in result.err) == (2, True)
