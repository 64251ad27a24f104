"""`.memtend/kit.json`: what the owner chose, and what the kit last wrote."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from memtend.agents.facts import AGENTS
from memtend.config.settings import KIT_RECORD_PATH
from memtend.edit.writing import read_file
from memtend.kit import LANGUAGES
from memtend.model.errors import UsageError
from memtend.setup.source import Source

LAYOUTS = ("secretary", "shared", "team", "none")
MEMBER_NAME = r"\w[\w-]{0,39}"
HOME_FOLDER = r"(?:\w[\w.-]*/)*"


class Choices(NamedTuple):
    layout: str
    home: str
    """The folder of the layout, with its slash. Empty for the root."""
    topics: tuple[str, ...]
    agents: tuple[str, ...]
    """The products."""
    actions: bool
    source: Source | None
    members: tuple[str, ...] = ()
    """The names under which a team's agents work, where those are not their products'."""
    language: str = "en"
    lands: tuple[str, ...] = ()
    """The patterns of the branches that land by themselves."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.members or self.agents


class Record(NamedTuple):
    choices: Choices
    files: dict[str, str]
    """The kit's own files as it last wrote them, by which the owner's edits are told from the kit's."""
    hooks: dict[str, str]
    """Likewise the commands of the agents' hooks, by `AGENT EVENT`."""

    def encoded(self) -> bytes:
        fields = self.choices._asdict() | {"source": self.choices.source and self.choices.source._asdict()}
        files = {path: text.split("\n") for path, text in sorted(self.files.items())}
        value = {"version": 1, **fields, "hooks": self.hooks, "files": files}
        return f"{json.dumps(value, ensure_ascii=False, indent=1)}\n".encode()


def read_record(root: Path) -> Record | None:
    """Return a repo's record, or None if the kit has not set it up."""
    content = read_file(root, KIT_RECORD_PATH)
    try:
        return None if content is None else _parsed(json.loads(content))
    except (ValueError, KeyError, TypeError, AttributeError):
        remedy = f"Restore it with `git restore {KIT_RECORD_PATH}`."
        raise UsageError(f"`{KIT_RECORD_PATH}` is damaged. {remedy}") from None


def _parsed(value: Any) -> Record:
    if value["version"] != 1:
        raise UsageError(f"`{KIT_RECORD_PATH}` was written by a newer memtend. Install that one.")
    choices = Choices(
        value["layout"],
        value["home"],
        tuple(map(str, value["topics"])),
        tuple(value["agents"]),
        bool(value["actions"]),
        Source(str(value["source"]["url"]), str(value["source"]["rev"])) if value["source"] else None,
        tuple(value.get("members", ())),
        value.get("language", "en"),
        tuple(map(str, value.get("lands", ()))),
    )
    if not (
        choices.layout in LAYOUTS and set(choices.agents) <= set(AGENTS) and choices.language in LANGUAGES
    ):
        raise ValueError("an unknown choice")
    # The record is the repo's content, so it may not steer a write out of the repo.
    names_are_plain = all(re.fullmatch(MEMBER_NAME, name) for name in choices.members)
    if not (names_are_plain and re.fullmatch(HOME_FOLDER, choices.home)):
        raise ValueError("an unsafe path")
    files = {path: "\n".join(lines) for path, lines in value["files"].items()}
    return Record(choices, files, {key: str(command) for key, command in value["hooks"].items()})
