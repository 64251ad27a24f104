"""The folder of a memory repo that a model sees as `/memories`."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from memtend.api import Memory
from memtend.edit.committing import commit_files
from memtend.edit.lock import writing_lock
from memtend.edit.new_passage import new_note
from memtend.edit.remembering.new_fact import agent_named
from memtend.edit.topic_files import slug
from memtend.engine.checker import Checker
from memtend.memory.log import log_of
from memtend.model.errors import UsageError
from memtend.model.finding import Finding
from memtend.model.wording import quoted
from memtend.parse.paths import is_note
from memtend.parse.text import nfc
from memtend.repo.commits import FILES, walk
from memtend.repo.git import Git
from memtend.repo.snapshot import NO_FILES

ROOT = "/memories"

_PLAIN_NAME = re.compile(r"(?![.\s])[^\\:*?\"<>|\x00-\x1f\x7f\ud800-\udfff]{1,120}(?<![.\s])")


class Change(NamedTuple):
    commit: str
    day: date
    agent: str
    subject: str
    paths: list[str]


class Folder:
    def __init__(self, repo: str | os.PathLike[str], agent: str, project: str | None) -> None:
        location = Path(repo).expanduser()
        location.mkdir(parents=True, exist_ok=True)
        self.memory, self.agent = Memory(location), agent_named(agent)
        with self.memory.checker() as checker:
            if checker.workspace.git is None:
                Git(location, os.environ).output("init", "--quiet")
        with self.memory.checker() as checker:
            self._home = checker.workspace.relative(
                "/".join(["memories", slug(project or "general"), slug(agent)])
            )

    @contextmanager
    def opened(self) -> "Iterator[Files]":
        with self.memory.checker() as checker, writing_lock(checker.workspace):
            yield Files(checker, self._home, self.agent)


class Files:
    """Its paths are those that the model knows."""

    def __init__(self, checker: Checker, home: str, agent: str) -> None:
        self._checker, self._home, self._agent, self._version = checker, home, agent, checker.worktree()
        snapshot = self._version.snapshot
        within = (each for each in snapshot.starting_with(f"{home}/") if snapshot.is_file(each))
        self.paths = [each for each in map(self.as_seen, within) if "/." not in each]

    def checked(self, path: object) -> str:
        """No path leaves the root, and none is hidden."""
        given = nfc(str(path)).rstrip("/")
        first, *names = given.removeprefix("/").split("/")
        if (
            f"/{first}" != ROOT
            or given[0] != "/"
            or not all(map(_PLAIN_NAME.fullmatch, names))
            or re.search("(?i)%2[ef]|%5c", given)
        ):
            raise UsageError(f"{quoted(str(path))} is not a plain path within {ROOT}.")
        return given

    def below(self, path: str) -> list[str]:
        return [each for each in self.paths if each == path or each.startswith(f"{path}/")]

    def stored(self, path: str) -> bytes:
        if path not in self.paths:
            raise UsageError(f"The path {path} {'is a folder' if self.below(path) else 'does not exist'}.")
        return self._version.snapshot.read(self._in_the_repo(path))

    def shown(self, path: str) -> str:
        self.stored(path)
        log = log_of(self._version, self._in_the_repo(path))
        return self.as_seen(log.redacted(0, len(log.text.content)))

    def with_front_matter(self, path: str, text: str) -> str:
        """A team's notes have to name their project and agent, which the model was never told."""
        config, inside = self._version.config, self._in_the_repo(path)
        is_asked = is_note(path) and any(
            each.require and each.entry == "file" for each in config.collections_of(inside)
        )
        matter = {**config.placeholders_in(inside), "agent": self._agent, "date": config.now().date()}
        return "\n".join([*new_note(matter), text]) if is_asked and not text.startswith("---") else text

    def commit(
        self, contents: Mapping[str, bytes | None], subject: str, *, is_meant: bool = False
    ) -> list[Finding]:
        for path in (each for each, content in contents.items() if content is not None):
            if (path not in self.paths and self.below(path)) or any(
                path.startswith(f"{each}/") for each in self.paths
            ):
                raise UsageError(f"{path} would be both a file and a folder.")
        inside = {self._in_the_repo(path): each for path, each in contents.items()}
        today = self._version.config.now().date()
        return commit_files(self._checker, inside, self._agent, subject, today, is_meant=is_meant)

    def history(self) -> list[Change]:
        version, git = self._version, self._checker.workspace.required_git()
        return [
            Change(
                each.id,
                version.config.day_at(each.authored),
                each.author,
                each.subject,
                [self.as_seen(file.path) for file in each.changed_files()],
            )
            for each in walk(git, version.snapshot.tips, *FILES, "--no-renames", paths=[self._home])
        ]

    def as_at(self, commit: str | None) -> dict[str, bytes | None]:
        """Return the files that changed since a commit, as they were then. None is before the first."""
        workspace = self._checker.workspace
        then, now = (
            workspace.commit(each) if each else NO_FILES
            for each in (commit, *(workspace.parents[:1] or [None]))
        )
        changed = (each for each in now.differences(then) if each.startswith(f"{self._home}/"))
        return {self.as_seen(each): then.read(each) if then.is_file(each) else None for each in changed}

    def as_seen(self, text: str) -> str:
        return re.sub(f"/?{re.escape(self._home)}/", f"{ROOT}/", text)

    def as_stored(self, text: str) -> str:
        """A link to `/memories` has to lead to the same file for anyone who reads the repo."""
        return re.sub(rf"(?<![\w./-]){ROOT}/", f"/{self._home}/", text)

    def _in_the_repo(self, path: str) -> str:
        return posixpath.join(self._home, path.removeprefix(f"{ROOT}/"))
