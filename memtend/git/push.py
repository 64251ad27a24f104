"""A push, and what its remote holds already."""

from functools import cached_property
from typing import NamedTuple

from memtend.git.git import Git
from memtend.git.outgoing import commits_lacking
from memtend.model.finding import Skipped


class Update(NamedTuple):
    ref: str
    """Its name on the remote."""
    pushed: str | None
    """None if the ref is being deleted."""
    replaced: str | None
    """None if the remote has no such ref."""


class Push(NamedTuple):
    remote: str
    url: str
    updates: tuple[Update, ...]
    is_from_git: bool = True
    """pre-commit passes on one ref only, and what it says of the remote comes from tracking refs."""


class RemoteState:
    """What a remote has. Asking for its refs costs a second login, so that waits until the answer matters."""

    def __init__(self, git: Git, push: Push) -> None:
        self._git = git
        self._push = push
        self.skipped: list[Skipped] = []

    def replaced_by(self, update: Update) -> str | None:
        return update.replaced if self._push.is_from_git else (self._advertised or {}).get(update.ref)

    def has(self, commit: str) -> bool:
        return not commits_lacking(self._git, [commit], self.tips)

    @property
    def tips(self) -> list[str]:
        """The commits that the remote says its refs point at."""
        # Tracking refs will not do: after `git remote set-url` they describe another repo.
        return list((self._advertised or {}).values())

    @property
    def likely_tips(self) -> list[str]:
        """The tips, or failing those the tracking refs. It is for a base, where a mistake leaks nothing."""
        if self._advertised is not None:
            return self.tips
        tracking = ("for-each-ref", "--format=%(objectname)", f"refs/remotes/{self._push.remote}/")
        return self._git.output(*tracking).split()

    @cached_property
    def _advertised(self) -> dict[str, str] | None:
        refs = self._git.remote_refs(self._push.url)
        if refs is None:
            reason = "the remote did not list its refs, so commits that it may have were searched too"
            self.skipped.append(Skipped("all", reason))
        return refs
