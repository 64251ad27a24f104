"""The files that tell how to keep the memory, and are not what it remembers."""

import json
from contextlib import suppress
from functools import cache

from memtend.config.settings import KIT_RECORD_PATH
from memtend.kit import LANGUAGES, template
from memtend.reading.scan import text_at
from memtend.repo.version import Version


def files_of_the_kit(version: Version) -> list[str]:
    """Return the kit's own files, the charter, the map and its bundles."""
    settings, paths = version.config.map, []
    with suppress(ValueError, KeyError, TypeError):
        record = json.loads(text_at(version.snapshot, KIT_RECORD_PATH))
        paths += [*record["files"], *(path for path in version.files if path.endswith("CHARTER.md"))]
    return paths + ([settings.path, *settings.bundles.among(version.snapshot)] if settings else [])


def is_the_kits_wording(text: str) -> bool:
    """Tell whether a text is a line with which the kit opens one of the owner's files."""
    return text in _opening_sentences()


@cache
def _opening_sentences() -> set[str]:
    names = ("common/feedback", "common/incidents", "topic/project")
    return {
        line
        for name in names
        for language in LANGUAGES
        for line in template(f"{name}.md.in", language).split("\n")
    }
