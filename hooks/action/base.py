"""What the Action compares a commit with."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from memtend.config.settings import CONFIG_PATH
from memtend.engine.unread import ALL_RULES
from memtend.git.commits import walk
from memtend.git.git import Git
from memtend.git.outgoing import commits_lacking, first_adding, fork_points, messages, past_adoption
from memtend.git.workspace import Workspace
from memtend.github.job import Job
from memtend.model.errors import MemtendError
from memtend.model.finding import Skipped

_SKIPS = re.compile(r"(?im)\[(?:skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true\s*$")
_COMMITS_IN_A_PUSH = 30
_MOST_SKIPPED_PUSHES = 1000


class Event(NamedTuple):
    base: str
    """The commit that the event starts from, or nothing."""
    merged: str
    """In a pull request, its head."""
    is_proposal: bool
    creates_ref: bool
    default_branch: str
    is_on_default_branch: bool
    deletes_ref: bool = False


class Comparison(NamedTuple):
    bases: list[str]
    published: list[str]
    """The commits whose history is not searched for leaks again."""
    skipped: tuple[Skipped, ...] = ()
    maybe_unchecked: str | None = None
    """An older commit, since which entries may have been lost in a push that no run saw."""


def event_of(job: Job) -> Event:
    payload = job.event()
    proposed = _commit(payload, "pull_request", "base", "sha") or _commit(payload, "merge_group", "base_sha")
    before = _commit(payload, "before")
    default_branch = _text(payload, "repository", "default_branch")
    ref = job.variable("GITHUB_REF") or _text(payload, "ref")
    return Event(
        proposed or before,
        _commit(payload, "pull_request", "head", "sha"),
        bool(proposed),
        "before" in payload and not (proposed or before),
        default_branch,
        ref == f"refs/heads/{default_branch}",
        payload.get("deleted") is True,
    )


def comparison_for(workspace: Workspace, job: Job, event: Event, tip: str) -> Comparison:
    """Choose the bases. They lie before any pushes that said `[skip ci]`, since no run has seen those."""
    git = workspace.required_git()
    follows_a_push = event.base and not event.is_proposal and git.commit_id(event.base)
    if not (follows_a_push and _skips_its_run(git, event.base)):
        return _since_the_event(workspace, event, tip)
    pushes, base, is_sure = _pushes(job), event.base, True
    for _ in range(_MOST_SKIPPED_PUSHES):
        before = pushes.get(base) and git.commit_id(pushes[base])
        if not _skips_its_run(git, base) or not (earlier := before or git.commit_id(f"{base}^")):
            break
        base, is_sure = earlier, bool(before)
    comparison = _since_the_event(workspace, event._replace(base=base), tip)
    if is_sure:
        return comparison
    # Without GitHub's word, it is not known how many commits the skipped push had.
    oldest = [*walk(git, [base], "--first-parent", f"-{_COMMITS_IN_A_PUSH}")][-1].id
    doubt = f"a push skipped its run, so lost entries and leaks were looked for since {oldest[:7]}"
    return comparison._replace(
        published=[oldest, *comparison.published[1:]],
        skipped=(*comparison.skipped, Skipped(ALL_RULES, doubt)),
        maybe_unchecked=past_adoption(git, tip, oldest, CONFIG_PATH),
    )


def _skips_its_run(git: Git, commit: str) -> bool:
    return any(_SKIPS.search(message.text) for message in messages(git, [commit], []))


def _pushes(job: Job) -> Mapping[str, str]:
    try:
        return job.api().pushes(job.variable("GITHUB_REF"))
    except MemtendError:
        return {}


def _since_the_event(workspace: Workspace, event: Event, tip: str) -> Comparison:
    git = workspace.required_git()
    trunk = git.commit_id(f"refs/remotes/origin/{event.default_branch}")
    forks = fork_points(git, tip, [trunk]) if trunk and not event.is_on_default_branch else []
    if base := _events_base(git, event, tip):
        # What a branch took in from the default branch was judged there.
        taken_in = [fork for fork in forks if not event.is_proposal and commits_lacking(git, [fork], [base])]
        return Comparison([past_adoption(git, tip, base, CONFIG_PATH), *taken_in[:1]], [base, *forks])

    lack = f"the event's base, {event.base[:7]}, could not be fetched, so entries lost since then go unseen"
    skipped = (Skipped("append-only", lack),) if event.base else ()
    # The oldest commit of a shallow clone seems to add every file.
    adoption = [] if workspace.shallow else first_adding(git, tip, CONFIG_PATH)
    if event.creates_ref and not forks:
        # As at the push gate, only the config's first commit can show that an error is not old.
        return Comparison(adoption or [tip], [], skipped)
    return Comparison(forks or adoption, forks or adoption, skipped)


def _events_base(git: Git, event: Event, tip: str) -> str | None:
    if not (event.base and git.commit_id(event.base)):
        return None
    if not event.is_proposal:
        return event.base
    # GitHub's test merge is made on the base branch's newest commit, which the event may lag behind.
    if event.merged and git.commit_id(f"{tip}^2") == event.merged:
        return git.commit_id(f"{tip}^1")
    return git.answer("merge-base", event.base, tip)


def _commit(payload: dict[str, Any], *keys: str) -> str:
    named = _text(payload, *keys)
    return named if re.fullmatch("[0-9a-f]{40,64}", named) and named.strip("0") else ""


def _text(payload: Any, *keys: str) -> str:
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload if isinstance(payload, str) else ""
