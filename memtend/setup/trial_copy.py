"""A throw-away repo with a clone's files and its gates, and a remote of its own."""

import posixpath
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from memtend.git.git import Attempt, Git
from memtend.git.snapshot import join
from memtend.git.workspace import without_repo_location
from memtend.model.errors import UnreadableError
from memtend.repo.roles import MEMORY
from memtend.repo.version import Version
from memtend.setup.git_hook_script import COMMAND_SETTING, hook_script
from memtend.setup.git_hooks import HOOKS, acting_files, managed_hooks
from memtend.setup.pre_commit_config import other_hook_ids

_SETTINGS = {
    "user.name": "memtend doctor",
    "user.email": "doctor@example.invalid",
    "commit.gpgSign": "false",
    "push.gpgSign": "false",
    "merge.verifySignatures": "false",
    "protocol.file.allow": "always",
    "gc.auto": "0",
}
_NO_PROJECT = {"CLAUDE_PROJECT_DIR": "", "GEMINI_PROJECT_DIR": ""}
_MAY_BE_CONFIG = (".json", ".yaml", ".yml")


class Verdict(NamedTuple):
    gate: str
    holds: bool | None
    """None where it could not be tried."""
    account: str


class TrialCopy:
    def __init__(self, version: Version, scratch: Path, environment: Mapping[str, str]) -> None:
        """The owner's other hooks are left out: one of them might upload or deploy."""
        self._version, self._root, self._remote = version, scratch / "copy", scratch / "remote.git"
        self._hooks = scratch / "hooks"
        skipped = environment.get("SKIP", "")
        self.is_skipped = "memtend" in skipped
        others = ",".join([skipped, *other_hook_ids(version.workspace.root)])
        self._root.mkdir()
        self._git = Git(self._root, {**without_repo_location(environment), "SKIP": others, **_NO_PROJECT})
        self._git.output("init", "--quiet", "--template=", "--initial-branch=main")
        self._git.output("init", "--quiet", "--template=", "--bare", str(self._remote))
        command = version.workspace.required_git().answer("config", "--local", COMMAND_SETTING)
        own = {"core.hooksPath": str(self._hooks), **({COMMAND_SETTING: command} if command else {})}
        for name, value in (_SETTINGS | own).items():
            self._git.output("config", name, value)
        self._git.output("-C", str(self._remote), "config", "core.hooksPath", "none")
        self._hooks.mkdir()
        for file in (file for hook in HOOKS for file in acting_files(version.workspace, hook)):
            shutil.copy(file, self._hooks)
        for hook in managed_hooks(version.workspace):
            (self._hooks / hook).write_bytes(hook_script(hook, is_shared=False))
            (self._hooks / hook).chmod(0o755)

    def checked_folder(self) -> str | None:
        """Return a folder in which a new note would count as memory."""
        version = self._version
        folders = dict.fromkeys(["", *map(posixpath.dirname, version.files)])
        notes = {each: join(each, "memtend-doctor.md") for each in folders}
        return next(
            (
                each
                for each, note in notes.items()
                if version.config.includes(note) and version.role(note) in MEMORY
            ),
            None,
        )

    def start(self, more: Mapping[str, str]) -> None:
        snapshot, config = self._version.snapshot, self._version.config
        for path in snapshot.nodes:
            file = snapshot.file_at(path)
            if file and (config.includes(path) or path.endswith(_MAY_BE_CONFIG)):
                try:
                    self._write(path, snapshot.read(file))
                except UnreadableError:
                    continue
        self._save(more, "--no-verify")
        self._git.output("branch", "start")
        self._git.attempt("push", "--no-verify", str(self._remote), "main")

    def commit(self, files: Mapping[str, str]) -> Attempt:
        self._restart("main")
        return self._save(files)

    def merge(self, files: Mapping[str, str], deleting: str) -> Attempt:
        self._restart("side")
        self._save(files, "--no-verify")
        self._restart("main")
        (self._root / deleting).unlink()
        self._save({}, "--no-verify")
        attempt = self._git.attempt("merge", "--no-ff", "--no-edit", "side")
        self._git.attempt("merge", "--abort")
        return attempt

    def push(self, files: Mapping[str, str]) -> Attempt:
        self._restart("main")
        self._save(files, "--no-verify")
        self._git.output(
            "-C",
            str(self._remote),
            "update-ref",
            "refs/heads/main",
            self._git.output("rev-parse", "start").strip(),
        )
        return self._git.attempt("push", str(self._remote), "main")

    def push_to_a_public_remote(self) -> Attempt:
        """The hook is called as git would call it. `git://` is public by nature, so nobody is asked."""
        hook = next(
            (each for each in (self._hooks / "pre-push.legacy", self._hooks / "pre-push") if each.exists()),
            None,
        )
        return (
            self.shell(f"{shlex.quote(hook.as_posix())} public git://memory.invalid/a.git")
            if hook
            else Attempt(True, "")
        )

    def shell(self, command: str, stdin: str = "") -> Attempt:
        """Git brings a POSIX shell wherever it runs."""
        return self._git.attempt("-c", f"alias.trial=!{command}", "trial", stdin=stdin)

    def with_file(self, path: str, text: str) -> Path:
        """Start again with one more file, and return the copy's root."""
        self._restart("main")
        self._write(path, text.encode())
        return self._root

    def _restart(self, branch: str) -> None:
        self._git.output("checkout", "--quiet", "--force", "-B", branch, "start")

    def _save(self, files: Mapping[str, str], *options: str) -> Attempt:
        for path, text in files.items():
            self._write(path, text.encode())
        self._git.output("add", "--all", "--force")
        return self._git.attempt("commit", "--allow-empty", "--message=Trial", *options)

    def _write(self, path: str, content: bytes) -> None:
        (self._root / path).parent.mkdir(parents=True, exist_ok=True)
        (self._root / path).write_bytes(content)
