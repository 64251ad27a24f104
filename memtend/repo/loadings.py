"""Each agent's start-up loading of a snapshot, worked out once."""

from collections.abc import Callable
from functools import cache

from memtend.agents.in_use import agents_in_use
from memtend.agents.loading import Loading
from memtend.agents.startup import loading_of
from memtend.agents.tree import Tree
from memtend.repo.version import Version


def tree_of(version: Version) -> Tree:
    return Tree(version.snapshot, version.config.includes)


def agents_of(version: Version) -> list[str]:
    configured = version.config.agents
    return version.shared(_in_use) if configured is None else list(dict.fromkeys(configured))


def loading_for(version: Version, agent: str) -> Loading:
    return version.shared(_loader)(agent)


def _in_use(version: Version) -> list[str]:
    return agents_in_use(version.shared(tree_of))


def _loader(version: Version) -> Callable[[str], Loading]:
    return cache(
        lambda agent: loading_of(agent, version.shared(tree_of), version.config.limits.get(agent, {}))
    )
