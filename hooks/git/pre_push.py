"""The pre-push hook: reads what git, or pre-commit on its behalf, says of a push."""

import os
import sys
from collections.abc import Mapping

from memtend.engine.checker import Checker
from memtend.engine.push_gate import check_push
from memtend.engine.unread import ALL_RULES
from memtend.git.git import Git
from memtend.git.push import Push, Update
from memtend.model.errors import UsageError
from memtend.model.finding import Result, Skipped
from memtend.model.regex import regex
from memtend.setup.git_hooks import missing_hooks

_UPDATE = regex(r".+ (?P<local>[0-9a-f]{40,64}) (?P<ref>\S+) (?P<remote>[0-9a-f]{40,64})")


def answer_push(checker: Checker, remote: str, url: str | None) -> Result:
    """Judge the push that git describes on standard input or, with no URL, pre-commit in its variables."""
    if url is not None:
        return check_push(
            checker, _push_from_git(remote, url, sys.stdin.buffer.read().decode(errors="replace"))
        )
    result = check_push(checker, _push_from_pre_commit(checker.workspace.required_git(), os.environ))
    if "pre-push" not in missing_hooks(checker.workspace):
        return result
    gap = "pre-commit shows one ref of a push, and none after `git remote set-url`"
    return result._replace(
        skipped=(*result.skipped, Skipped(ALL_RULES, f"{gap}. Run `memtend install-hooks`"))
    )


def _push_from_git(remote: str, url: str, listing: str) -> Push:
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


def _push_from_pre_commit(git: Git, environment: Mapping[str, str]) -> Push:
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
