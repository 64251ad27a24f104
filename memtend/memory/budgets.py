"""What each file and each agent's start-up reading uses, against what it is allowed."""

from typing import NamedTuple

from memtend.agents.loading import Loaded, Loading
from memtend.config.settings import Limits
from memtend.memory.loadings import loading_for
from memtend.memory.version import Context
from memtend.notes.sizes import Size, total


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


def file_usage(context: Context, path: str) -> Usage:
    return Usage(
        path, context.scan(context.snapshot.file_at(path) or path).size, context.config.limits_of(path)
    )


def budgeted_files(context: Context) -> list[Usage]:
    """A symlink such as `CLAUDE.md -> AGENTS.md` is measured by what an agent reads through it."""
    config, snapshot = context.config, context.snapshot
    paths = (
        path
        for path in sorted({*context.unsettled, *snapshot.gateways})
        if config.limits_of(path) and config.includes(path)
    )
    return [file_usage(context, path) for path in paths if snapshot.file_at(path)]


def startup_of(context: Context, agent: str) -> Startup:
    """A file counts whole, also where the agent cuts it."""
    snapshot, loading, also = context.snapshot, loading_for(context, agent), context.config.startup_also
    loaded = {each.path for each in loading.files}
    told = dict.fromkeys(map(snapshot.file_at, also.among(snapshot)))
    files = [
        *loading.files,
        *(Loaded(path, "listed under `also`") for path in told if path and path not in loaded),
    ]
    sizes = {each.path: file_usage(context, each.path) for each in (*files, *loading.elsewhere)}
    parts = tuple(sizes[each.path] for each in files)
    usage = Usage(agent, total(part.size for part in parts), context.config.startup_limits, parts)
    return Startup(usage, loading._replace(files=files), sizes)


def startup_usage(context: Context, agent: str) -> Usage:
    return startup_of(context, agent).usage
