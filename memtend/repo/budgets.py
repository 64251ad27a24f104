"""What each file and each agent's start-up reading uses, against what it is allowed."""

from typing import NamedTuple

from memtend.agents.facts import AGENTS
from memtend.agents.loading import Loaded, Loading
from memtend.config.settings import Limits
from memtend.model.errors import UsageError
from memtend.model.wording import listed, quoted
from memtend.parse.sizes import Size, total
from memtend.repo.loadings import agents_of, loading_for
from memtend.repo.version import Version


class Usage(NamedTuple):
    name: str
    """A path, or an agent."""
    size: Size
    limits: Limits
    parts: tuple["Usage", ...] = ()

    @property
    def exceeded(self) -> list[str]:
        return [unit for unit, limit in self.limits.items() if getattr(self.size, unit) > limit]


class Startup(NamedTuple):
    usage: Usage
    loading: Loading
    sizes: dict[str, Usage]


class Budgets(NamedTuple):
    files: list[Usage]
    startups: list[Startup]


def has_room(version: Version, path: str, more: Size) -> bool:
    """Tell whether a file can grow, and stay within its budget and what each agent loads."""
    size, limits = version.scan(path).size, version.config.limits_of(path)
    uses = [(getattr(size, unit), limit, unit) for unit, limit in limits.items()]
    for agent in agents_of(version):
        loading, startup = loading_for(version, agent), startup_usage(version, agent)
        loaded = (file for file in (*loading.files, *loading.elsewhere) if file.path == path)
        uses += [(use.used, use.allowed, use.unit) for file in loaded for use in file.uses]
        if any(part.name == path for part in startup.parts):
            uses += [(getattr(startup.size, unit), limit, unit) for unit, limit in startup.limits.items()]
    # A text has no more characters than bytes.
    return all(used + getattr(more, unit, more.bytes) <= allowed for used, allowed, unit in uses)


def budgets_of(version: Version, agent: str | None) -> Budgets:
    """Measure one agent's start-up reading, or every agent's and every file that has a budget."""
    if agent is not None and agent not in AGENTS:
        raise UsageError(
            f"{quoted(agent)} is not an agent that memtend knows. There are {listed(list(AGENTS))}."
        )
    startups = [_startup_of(version, name) for name in ([agent] if agent else agents_of(version))]
    return Budgets([] if agent else budgeted_files(version), startups)


def file_usage(version: Version, path: str) -> Usage:
    """Measure a file, or what is read through a symlink such as `CLAUDE.md -> AGENTS.md`."""
    return Usage(
        path, version.scan(version.snapshot.file_at(path) or path).size, version.config.limits_of(path)
    )


def budgeted_files(version: Version) -> list[Usage]:
    """Measure each included file that has a budget."""
    config, snapshot = version.config, version.snapshot
    paths = (
        path
        for path in sorted(snapshot.nodes if config.budgets else ())
        if config.limits_of(path) and config.includes(path)
    )
    return [file_usage(version, path) for path in paths if snapshot.file_at(path)]


def _startup_of(version: Version, agent: str) -> Startup:
    """Measure what an agent loads and is told to read. A file counts whole, even where it is cut."""
    snapshot, loading, also = version.snapshot, loading_for(version, agent), version.config.startup_also
    loaded = {file.path for file in loading.files}
    told = dict.fromkeys(map(snapshot.file_at, also.among(snapshot)))
    files = [
        *loading.files,
        *(Loaded(path, "listed under `also`") for path in told if path and path not in loaded),
    ]
    sizes = {file.path: file_usage(version, file.path) for file in (*files, *loading.elsewhere)}
    parts = tuple(sizes[file.path] for file in files)
    usage = Usage(agent, total(part.size for part in parts), version.config.startup_limits, parts)
    return Startup(usage, loading._replace(files=files), sizes)


def startup_usage(version: Version, agent: str) -> Usage:
    return _startup_of(version, agent).usage
