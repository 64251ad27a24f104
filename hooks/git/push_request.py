"""What git, or pre-commit on its behalf, tells a pre-push hook."""

from collections.abc import Mapping
from typing import NamedTuple

from memtend.git.git import Git
from memtend.model.errors import UsageError
from memtend.model.regex import regex

_UPDATE = regex(r".+ (?P<local>[0-9a-f]{40,64}) (?P<ref>\S+) (?P<remote>[0-9a-f]{40,64})")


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


def push_from_git(remote: str, url: str, listing: str) -> Push:
    updates = []
    for line in filter(None, map(str.strip, listing.split("\n"))):
        match = _UPDATE.fullmatch(line)
        if match is None:
            raise UsageError(
                "`hook pre-push` reads the lines that git gives a pre-push hook, and got others."
            )
        pushed, replaced = (match[side] if match[side].strip("0") else None for side in ("local", "remote"))
        updates.append(Update(match["ref"], pushed, replaced))
    return Push(remote, url, tuple(updates))


def push_from_pre_commit(git: Git, environment: Mapping[str, str]) -> Push:
    url = environment.get("PRE_COMMIT_REMOTE_URL")
    if not url:
        raise UsageError(
            "`hook pre-push` takes the remote's name and URL, from git or from pre-commit during a push. "
            "To ask about the remotes by hand, run `memtend check --select public-repo`."
        )
    names = (environment.get(f"PRE_COMMIT_{name}") for name in ("TO_REF", "LOCAL_BRANCH"))
    pushed = git.output(
        "rev-parse", "--verify", "--end-of-options", next(filter(None, names), "HEAD")
    ).strip()
    update = Update(environment.get("PRE_COMMIT_REMOTE_BRANCH", ""), pushed, None)
    return Push(environment.get("PRE_COMMIT_REMOTE_NAME", url), url, (update,), is_from_git=False)
