"""Chooses the file that a new fact goes to."""

import posixpath
from datetime import date

from memtend.edit.destination import destination
from memtend.edit.draft import Draft
from memtend.edit.remembering.new_fact import NewFact
from memtend.edit.remembering.topics import file_for, start_note
from memtend.model.errors import RefusedError, UsageError
from memtend.model.wording import quoted
from memtend.parse.file_kinds import format_of, is_archived, is_log, is_plain_note
from memtend.repo.log import log_of
from memtend.repo.roles import MEMORY
from memtend.repo.served import is_open_to
from memtend.repo.version import Version


def home_of(draft: Draft, new: NewFact, file: str | None, today: date) -> str:
    """Return the file. A note or a topic that is not there yet is added to the draft."""
    version, config, old = draft.version, draft.version.config, new.supersedes
    old_home = old and config.live_path(old.path)
    if file is not None:
        path = file
    elif new.kind:
        path = destination(version, config.collection_named("episodes"), {"agent": new.agent}, None)
    elif old_home and not new.topic and _takes_a_successor(version, old_home, new.agent):
        path = old_home
    else:
        topic = new.topic or config.placeholders_in(old_home or "").get("project")
        path = file_for(draft, topic, new.agent, today)
    _require_a_place_for_memories(version, path, new.agent)
    if is_plain_note(path):
        title = new.topic or posixpath.splitext(posixpath.basename(path))[0]
        start_note(draft, path, title, new.agent, today)
    return path


def _require_a_place_for_memories(version: Version, path: str, agent: str) -> None:
    config = version.config
    is_a_file = ".git" not in path.lower().split("/") and path not in version.snapshot.folders
    if not is_a_file or format_of(path) not in ("markdown", "jsonl"):
        raise UsageError(f"{quoted(path)} is not a Markdown or JSONL file of this memory.")
    if version.role(path) not in MEMORY or not config.includes(path):
        reason = version.roles.of(path)[1] if config.includes(path) else "the config leaves it out"
        raise UsageError(f"{quoted(path)} is no place for a memory: {reason}. Name another with `--file`.")
    if (owner := config.placeholders_in(path).get("agent", agent)).casefold() != agent.casefold():
        raise RefusedError(
            f"{quoted(path)} is in the scope of {quoted(owner)}. Leave out `--file`, and name the "
            "project as the topic."
        )


def _takes_a_successor(version: Version, path: str, agent: str) -> bool:
    """A new fact belongs in no past day's note, and in no other agent's."""
    log = log_of(version, path)
    is_past = log.format == "markdown" and log.shape != "item" and is_log(path, among_topics=True)
    has_fields = log.format == "markdown" and log.shape in ("row", "section")
    return is_open_to(version, path, agent) and not (is_past or has_fields or is_archived(path))
