"""A throw-away repo with a clone's files and its gates, and a remote of its own."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memtend.git.git import Attempt, Git
from memtend.git.workspace import without_repo_location
from memtend.model.errors import UnreadableError
from memtend.repo.version import Version
from memtend.setup.git_hook_script import COMMAND_SETTING
from memtend.setup.git_hooks import copy_hooks
from memtend.setup.pre_commit import other_hook_ids

Files = Mapping[str, str]

_GIT_CONFIG = """
[user]
    name = memtend doctor
    email = doctor@example.invalid
[core] hooksPath = .git/hooks
[commit] gpgSign = false
[push] gpgSign = false
[merge] verifySignatures = false
[protocol "file"] allow = always
[gc] auto = 0
"""
_REMOTE = "../remote.git"
_MAY_BE_CONFIG = (".json", ".yaml", ".yml")


class Verdict(NamedTuple):
    gate: str
    holds: bool | None
    """None where it could not be tried."""
    account: str


class TrialCopy:
    def __init__(self, version: Version, scratch: Path) -> None:
        self._version, self.root = version, scratch / "copy"
        workspace = version.workspace
        # The owner's other hooks are left out, since one of them might upload or deploy.
        skipped = ",".join([os.environ.get("SKIP", ""), *other_hook_ids(workspace.root)])
        variables = {"SKIP": skipped, "CLAUDE_PROJECT_DIR": "", "GEMINI_PROJECT_DIR": ""}
        self.root.mkdir()
        self._git = Git(self.root, without_repo_location(os.environ) | variables)
        self._git.output("init", "--quiet", "--template=", "--initial-branch=main")
        self._git.output("init", "--quiet", "--template=", "--bare", _REMOTE)
        self._git.output("-C", _REMOTE, "config", "core.hooksPath", "none")
        with (self.root / ".git/config").open("a", encoding="utf-8") as config:
            config.write(_GIT_CONFIG)
        if command := workspace.required_git().local_setting(COMMAND_SETTING):
            self._git.output("config", COMMAND_SETTING, command)
        (self.root / ".git/hooks").mkdir()
        copy_hooks(workspace, self.root / ".git/hooks")

    def start(self, more: Files) -> None:
        """Commit the memory and some more files. Each trial begins from there."""
        snapshot, config = self._version.snapshot, self._version.config
        for path in snapshot.nodes:
            if (file := snapshot.file_at(path)) and (config.includes(path) or path.endswith(_MAY_BE_CONFIG)):
                with suppress(UnreadableError):
                    self._write(path, snapshot.read(file))
        self._commit(more, "--no-verify")
        self._git.output("branch", "start")

    def restart(self, branch: str = "main") -> None:
        self._git.output("checkout", "--quiet", "--force", "-B", branch, "start")

    def commit(self, files: Files) -> Attempt:
        self.restart()
        return self._commit(files)

    def merge(self, files: Files, deleting: str) -> Attempt:
        """Merge a branch that adds some files into one that deletes another."""
        self.restart("side")
        self._commit(files, "--no-verify")
        self.restart()
        (self.root / deleting).unlink()
        self._commit({}, "--no-verify")
        attempt = self._git.attempt("merge", "--no-ff", "--no-edit", "side")
        self._git.attempt("merge", "--abort")
        return attempt

    def push(self, files: Files) -> Attempt:
        self.restart()
        self._commit(files, "--no-verify")
        self._git.attempt("push", "--no-verify", "--force", _REMOTE, "start:refs/heads/main")
        return self._git.attempt("push", _REMOTE, "main")

    def push_to_a_public_remote(self) -> Attempt:
        """Call the push hook as git would. `git://` is public by nature, so no host is asked."""
        for hook in (".git/hooks/pre-push.legacy", ".git/hooks/pre-push"):
            if (self.root / hook).exists():
                return self.shell(f"{hook} public git://memory.invalid/a.git")
        return Attempt(True, "")

    def shell(self, command: str, stdin: str = "") -> Attempt:
        """Run a command in the POSIX shell that git brings wherever it runs."""
        return self._git.attempt("-c", f"alias.trial=!{command}", "trial", stdin=stdin)

    def _commit(self, files: Files, *options: str) -> Attempt:
        for path, text in files.items():
            self._write(path, text.encode())
        self._git.output("add", "--all", "--force")
        return self._git.attempt("commit", "--allow-empty", "--message=Trial", *options)

    def _write(self, path: str, content: bytes) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content)
