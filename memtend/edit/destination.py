"""Which of a collection's files a new entry goes to."""

import posixpath
import re
from collections.abc import Mapping

from memtend.config.globs import PLACEHOLDER, Globs
from memtend.config.settings import BUILT_IN_COLLECTIONS, Collection
from memtend.model.errors import UsageError
from memtend.model.regex import regex
from memtend.model.wording import listed, quoted
from memtend.parse.file_kinds import is_archived
from memtend.repo.version import Version

_WILDCARD = regex(r"[*?\[]|/$")
_PLAIN_NAME = regex(r"\w[\w. -]*")


def destination(
    version: Version, collection: Collection, fields: Mapping[str, str], named: str | None
) -> str:
    """Return the file that was named, or else the only one of the collection that fits the fields."""
    config = version.config
    if named is not None:
        if collection not in config.collections_of(named) or ".git" in named.lower().split("/"):
            raise UsageError(f"{quoted(named)} is not a file of `{collection.name}`.")
        return named

    patterns = [_filled(pattern, fields) for pattern in collection.files.patterns]
    wanted = Globs(patterns)
    held = (path for path in version.snapshot.nodes if collection in config.collections_of(path))
    existing = [path for path in held if wanted.matches(path) and config.live_path(path) == path]
    existing = [path for path in existing if not is_archived(path)] or existing
    if collection in BUILT_IN_COLLECTIONS:
        patterns = [pattern.replace("*", "") for pattern in patterns]
    literal = [
        posixpath.normpath(pattern).lstrip("/")
        for pattern in patterns
        if not _WILDCARD.search(pattern) and pattern[0] != "!"
    ]
    named_literally = [path for path in existing if path in literal or posixpath.basename(path) in literal]
    choices = (
        named_literally or [path for path in existing if collection.shape_of(path) != "file"] or literal[:1]
    )
    if len(choices) != 1:
        among = f" It has {listed(choices, limit=5)}." if choices else ""
        raise UsageError(f"say with `--file PATH` which file of `{collection.name}` to write.{among}")
    return choices[0]


def _filled(pattern: str, fields: Mapping[str, str]) -> str:
    """Put the fields into a pattern's placeholders, and `*` where a field is not given."""

    def value(placeholder: re.Match[str]) -> str:
        name = fields.get(placeholder[1])
        if name is not None and not _PLAIN_NAME.fullmatch(name):
            raise UsageError(f"`{placeholder[1]}` becomes part of a path, so it has to be a plain name.")
        return name or "*"

    return PLACEHOLDER.sub(value, pattern)
