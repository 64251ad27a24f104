"""Recalls for a prompt from the opened memory, and leaves the record that answers the next ones."""

import os
from contextlib import suppress
from datetime import datetime, time, timedelta
from time import monotonic

from memtend.agents.protocols import SETTINGS_FILES, events_of
from memtend.config.settings import CONFIG_PATH
from memtend.git.watching import folders_to_watch, settings_to_watch, state_to_watch
from memtend.hooks.agent import prepared
from memtend.hooks.agent.call import Call
from memtend.hooks.agent.code_view import CodeView
from memtend.hooks.agent.recalling import Reader, facts_for
from memtend.leaks.names import any_name_leaks
from memtend.model.errors import MemtendError
from memtend.parse.file_kinds import format_of
from memtend.parse.text import digest
from memtend.repo.code.notes import facts_in, notes_on_their_own_repo, outdated_among, tells_of_the_present
from memtend.repo.facts import memory_files
from memtend.repo.loadings import loading_for
from memtend.search.building import with_index
from memtend.search.index import Index

_SECONDS_FOR_THE_CODE = 2
"""A hook gives a large repo no more than this. `recall` and the report have no such limit."""


def prepare_for_a_prompt(call: Call) -> None:
    """Bring the index up to date while nobody waits, so that the next prompt only has to read it."""
    is_wanted = "prompt" in events_of(call.hook.agent) and _can_have_a_record(call)
    if is_wanted and prepared.current_record(call.hook) is None:
        with suppress(MemtendError):
            recall_and_prepare(call)


def recall_and_prepare(call: Call) -> str:
    files = () if call.is_elsewhere else loading_for(call.version, call.hook.agent).files
    loaded = [file.path for file in files if file.lost is None]
    tokens = call.version.config.hooks.prompt_tokens
    code = _view_of_the_code(call) if tokens else ()
    reader = Reader(call.name, tokens, loaded, call.whereabouts, call.notes_folder, code)

    def recall(index: Index) -> tuple[str, str, str]:
        told = facts_for(call.hook, reader, index) if call.hook.event == "prompt" else ""
        return told, index.file, index.state("tree")

    told, index_file, tree = with_index(call.version, call.today, recall) if tokens else ("", "", "")
    if not tokens or (tree and os.path.isfile(index_file)):
        _leave_a_record(call, reader, index_file, tree)
    return told


def _view_of_the_code(call: Call) -> CodeView:
    version = call.version
    if call.repo is None:
        return CodeView(outdated=_outdated_here(call))
    logs = [path for path in memory_files(version) if not tells_of_the_present(version, path)]
    return CodeView(str(call.working.root), str(call.repo), logs)


def _outdated_here(call: Call) -> dict[str, str]:
    """Hold a memory against the code around it, once for each commit and state of its notes."""
    version, deadline = call.version, monotonic() + _SECONDS_FOR_THE_CODE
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
        if monotonic() > deadline:
            break
    version.reader.keep(key, [state, told])
    return told


def _can_have_a_record(call: Call) -> bool:
    return all(workspace.git for workspace in call.workspaces)


def _leave_a_record(call: Call, reader: Reader, index_file: str, tree: str) -> None:
    if not _can_have_a_record(call):
        return
    in_the_memory = _what_the_memory_depends_on(call, reader)
    if any_name_leaks(in_the_memory):
        return
    own_hooks = call.working.root / SETTINGS_FILES.get(call.hook.agent, CONFIG_PATH)
    watched = [
        prepared.__file__,
        *map(str, (own_hooks, own_hooks.parent, call.working.root / CONFIG_PATH)),
        *(path for workspace in call.workspaces for path in settings_to_watch(workspace)),
        *state_to_watch(call.checker.workspace),
        *(os.path.join(call.checker.workspace.root, path) for path in in_the_memory),
    ]
    # A day that the user gave does not end, but a record of it need not outlast the real one.
    day = call.version.config.now().date() if call.checker.today else call.today
    zone = call.version.config.zone
    start, end = (datetime.combine(day + timedelta(days), time(), zone).timestamp() for days in (0, 1))
    record = prepared.Record(reader, index_file, tree, str(call.today), (start, end), watched)
    prepared.save(call.hook, record, str(call.working.shared_git_folder), call.opened_at)


def _what_the_memory_depends_on(call: Call, reader: Reader) -> list[str]:
    """Return the folders, and the files that memtend may read. Of any other file, only the name counts."""
    version = call.version
    read = {*memory_files(version), *reader.loaded}
    files = (
        path
        for path in version.snapshot.nodes
        if path in read or "/." in f"/{path}" or format_of(path) != "other"
    )
    return [*folders_to_watch(version.workspace, version.snapshot), *files]
