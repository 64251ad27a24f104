"""Proves that what a fact names was in the code when the fact was written, until a commit ended that."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path

from memtend.git.commits import walk
from memtend.git.git import GitError
from memtend.git.identity import identity_of
from memtend.git.workspace import Workspace, open_workspace
from memtend.model.code_repo import CodeRepo
from memtend.model.fact import STANDING, Fact
from memtend.model.message import Message, sentences
from memtend.model.regex import regex
from memtend.model.wording import quoted
from memtend.parse.claims import Claim, claims_in
from memtend.parse.dates import find_date
from memtend.parse.manifests import MANIFESTS
from memtend.parse.note_facts import ASIDES
from memtend.parse.paths import is_note
from memtend.repo.code.tree import ONLY_CODE, CodeTree

_BLAMED = regex(r"(?m)^([0-9a-f]{40,64}) \d+ \d+.*\n(?:[^\t\n].*\n)*\t(.*)")
_TASK = regex(r"\[[ xX]\] ")
_OF_EXAMPLES = regex(r"(?i)\bnaming\b|\bexamples?\b|\be\.g\.|命名|例[:：え]|명명|네이밍|예시|예:")
_MOST_COMMITS_TRIED = 30
_MOST_TOLD = 3


class Code:
    """A working tree of code, with its history."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._git = workspace, workspace.required_git()
        self._at = cache(lambda commit: CodeTree(self._git, workspace.commit(commit)))
        self._blame = cache(self._read_blame)
        self._known = cache(self._git.commit_id)
        self._end_of = cache(self._find_end)

    @cached_property
    def identity(self) -> CodeRepo:
        return identity_of(self._workspace)

    @cached_property
    def _now(self) -> CodeTree:
        return CodeTree(self._git, self._workspace.worktree())

    def as_seen_by(self, words: str) -> CodeRepo:
        """Return what a new fact is to record of this repo."""
        heads = map(self._at, self._workspace.parents[:1])
        is_ahead = any(
            head.has(claim) != self._now.has(claim) for head in heads for claim in claims_in(words)
        )
        return self.identity._replace(is_ahead=is_ahead)

    def lacks_the_commit_of(self, fact: Fact) -> bool:
        commit = CodeRepo.read(fact.linked_repo).commit
        return not (commit and self._known(commit))

    def outdated(self, fact: Fact) -> str | None:
        """Say what has gone or changed since a fact was written.

        The fact was remembered from this repo, or else it is in one of this repo's own files.
        """
        told: list[str] = []
        for claim in claims_of(fact) if self._workspace.parents else ():
            if self._now.may_have(claim) or not (then := self._written_at(fact, claim)):
                continue
            # A partial clone may lack the older code, and then nothing is proved.
            with suppress(GitError):
                if len(told) < _MOST_TOLD and (commit := self._end_of(claim, then)):
                    told.append(self._told(claim, commit))
        return sentences(*told) if told else None

    def _written_at(self, fact: Fact, claim: Claim) -> str | None:
        """Return the commit with the code that a fact's writer saw."""
        if not fact.linked_repo:
            lines = self._blame(fact.path)[fact.line - 1 : fact.last_line]
            commit = next((commit for commit, line in lines if claim.name in line), "")
            return commit if commit.strip("0") else None
        seen = CodeRepo.read(fact.linked_repo)
        then = self._known(seen.commit) if seen.commit else None
        if not (then and seen.is_ahead):
            return then
        later = self._git.answer("rev-list", "--ancestry-path", "--topo-order", f"{then}..HEAD", "--")
        return later.split()[-1] if later else None

    def _read_blame(self, path: str) -> list[tuple[str, str]]:
        """Return a file's lines, each with the commit that last changed its words."""
        options = ("--porcelain", "-w", "--no-textconv", "--ignore-revs-file=")
        return _BLAMED.findall(self._git.answer("blame", *options, "--", path) or "")

    def _find_end(self, claim: Claim, then: str) -> str | None:
        """Return the commit that took away what the code had at an earlier one, unless it is back."""
        head = self._workspace.parents[0]
        if then == head or not self._at(then).defines(claim) or self._at(head).may_have(claim):
            return None
        if claim.kind == "path" and any(map(self._workspace.is_ignored, (claim.name, f"{claim.name}/"))):
            return None
        options, paths = _commits_that_may_end(claim)
        options = ("--topo-order", "--no-renames", "--no-patch", f"-{_MOST_COMMITS_TRIED}", *options)
        for commit in walk(self._git, [head, f"^{then}"], *options, paths=paths):
            had_it = commit.parents and self._at(commit.parents[0]).has(claim)
            if had_it and not self._at(commit.id).has(claim):
                return commit.id
        return None

    def _told(self, claim: Claim, commit: str) -> str:
        name, versions = quoted(claim.name), self._now.versions_of(claim)
        if versions:
            return Message(
                "outdated.changed", name=name, was=claim.version, now=versions[-1], commit=commit[:7]
            )
        return Message(f"outdated.{claim.kind}", name=name, commit=commit[:7])


def claims_of(fact: Fact) -> list[Claim]:
    """Return what a fact says of today's code. A task and what stands under a date say nothing of it."""
    if fact.status not in STANDING or fact.kind in ASIDES:
        return []
    if any(map(_TASK.match, (fact.words, *fact.context))) or any(map(find_date, fact.setting)):
        return []
    # A rule holds whether or not the names that illustrate it are in use.
    if any(map(_OF_EXAMPLES.search, (fact.words, *fact.setting))):
        return []
    # A dead reference between the notes of one repo has a rule of its own.
    return [claim for claim in claims_in(fact.words) if fact.linked_repo or not is_note(claim.name)]


@contextmanager
def code_in(folder: Path) -> Iterator[Code]:
    # A folder that git ignores would open as a plain one.
    root = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)
    with closing(open_workspace(root, os.environ)) as workspace:
        yield Code(workspace)


def _commits_that_may_end(claim: Claim) -> tuple[Sequence[str], Sequence[str]]:
    """Return the options and the paths with which `git log` lists them."""
    if claim.kind == "path":
        path = claim.name.replace("[", r"\[")
        return ["--diff-filter=D"], [f":(glob)**/{path}", f":(glob)**/{path}/**"]
    if claim.kind == "name":
        return [f"-S{claim.name}"], ONLY_CODE
    text = claim.version.removesuffix(".0").removesuffix(".0") or claim.name
    return [f"-G{text.replace('.', '[.]')}"], [f":(glob)**/{name}" for name in MANIFESTS]
