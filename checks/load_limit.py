"""Memory that an agent cuts off or never loads.

No agent says that it did not read line 201 of its index. The rule reports the first line that is lost to an
agent's own limit, an import that is not followed, and an empty override that hides the real file. It warns
from 90% of a limit. At a gate, a cut blocks only if it grew.

Remedy: Move detail into notes, and leave a line that points to each. `memtend budget` shows what each agent
loads.

Bad, in `CLAUDE.md`:

    What we have learned: @episodes.jsonl

Good:

    What we have learned is in `episodes.jsonl`. Search it before you start.
"""

from collections.abc import Iterator

from memtend.agents.facts import AGENTS
from memtend.agents.loading import Loaded, Use
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import lines_named, quoted
from memtend.repo.loadings import agents_of, loading_for, tree_of
from memtend.repo.roles import OWN_FILES

_NEAR_PERCENT = 90
_MAKE_ROOM = "Move detail into notes that are read on demand, and leave one line that points to each."


def find(check: Check) -> Iterator[Problem | Skipped]:
    agents = agents_of(check.version)
    if not agents:
        yield Unset(RULE.id, "no agent has a file here")
    for agent in agents:
        yield from (problem for problem in _of_agent(check, agent) if check.config.includes(problem.path))


def _of_agent(check: Check, agent: str) -> Iterator[Problem]:
    loading = loading_for(check.version, agent)
    for file in (*loading.files, *loading.elsewhere):
        if any(map(_is_near, file.uses)):
            yield _near_or_over(check, agent, file)
    for path, why, severity, remedy, (source, line) in loading.omitted:
        if severity:
            message = f"{AGENTS[agent].title} does not load {quoted(path)}: {why}"
            yield Problem(source, line, 1, message, remedy, f"{agent} {path} {remedy}", severity=severity)


def _near_or_over(check: Check, agent: str, file: Loaded) -> Problem:
    fullest = max(filter(_is_near, file.uses), key=lambda use: use.used / max(use.allowed, 1))
    title, figures = AGENTS[agent].title, _figures(fullest, tree_of(check.version).content(file.path))
    problem = Problem(
        file.path, 0, 1, "", _MAKE_ROOM, f"{agent} {fullest.limit}", new=_grew(check, agent, file)
    )
    if file.lost:
        message = f"{title} does not load {lines_named(*file.lost)}: {figures}"
        return problem._replace(line=file.lost.first, message=message)
    if fullest.is_over:
        message = f"{title} can add nothing to this file: {figures}"
        return problem._replace(message=message, severity="warning")
    # Hermes fills its memory on purpose, and tidies it when a write does not fit.
    is_routine = agent == "hermes" and "memories/" in file.path and check.bases
    message = f"{title} is near its limit for this file: {figures}"
    return problem._replace(message=message, severity="note" if is_routine else "warning")


def _figures(use: Use, content: bytes) -> str:
    is_sum = use.limit.startswith("total") and use.used != len(content)
    subject = "with the files before it, it has" if is_sum else "it has"
    figures = f"{subject} {use.used:,} {use.unit}, and the limit is {use.allowed:,}"
    if use.unit != "lines" and b"\r\n" in content:
        return f"{figures}. Its CRLF line endings count twice"
    return figures


def _is_near(use: Use) -> bool:
    return 100 * use.used >= _NEAR_PERCENT * use.allowed


def _grew(check: Check, agent: str, file: Loaded) -> bool:
    """Tell whether a file is newly cut, or takes more of a tight limit than it did in every base."""
    tight = [use for use in file.uses if (use.is_over if file.lost else _is_near(use))]
    for base in check.base_versions:
        former_path = check.version.former_paths(base).get(file.path, file.path)
        loading = loading_for(base, agent)
        for earlier in (*loading.files, *loading.elsewhere):
            if earlier.path == former_path and (earlier.lost or not file.lost):
                used_before = {use.limit: use.used for use in earlier.uses}
                if all(use.used <= used_before.get(use.limit, 0) for use in tight):
                    return False
    return True


RULE = Rule(
    "load-limit",
    "error",
    __doc__,
    find,
    judges="layout",
    survives_rewording=True,
    roles=OWN_FILES,
    adds_up=True,
)
