"""The kit's own text, which tells how to keep the memory and is not what it remembers."""

import json
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from memtend.config.settings import KIT_RECORD_PATH
from memtend.kit import LANGUAGES, template
from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.parse.entries import Entry
from memtend.reading.scan import text_at
from memtend.repo.version import Version

_SEEDS = (
    *("common/CHARTER", "common/feedback", "common/incidents", "topic/note", "topic/project"),
    *("secretary/context_index", "secretary/master_profile", "shared/INDEX"),
)
_ROUTES = regex(r"[#|]|- [^`]*`[^`]+[/.][^`]*`|[^:]+:$")
_ONLY_A_LINK = regex(r"- \[.*\]\([^()]*\)")


class KitText:
    """Knows the lines that the kit wrote. What the owner has added to the kit's files is memory."""

    def __init__(self, version: Version) -> None:
        self._version, self._home = version, None
        self._lines: dict[str, set[str]] = defaultdict(set)
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            record = json.loads(text_at(version.snapshot, KIT_RECORD_PATH))
            self._lines.update({path: set(map(str.strip, lines)) for path, lines in record["files"].items()})
            self._home = str(record["home"])

    def has(self, fact: Fact, entry: Entry) -> bool:
        if self._home is None or fact.is_signed:
            return False
        if fact.path.endswith(".jsonl"):
            return fact.agent == "memtend"
        lines = [line.strip() for line in entry.text.split("\n")]
        if lines[0].startswith("# ") and fact.agent == "memtend":
            return True
        if fact.path in self._map_and_bundles and _ROUTES.match(lines[0]):
            return True
        if fact.path == f"{self._home}INDEX.md" and _ONLY_A_LINK.fullmatch(entry.text):
            return True
        return all(line in self._seeded or line in self._lines[fact.path] for line in lines)

    @cached_property
    def _seeded(self) -> set[str]:
        """The lines with which the owner's own files begin."""
        texts = (template(f"{name}.md.in", language) for name in _SEEDS for language in LANGUAGES)
        return {
            line.strip() for text in texts for line in text.replace("{{home}}", self._home or "").split("\n")
        }

    @cached_property
    def _map_and_bundles(self) -> set[str]:
        settings = self._version.config.map
        return {settings.path, *settings.bundles.among(self._version.snapshot)} if settings else set()


def files_written_by_the_kit(version: Version) -> list[str]:
    """Return the files that `upgrade` keeps up to date: the rules, the skills and the workflows."""
    with suppress(ValueError, KeyError, TypeError):
        return list(json.loads(text_at(version.snapshot, KIT_RECORD_PATH))["files"])
    return []


def without_the_kits(version: Version, found: list[tuple[Fact, Entry]]) -> list[tuple[Fact, Entry]]:
    kit = version.shared(KitText)
    return [(fact, entry) for fact, entry in found if not kit.has(fact, entry)]
