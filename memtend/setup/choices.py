"""What `init` was told, and the record of it that `upgrade` goes by."""

import json
import re
from typing import Any, NamedTuple

from memtend.agents.facts import AGENTS
from memtend.config.settings import KIT_RECORD_PATH
from memtend.kit import LANGUAGES
from memtend.model.errors import UsageError
from memtend.setup.source import Source

RECORD_PATH = KIT_RECORD_PATH
LAYOUTS = ("secretary", "shared", "team", "none")
MEMBER = r"\w[\w-]{0,39}"
FOLDER = r"(?:\w[\w.-]*/)*"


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

    @property
    def names(self) -> tuple[str, ...]:
        return self.members or self.agents


class Record(NamedTuple):
    choices: Choices
    files: dict[str, str]
    """The kit's own files as it last wrote them, by which the owner's edits are told from the kit's."""
    hooks: dict[str, str]
    """Likewise the commands of the agents' hooks, by agent and event."""

    def encoded(self) -> bytes:
        fields = self.choices._asdict() | {"source": self.choices.source and self.choices.source._asdict()}
        files = {path: text.split("\n") for path, text in sorted(self.files.items())}
        value = {"version": 1, **fields, "hooks": self.hooks, "files": files}
        return f"{json.dumps(value, ensure_ascii=False, indent=1)}\n".encode()


def read_record(content: bytes) -> Record:
    try:
        value: Any = json.loads(content)
        if value["version"] != 1:
            raise UsageError(f"`{RECORD_PATH}` was written by a newer memtend. Install that one.")
        source = value["source"] and Source(str(value["source"]["url"]), str(value["source"]["rev"]))
        topics, agents = (tuple(map(str, value[key])) for key in ("topics", "agents"))
        choices = Choices(
            value["layout"],
            value["home"],
            topics,
            agents,
            bool(value["actions"]),
            source,
            tuple(value.get("members", ())),
            value.get("language", "en"),
        )
        is_known = choices.layout in LAYOUTS and set(agents) <= set(AGENTS) and choices.language in LANGUAGES
        # The record is the repo's content, so it may not steer a write out of the repo.
        if (
            is_known
            and re.fullmatch(FOLDER, choices.home)
            and all(re.fullmatch(MEMBER, each) for each in choices.members)
        ):
            files = {path: "\n".join(lines) for path, lines in value["files"].items()}
            return Record(choices, files, {key: str(each) for key, each in value["hooks"].items()})
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise UsageError(f"`{RECORD_PATH}` is damaged. Restore it with `git restore {RECORD_PATH}`.")
