"""Looks at the code that the agent works on, for the prompts to come."""

import time

from memtend.hooks.agent.call import Call
from memtend.hooks.agent.code_view import CodeView
from memtend.parse.text import digest
from memtend.repo.code.notes import facts_in, notes_on_their_own_repo, outdated_among, tells_of_the_present
from memtend.repo.facts import memory_files

_SECONDS = 2
"""A hook gives a large repo no more than this. `recall` and the report have no such limit."""


def view_of_the_code(call: Call) -> CodeView:
    version = call.version
    if call.repo is None:
        return CodeView(outdated=_outdated_here(call))
    logs = [path for path in memory_files(version) if not tells_of_the_present(version, path)]
    return CodeView(str(call.working.root), str(call.repo), logs)


def _outdated_here(call: Call) -> dict[str, str]:
    """Hold a memory against the code around it, once for each commit and state of its notes."""
    version, deadline = call.version, time.monotonic() + _SECONDS
    if not (notes := notes_on_their_own_repo(version)):
        return {}
    blobs = (version.snapshot.nodes[path].object_id for path in notes)
    key, state = f"outdated {version.workspace.worktree_name}", digest(*version.snapshot.tips, *notes, *blobs)
    if (kept := version.reader.kept(key)) and kept[0] == state:
        return dict(kept[1])
    told: dict[str, str] = {}
    for fact, what in outdated_among(version, facts_in(version, notes, call.today)):
        if what:
            told[fact.place] = str(what)
        if time.monotonic() > deadline:
            break
    version.reader.keep(key, [state, told])
    return told
