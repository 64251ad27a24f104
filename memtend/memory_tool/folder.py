"""The folder of a memory repo that a model sees as `/memories`."""

import json
import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from memtend.api import Memory
from memtend.edit.arguments import agent_named
from memtend.edit.new_passage import required_front_matter
from memtend.edit.topic_files import slug
from memtend.edit.transaction import Transaction, transaction
from memtend.edit.undoing.commits import kept_from_the_forgotten, without_commit
from memtend.git.commits import FILES, walk
from memtend.git.git import Git
from memtend.git.snapshot import NO_FILES, Snapshot
from memtend.memory_tool.committing import commit_files
from memtend.memory_tool.seen_text import ROOT, SeenText
from memtend.migrations import without_combining_marks
from memtend.model.errors import UsageError
from memtend.model.finding import Finding
from memtend.model.wording import quoted
from memtend.parse.paths import is_note
from memtend.parse.text import digest, nfc
from memtend.repo.log import log_of
from memtend.repo.served import SCOPE_FILE, scope_of, served_text
from memtend.repo.version import Version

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
        self._scope = {"agent": self.agent.casefold(), "project": nfc(project or "general")}
        self._names = slug(self._scope["project"]), slug(agent)

    @contextmanager
    def opened(self) -> "Iterator[Files]":
        with self.memory.checker() as checker, transaction(checker) as change:
            yield Files(change, self._home(change.draft.before), self.agent, self._scope)

    def _home(self, version: Version) -> str:
        """Return this agent's folder. Where two projects spell one name, the first to write claims it."""
        project, agent = self._names
        names = (project, without_combining_marks(project), f"{project}-{digest(*self._scope.values())}")
        plain, earlier, own = (version.workspace.relative(f"memories/{name}/{agent}") for name in names)
        claims = {home: scope_of(version, home) for home in (plain, earlier, own)}
        if claimed := [home for home, claim in claims.items() if claim == self._scope]:
            return claimed[0]
        free = [home for home in (plain, earlier) if claims[home] is None]
        in_use = [home for home in free if home in version.snapshot.folders]
        return in_use[0] if in_use else plain if plain in free else own


class Files:
    """The folder's files within one transaction, by the paths that the model knows."""

    def __init__(self, change: Transaction, home: str, agent: str, scope: Mapping[str, str]) -> None:
        self._change, self._home, self._agent, self._scope = change, home, agent, scope
        self._version, self._workspace = change.draft.before, change.checker.workspace
        snapshot = self._version.snapshot
        within = filter(snapshot.is_file, snapshot.starting_with(f"{home}/"))
        self.paths = [path for path in map(self.as_seen, within) if "/." not in path]

    def checked(self, path: object) -> str:
        """Return a path that the model gave. Refuse one that leaves the root, or is hidden."""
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
        return [file for file in self.paths if file == path or file.startswith(f"{path}/")]

    def stored(self, path: str) -> bytes:
        self._require_a_file(path)
        return self._version.snapshot.read(self._in_the_repo(path))

    def shown(self, path: str) -> str:
        """Return a file's text for viewing, with its credentials masked."""
        self._require_a_file(path)
        text = served_text(log_of(self._version, self._in_the_repo(path)))
        return SeenText(text.encode(errors="replace"), self._home).text

    def seen(self, path: str | None = None) -> SeenText:
        """Return a file's text for editing, or with no path a new file's."""
        return SeenText(self.stored(path) if path else b"", self._home)

    def with_front_matter(self, path: str, text: str) -> str:
        """Add the project and the agent to a new note, where its collection asks for them."""
        if not is_note(path) or text.startswith("---"):
            return text
        config = self._version.config
        matter = required_front_matter(config, self._in_the_repo(path), self._agent, self._change.today)
        return "\n".join([*matter, text])

    def commit(
        self, contents: Mapping[str, bytes | None], subject: str, *, is_meant: bool = False
    ) -> list[Finding]:
        written = [path for path, content in contents.items() if content is not None]
        for path in written:
            is_a_folder = path not in self.paths and self.below(path)
            if is_a_folder or any(path.startswith(f"{file}/") for file in self.paths):
                raise UsageError(f"{path} would be both a file and a folder.")
        inside = {self._in_the_repo(path): content for path, content in contents.items()}
        if written and scope_of(self._version, self._home) is None:
            inside[f"{self._home}/{SCOPE_FILE}"] = f"{json.dumps(self._scope, ensure_ascii=False)}\n".encode()
        return commit_files(self._change, inside, self._agent, subject, is_meant=is_meant)

    def history(self) -> list[Change]:
        version, git = self._version, self._workspace.required_git()
        return [
            Change(
                commit.id,
                version.config.day_at(commit.authored),
                commit.author,
                commit.subject,
                [self.as_seen(file.path) for file in commit.changed_files() if self._is_seen(file.path)],
            )
            for commit in walk(git, version.snapshot.tips, *FILES, "--no-renames", paths=[self._home])
        ]

    def as_at(self, commit: str | None) -> dict[str, bytes | None]:
        """Return the files that changed since a commit, as they were then. None is before the first."""
        then, head = map(self._commit_or_nothing, (commit, next(iter(self._workspace.parents), None)))
        paths = filter(self._is_seen, head.differences(then))
        files = {path: then.read(path) if then.is_file(path) else None for path in paths}
        return self._by_seen_paths(kept_from_the_forgotten(self._version, self._version.at(then), files))

    def before_last_change(self) -> dict[str, bytes | None]:
        """Return the files as they would be without the last commit that changed any."""
        git, tips = self._workspace.required_git(), self._version.snapshot.tips
        last = next(iter(walk(git, tips, "-1", paths=[self._home])), None)
        return self._by_seen_paths(without_commit(self._version, last.id, self._is_seen)) if last else {}

    def as_seen(self, text: str) -> str:
        return re.sub(f"/?{re.escape(self._home)}/", f"{ROOT}/", text)

    def _require_a_file(self, path: str) -> None:
        if path not in self.paths:
            raise UsageError(f"The path {path} {'is a folder' if self.below(path) else 'does not exist'}.")

    def _commit_or_nothing(self, commit: str | None) -> Snapshot:
        return self._workspace.commit(commit) if commit else NO_FILES

    def _by_seen_paths(self, files: Mapping[str, bytes | None]) -> dict[str, bytes | None]:
        return {self.as_seen(path): content for path, content in files.items()}

    def _is_seen(self, path: str) -> bool:
        return path.startswith(f"{self._home}/") and "/." not in path.removeprefix(self._home)

    def _in_the_repo(self, path: str) -> str:
        return posixpath.join(self._home, path.removeprefix(f"{ROOT}/"))
