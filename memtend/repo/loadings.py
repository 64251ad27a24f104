"""Which agents use a version of the memory, and what each loads of it. Each answer is worked out once."""

from memtend.agents.in_use import agents_in_use
from memtend.agents.loading import Loading
from memtend.agents.startup import Loader
from memtend.agents.tree import Tree
from memtend.repo.version import Version


def agents_of(version: Version) -> list[str]:
    """Return the agents that the config names, or else those that have files here."""
    configured = version.config.agents
    return version.shared(_in_use) if configured is None else list(dict.fromkeys(configured))


def loading_for(version: Version, agent: str) -> Loading:
    return version.shared(_load, agent)


def tree_of(version: Version) -> Tree:
    return version.shared(_tree)


def _tree(version: Version) -> Tree:
    return Tree(version.snapshot, version.config.includes, version.document)


def _in_use(version: Version) -> list[str]:
    return agents_in_use(tree_of(version))


def _load(version: Version, agent: str) -> Loading:
    return Loader(agent, tree_of(version), version.config.limits.get(agent, {})).load()
