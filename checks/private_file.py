"""A transcript, an agent's database, or an auth or `.env` file.

These lie beside memory in agents' folders, and one `git add -A` takes them in. They hold logins, or every
word and tool output of a conversation.

They are known by their path, or by what they hold whatever their name: a transcript's rows, an auth store's
fields, a database's tables, the files in a zip or tar archive. Templates such as `.env.example` pass.
One that the base has blocks only a change to its content, or a copy of it.

To keep one on purpose, add the fingerprint that the finding shows to `.memtend.yaml`:
`allow: [{fingerprint: 3fa1c09b2d4e, reason: A made-up transcript for a test}]`.

Bad:

    .env
    .claude/projects/-home-me-notes/3f9c.jsonl

Good:

    .env.example
    .claude/projects/-home-me-notes/memory/MEMORY.md
"""

import posixpath
import shlex
from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.leaks.private_files import private_kind
from memtend.model.finding import Severity, Skipped
from memtend.parse.text import digest
from memtend.repo.roles import OWN_FILES
from memtend.repo.version import Version


def find(check: Check) -> Iterator[Problem | Skipped]:
    return check.in_each_file(_in_file)


def _in_file(file: File) -> Iterator[Problem]:
    path = file.path
    if kind := private_kind(path, "" if file.is_left_out else file.scan.sign):
        fingerprint = _fingerprint(path)
        remedy = (
            f"Run `git rm --cached --ignore-unmatch -- {shlex.quote(path)}`, and list it in `.gitignore`."
        )
        if not file.is_in_git:
            remedy = "Move it out of this folder."
        if kind.holds_logins:
            remedy += " If it has left this machine, revoke what it holds."
        message = f"this is {kind.what} (fingerprint {fingerprint})"
        cause = f"{kind.what} {posixpath.dirname(path)}"
        severity: Severity = "note" if path.endswith(".lock") and not file.scan.size.bytes else "error"
        yield Problem(path, 0, 0, message, remedy, kind.what, "", severity, cause, fingerprint=fingerprint)


def _fingerprint(path: str) -> str:
    return digest(RULE.id, path)


def _leaked_in(version: Version, path: str) -> dict[str, str]:
    return {_fingerprint(path): version.snapshot.nodes[path].object_id}


RULE = Rule(
    "private-file",
    "error",
    __doc__,
    find,
    judges="layout",
    finds_leaks=True,
    leaked_in=_leaked_in,
    roles=OWN_FILES,
)
