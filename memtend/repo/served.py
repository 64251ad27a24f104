"""What of a memory's files may be given to a reader."""

import json

from memtend.git.snapshot import ancestors
from memtend.leaks.private_files import private_kind
from memtend.model.errors import MemtendError, UsageError
from memtend.model.owners import may_see
from memtend.model.regex import regex
from memtend.model.wording import quoted
from memtend.reading.scan import text_at
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.roles import PROSE
from memtend.repo.version import Version

SCOPE_FILE = ".scope"
_FORGOTTEN = "[forgotten]"
_NOBODY = "/"
_OF_ONE_PERSON = regex(r"(?:^|/)users/[^/]+/USER\.md$")
"""OpenClaw loads such a file only for the person whom it is about."""


def served_lines(version: Version, path: str, first: int = 1, last: int | None = None) -> str:
    """Return some lines of a note or a log. Any other file is refused."""
    is_prose = version.has_file(path) and version.role(path) in PROSE
    if not is_prose or private_kind(path, version.scan(path).sign):
        raise UsageError(f"{quoted(path)} is not a note or a log of this memory.")
    return "\n".join(served_text(log_of(version, path)).split("\n")[first - 1 : last])


def served_text(log: Log) -> str:
    """Return a file's text without its credentials, and without what was forgotten and has come back."""
    forgotten = [
        (entry.start, entry.end, _FORGOTTEN + "\n" * (entry.last_line - entry.line))
        for entry, _ in log.version.shared(Forgotten).come_back(log)
    ]
    return log.redacted(0, len(log.text.content), forgotten)


def is_open_to(version: Version, path: str, agent: str | None) -> bool:
    """Tell whether a file may be shown unasked to an agent: it is not among another one's own notes."""
    return may_see(agent, owner_of(version, path))


def owner_of(version: Version, path: str) -> str | None:
    """Name the agent among whose own notes a file is. A folder whose claim is unreadable is nobody's."""
    if owner := version.config.placeholders_in(path).get("agent"):
        return owner
    if _OF_ONE_PERSON.search(path):
        return _NOBODY
    try:
        claims = (scope_of(version, folder) for folder in ancestors(path))
        return next((claim["agent"] for claim in claims if claim), None)
    except MemtendError:
        return _NOBODY


def scope_of(version: Version, folder: str) -> dict[str, str] | None:
    """Return the agent and the project for which the memory tool has claimed a folder."""
    path = f"{folder}/{SCOPE_FILE}"
    if not version.snapshot.is_file(path):
        return None
    try:
        claim = json.loads(text_at(version.snapshot, path))
        return {"agent": str(claim["agent"]), "project": str(claim["project"])}
    except (ValueError, KeyError, TypeError):
        raise MemtendError(f"`{path}` does not name an agent and a project. Restore it with git.") from None
