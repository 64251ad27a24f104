"""Each agent's start-up loading of a snapshot, worked out once."""

from memtend.agents.in_use import agents_in_use
from memtend.agents.loading import Loading
from memtend.agents.startup import loading_of
from memtend.agents.tree import Tree
from memtend.memory.version import Context


def tree_of(context: Context) -> Tree:
    return Tree(context.snapshot, context.config.includes)


def agents_of(context: Context) -> list[str]:
    configured = context.config.agents
    return agents_in_use(context.shared(tree_of)) if configured is None else list(dict.fromkeys(configured))


def loading_for(context: Context, agent: str) -> Loading:
    known = context.shared(_loadings)
    if agent not in known:
        known[agent] = loading_of(agent, context.shared(tree_of), context.config.limits.get(agent, {}))
    return known[agent]


def _loadings(_: Context) -> dict[str, Loading]:
    return {}
