"""A file, or an agent's start-up reading, that is over its budget.

What an agent reads at every start costs time and attention, and it only ever grows. At a gate, a size blocks
only if it is over and grew, so trimming always passes.

Remedy: Run `memtend rotate` for a log. Otherwise move detail into a note that is read on demand.
`memtend budget` shows the sizes.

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

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.message import Message, unit_name
from memtend.repo.budgets import Usage, file_usage, startup_usage
from memtend.repo.loadings import agents_of
from memtend.repo.roles import EVERY_ROLE


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, config = check.version, check.config
    if not (config.budgets or config.startup_limits):
        yield Unset(RULE.id, "no budgets are set")
    if config.budgets:
        # A symlink such as `CLAUDE.md -> AGENTS.md` is measured by what an agent reads through it.
        for path in filter(config.includes, sorted(version.snapshot.links_and_submodules)):
            if config.limits_of(path) and version.snapshot.file_at(path):
                yield from _over_budget(check, file_usage(version, path))
    if config.startup_limits:
        yield from _at_startup(check)


def _in_file(file: File) -> Iterator[Problem]:
    limits = file.config.limits_of(file.path)
    if limits and (usage := Usage(file.path, file.scan.size, limits)).exceeded:
        yield from _over_budget(file.check, usage)


def _over_budget(check: Check, usage: Usage) -> Iterator[Problem]:
    path, remedy = usage.name, "Move detail into a note that is read on demand, or cut what no longer holds."
    logs = [found.name for found in check.config.collections_of(path) if found.shape_of(path) != "file"]
    if logs:
        remedy = f"Run `memtend rotate {shlex.quote(logs[0])}` to move old, closed entries to an archive."
    for unit in usage.exceeded:
        former = ((base, check.version.former_paths(base).get(path, path)) for base in check.base_versions)
        earlier = [file_usage(base, name) for base, name in former if base.snapshot.file_at(name)]
        used, allowed = getattr(usage.size, unit), usage.limits[unit]
        message = Message(
            "size.over", used=used, unit=unit_name(unit), excess=used - allowed, allowed=allowed
        )
        yield Problem(path, 0, 0, message, remedy, unit, cause=unit, new=_grew(usage, earlier, unit))


def _at_startup(check: Check) -> Iterator[Problem | Skipped]:
    agents = agents_of(check.version)
    if not agents:
        yield Skipped(RULE.id, "`startup` is set, but no agent has a file here. Name them under `agents`")
    for agent in agents:
        usage = startup_usage(check.version, agent)
        for unit in usage.exceeded:
            new = _grew(usage, [startup_usage(base, agent) for base in check.base_versions], unit)
            largest = max(usage.parts, key=lambda part: getattr(part.size, unit))
            message = f"{agent}'s start-up reading has {_excess(usage, unit)}"
            remedy = f"`{largest.name}` is its largest part. `memtend budget --agent {agent}` lists them all."
            yield Problem(usage.parts[0].name, 0, 0, message, remedy, f"{agent} {unit}", new=new)


def _excess(usage: Usage, unit: str) -> str:
    used, limit = getattr(usage.size, unit), usage.limits[unit]
    return f"{used:,} {unit}, {used - limit:,} over its budget of {limit:,}"


def _grew(usage: Usage, earlier: Sequence[Usage], unit: str) -> bool:
    return all(getattr(usage.size, unit) > getattr(before.size, unit) for before in earlier)


RULE = Rule("size-budget", "error", __doc__, find, _in_file, judges="layout", roles=EVERY_ROLE, adds_up=True)
