"""Memory that an agent cuts off, or never loads.

No agent stops to say that line 201 of its index was not read. The owner finds out when it forgets.

It is an error at the first line that an agent in use loses to a limit, at an import that is too deep, of a
type that is skipped or written in a way that is not followed, and at an empty override that hides the real
file. It warns from 90% of a limit, and when one agent loads none of the rules that the others share. With a
base, a cut blocks only if it grew. `memtend budget` shows what each agent loads.

Bad, in `CLAUDE.md`:

    What we have learned: @episodes.jsonl

Good:

    What we have learned is in `episodes.jsonl`. Search it before you start.
"""

from collections.abc import Iterator

from memtend.agents.facts import AGENTS
from memtend.agents.loading import Loaded, Use
from memtend.checks.load_limit.shared_rules import LeftOut, left_out
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import lines_named, quoted
from memtend.repo.loadings import agents_of, loading_for, tree_of
from memtend.repo.roles import OWN_FILES

_RULES_OF_ITS_OWN = 1000
"""An entry file of this many bytes is kept for its agent on purpose."""
_NEAR_PERCENT = 90
_MAKE_ROOM = "Move detail into notes that are read on demand, and leave one line that points to each."
_IMPORTING_FILES = {"claude": "CLAUDE.md", "gemini": "GEMINI.md"}


def find(check: Check) -> Iterator[Problem | Skipped]:
    agents = agents_of(check.version)
    if not agents:
        yield Unset(RULE.id, "no agent has a file here")
    problems = [
        *(each for agent in agents for each in _of_agent(check, agent)),
        *(_unshared(check, each) for each in left_out(check.version)),
    ]
    yield from (each for each in problems if check.config.includes(each.path))


def _of_agent(check: Check, agent: str) -> Iterator[Problem]:
    loading, title = loading_for(check.version, agent), AGENTS[agent].title
    for file in (*loading.files, *loading.elsewhere):
        if pressed := list(filter(_is_near, file.uses)):
            yield _pressed(check, agent, file, max(pressed, key=lambda use: use.used / max(use.allowed, 1)))
    for path, why, severity, remedy, (source, line) in loading.omitted:
        if severity:
            message = f"{title} does not load {quoted(path)}: {why}"
            yield Problem(source, line, 1, message, remedy, f"{agent} {path} {remedy}", severity=severity)


def _pressed(check: Check, agent: str, file: Loaded, use: Use) -> Problem:
    title = AGENTS[agent].title
    content = check.version.shared(tree_of).content(file.path)
    is_sum = use.limit.startswith("total") and use.used != len(content)
    subject = "with the files before it, it has" if is_sum else "it has"
    figures = f"{subject} {use.used:,} {use.unit}, and the limit is {use.allowed:,}"
    if use.unit != "lines" and b"\r\n" in content:
        figures += ". Its CRLF line endings count twice"
    problem = Problem(file.path, 0, 1, "", _MAKE_ROOM, f"{agent} {use.limit}", new=_grew(check, agent, file))
    if file.lost:
        message = f"{title} does not load {lines_named(*file.lost)}: {figures}"
        return problem._replace(line=file.lost.first, message=message)
    message = (
        f"{title} {'can add nothing to' if use.is_over else 'is near its limit for'} this file: {figures}"
    )
    # Hermes fills its memory on purpose, and tidies it when a write does not fit.
    is_routine = agent == "hermes" and "memories/" in file.path and check.bases and not use.is_over
    return problem._replace(message=message, severity="note" if is_routine else "warning")


def _is_near(use: Use) -> bool:
    return 100 * use.used >= _NEAR_PERCENT * use.allowed


def _grew(check: Check, agent: str, file: Loaded) -> bool:
    """Trimming a file that is over passes, and so does a change that keeps its size."""
    for base in check.base_versions:
        former, loading = check.version.former_paths(base).get(file.path, file.path), loading_for(base, agent)
        for earlier in (each for each in (*loading.files, *loading.elsewhere) if each.path == former):
            before = {use.limit: use.used for use in earlier.uses}
            judged = (use for use in file.uses if (use.is_over if file.lost else _is_near(use)))
            if (earlier.lost or not file.lost) and all(
                use.used <= before.get(use.limit, 0) for use in judged
            ):
                return False
    return True


def _unshared(check: Check, found: LeftOut) -> Problem:
    agent, own, others, rules = found
    titles = " and ".join(AGENTS[each].title for each in others)
    message = f"{AGENTS[agent].title} loads none of the rules in {quoted(rules)}, unlike {titles}"
    remedy = f"Tell it in {quoted(own or _IMPORTING_FILES.get(agent, 'AGENTS.md'))} to read {quoted(rules)}."
    if agent in _IMPORTING_FILES and rules.endswith(".md") and " " not in rules:
        remedy = f"Put `@./{rules}` on a line of its own in `{_IMPORTING_FILES[agent]}`."
    has_its_own = own and len(check.version.shared(tree_of).content(own)) >= _RULES_OF_ITS_OWN
    return Problem(
        own or rules,
        0,
        1,
        message,
        remedy,
        f"{agent} unshared",
        severity="note" if has_its_own else "warning",
    )


RULE = Rule("load-limit", "error", __doc__, find, judges="layout", survives_rewording=True, roles=OWN_FILES)
