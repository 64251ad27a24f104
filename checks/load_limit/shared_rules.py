"""Finds an agent that is left out of the rules that the others follow."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from memtend.parse.paths import is_note
from memtend.repo.loadings import agents_of, loading_for, tree_of
from memtend.repo.references.resolve import Resolver
from memtend.repo.version import Version

_FOR_ALL_AGENTS = "AGENTS.md"
_READ_EVERY_ENTRY_FILE = ("cursor", "copilot")


class LeftOut(NamedTuple):
    agent: str
    own: str | None
    """Its entry file, if it has one."""
    others: list[str]
    rules: str
    """The file that the others follow."""


class _Rules:
    def __init__(self, version: Version, agent: str, only: str | None = None) -> None:
        tree, resolver = version.shared(tree_of), version.shared(Resolver)
        loaded = (each.path for each in loading_for(version, agent).files if "auto-memory" not in each.why)
        self.paths = [path for path in loaded if only in (None, path) and tree.text(path).strip()]
        self.text = "\n".join(map(tree.text, self.paths))
        self.lines = {
            line.strip() for line in self.text.split("\n") if line.strip() and not line.startswith("#")
        }
        targets = (resolver.target(path, each) for path in self.paths for each in resolver.references(path))
        self.reach = {*self.paths, *(path for path in targets if path and is_note(path))}

    def shares_with(self, other: "_Rules") -> bool:
        """A copy counts, and so does sending the agent to the same note."""
        is_named = any(path in one.text for one, two in ((self, other), (other, self)) for path in two.paths)
        common = len(self.lines & other.lines)
        is_copy = common > 0 and 2 * common >= min(len(self.lines), len(other.lines))
        return is_named or is_copy or bool(self.reach & other.reach)


def left_out(version: Version) -> Iterator[LeftOut]:
    # OpenClaw and Letta describe one persona, and not the repo. Serena is a tool of another agent.
    agents = [agent for agent in agents_of(version) if agent not in ("openclaw", "letta", "serena")]
    rules = {agent: _Rules(version, agent) for agent in agents} if len(agents) > 1 else {}
    general = version.shared(tree_of).real(_FOR_ALL_AGENTS)
    # One that reads every agent's entry file would seem to share with each.
    for agent in (each for each in _READ_EVERY_ENTRY_FILE if each in rules and general in rules[each].paths):
        rules[agent] = _Rules(version, agent, only=general)
    sharing = {
        each for pair in combinations(rules, 2) if rules[pair[0]].shares_with(rules[pair[1]]) for each in pair
    }
    for agent in (each for each in rules if each not in sharing):
        others = [each for each in rules if each != agent and rules[each].paths]
        if rules[agent].paths:
            others = [each for each in others if each in sharing or general in rules[each].paths]
        # Of two that differ, the one that reads the common file is not the odd one out.
        has_the_common_file = general in rules[agent].paths and not sharing
        is_only_an_index = not rules[agent].paths and loading_for(version, agent).files
        if others and not (has_the_common_file or is_only_an_index):
            followed = [path for each in others for path in rules[each].paths]
            yield LeftOut(
                agent, next(iter(rules[agent].paths), None), others, max(followed, key=followed.count)
            )
