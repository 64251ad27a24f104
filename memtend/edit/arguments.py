"""Reads the texts and places that the commands which write are given."""

import re

from memtend.memory.version import Version
from memtend.model.errors import UsageError
from memtend.model.wording import did_you_mean, quoted
from memtend.parse.paths import split_place


def one_line(text: str, name: str) -> str:
    """A text that is refused is not repeated, since it may be a credential."""
    if not re.search(r"[^\s\x00-\x1f]", text):
        raise UsageError(f"{name} is empty.")
    if re.search("[\ud800-\udfff]", text):
        raise UsageError(f"{name} is not UTF-8. Set the terminal's encoding to UTF-8.")
    return " ".join(text.split())


def line_at(version: Version, place: str) -> tuple[str, int]:
    typed, line = split_place(place)
    if line is None or not typed:
        raise UsageError("name the entry as PATH:LINE, such as `episodes.jsonl:12`.")
    path = version.path_of(typed)
    if not version.snapshot.is_file(path):
        raise UsageError(f"{quoted(path)} is not a file here.{did_you_mean(path, version.snapshot.nodes)}")
    return path, line
