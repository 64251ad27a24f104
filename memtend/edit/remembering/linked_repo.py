"""The code repo that a new fact records."""

from memtend.git.workspace import Workspace
from memtend.model.code_repo import CodeRepo
from memtend.model.fact import Fact


def repo_called_from(memory: Workspace, text: str) -> str:
    """Return the linked repo through which the memory was reached, as a fact writes it, or nothing."""
    if memory.called_from is None:
        return ""

    from memtend.repo.code.outdated import code_in

    with code_in(memory.called_from) as code:
        return str(code.as_seen_by(text))


def repo_of_successor(old: Fact, here: str) -> str:
    """Keep a correction where the old fact was served, whichever repo it is made from."""
    if not old.linked_repo:
        return ""
    if here and CodeRepo.read(here).is_home_of(old):
        return here
    return str(CodeRepo.read(old.linked_repo)._replace(commit="", is_ahead=False))


def are_of_two_repos(one: Fact, other: Fact) -> bool:
    if not (one.linked_repo and other.linked_repo):
        return False
    return not CodeRepo.read(one.linked_repo).is_home_of(other)
