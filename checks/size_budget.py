"""A file, or an agent's start-up reading, over its budget.

What an agent reads at every start costs time and attention at every start, and it only ever grows.

`budgets` limits files by tokens, lines or bytes. `startup` limits what each agent loads, its imports and the
files under `also`. Four ASCII characters or one other character count as a token. With a base, a size blocks
only if it is over and grew, so a commit that trims a file always passes. `memtend budget` shows the figures.

Bad, with `budgets: {CLAUDE.md: {lines: 2}}`:

    Answer in Korean.
    Deploys run daily from main.
    The export needs the VPN.

Good:

    Answer in Korean.
    For work, read `domains/work.md`.
"""

import shlex
from collections.abc import Iterator, Sequence

from memtend.engine.rule import Problem, Rule
from memtend.memory.budgets import Usage, budgeted_files, file_usage, startup_usage
from memtend.memory.loadings import agents_of
from memtend.memory.version import Context
from memtend.model.finding import Skipped, Unset


def find(context: Context) -> Iterator[Problem | Skipped]:
    config = context.config
    if not (config.budgets or config.startup_limits):
        yield Unset(RULE.id, "no budgets are set")
    bases = context.previous if context.bases else ()

    for usage in budgeted_files(context) if config.budgets else ():
        for unit in usage.exceeded:
            path = usage.name
            former = ((base, context.former_paths(base).get(path, path)) for base in bases)
            earlier = [file_usage(base, name) for base, name in former if base.snapshot.file_at(name)]
            message = f"the file has {_excess(usage, unit)}"
            remedy = "Move detail into a note that is read on demand, or cut what no longer holds."
            if log := next(
                (each for each in config.collections_of(path) if each.shape_of(path) != "file"), None
            ):
                remedy = (
                    f"Run `memtend rotate {shlex.quote(log.name)}` to move old, closed entries to an archive."
                )
            yield Problem(path, 0, 0, message, remedy, unit, cause=unit, new=_grew(usage, earlier, unit))

    agents = agents_of(context) if config.startup_limits else []
    if config.startup_limits and not agents:
        yield Skipped(RULE.id, "`startup` is set, but no agent has a file here. Name them under `agents`")
    for agent in agents:
        usage = startup_usage(context, agent)
        for unit in usage.exceeded:
            earlier = [startup_usage(base, agent) for base in bases]
            largest = max(usage.parts, key=lambda part: getattr(part.size, unit))
            message = f"{agent}'s start-up reading has {_excess(usage, unit)}"
            remedy = f"`{largest.name}` is its largest part. `memtend budget --agent {agent}` lists them all."
            new = _grew(usage, earlier, unit)
            yield Problem(usage.parts[0].name, 0, 0, message, remedy, f"{agent} {unit}", new=new)


def _excess(usage: Usage, unit: str) -> str:
    used, limit = getattr(usage.size, unit), usage.limits[unit]
    return f"{used:,} {unit}, {used - limit:,} over its budget of {limit:,}"


def _grew(usage: Usage, earlier: Sequence[Usage], unit: str) -> bool:
    return all(getattr(usage.size, unit) > getattr(each.size, unit) for each in earlier)


RULE = Rule("size-budget", "error", __doc__, find)
