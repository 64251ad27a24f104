"""A push whose last commit says `[skip ci]` starts no run, so the next run has to look further back."""

import re
from collections.abc import Mapping

from memtend.config.settings import CONFIG_PATH
from memtend.git.commits import walk
from memtend.git.git import Git
from memtend.git.outgoing import messages, past_adoption
from memtend.git.workspace import Workspace
from memtend.github.job import Job
from memtend.hooks.action.base import Comparison, Event, comparison_for
from memtend.model.errors import MemtendError
from memtend.model.finding import Skipped

_SKIPS = re.compile(r"(?im)\[(?:skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true\s*$")
_COMMITS_IN_A_PUSH = 30
_PUSHES = 1000


def with_skipped_pushes(workspace: Workspace, job: Job, event: Event, tip: str) -> Comparison:
    git = workspace.required_git()
    if event.is_proposal or not (event.base and git.commit_id(event.base) and _is_marked(git, event.base)):
        return comparison_for(workspace, event, tip)
    pushes, base, is_sure = _pushes(job), event.base, True
    for _ in range(_PUSHES):
        before = pushes.get(base) and git.commit_id(pushes[base])
        if not _is_marked(git, base) or not (earlier := before or git.commit_id(f"{base}^")):
            break
        base, is_sure = earlier, bool(before)
    comparison = comparison_for(workspace, event._replace(base=base), tip)
    if is_sure:
        return comparison
    # Without GitHub's word, it is not known how many commits the skipped push had.
    oldest = [*walk(git, [base], "--first-parent", f"-{_COMMITS_IN_A_PUSH}")][-1].id
    doubt = f"a push skipped its run, so lost entries and leaks were looked for since {oldest[:7]}"
    return comparison._replace(
        published=[oldest, *comparison.published[1:]],
        skipped=(*comparison.skipped, Skipped("all", doubt)),
        maybe_unchecked=past_adoption(git, tip, oldest, CONFIG_PATH),
    )


def _is_marked(git: Git, commit: str) -> bool:
    return any(_SKIPS.search(each.text) for each in messages(git, [commit], []))


def _pushes(job: Job) -> Mapping[str, str]:
    try:
        return job.api().pushes(job.variable("GITHUB_REF"))
    except MemtendError:
        return {}
