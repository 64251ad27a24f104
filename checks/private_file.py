"""A transcript, an agent's database, or an auth or `.env` file.

These lie beside the memory in agents' folders, and one `git add -A` takes them in. They hold logins, or every
word of a conversation.

They are recognised by their path or their content, inside an archive too. Templates such as `.env.example`
pass. An agent's bookkeeping (counters, costs and locks) is a warning, unless the config sets this rule to
`error`.

Remedy: Run `git rm --cached` on the file, and list it in `.gitignore`. To keep one on purpose, add
`allow: [{fingerprint: 3fa1c09b2d4e, reason: A made-up transcript}]` to `.memtend.yaml`.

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

from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.leaks.private_files import PrivateKind, private_kind
from memtend.model.finding import Severity
from memtend.parse.text import digest
from memtend.repo.roles import OWN_FILES
from memtend.repo.version import Version


def _in_file(file: File) -> Iterator[Problem]:
    path = file.path
    if kind := private_kind(path, "" if file.is_left_out else file.scan.sign):
        fingerprint = _fingerprint(path)
        message = f"this is {kind.what} (fingerprint {fingerprint})"
        cause = f"{kind.what} {posixpath.dirname(path)}"
        remedy, severity = _remedy(file, kind), _severity(file, kind)
        yield Problem(path, 0, 0, message, remedy, kind.what, "", severity, cause, fingerprint=fingerprint)


def _severity(file: File, kind: PrivateKind) -> Severity:
    if file.path.endswith(".lock") and not file.scan.size.bytes:
        return "note"
    is_raised = file.config.severities.get(RULE.id) == "error"
    return "warning" if kind.is_bookkeeping and not is_raised else "error"


def _remedy(file: File, kind: PrivateKind) -> str:
    untrack = f"git rm --cached --ignore-unmatch -- {shlex.quote(file.path)}"
    remedy = (
        f"Run `{untrack}`, and list it in `.gitignore`." if file.is_in_git else "Move it out of this folder."
    )
    return f"{remedy} If it has left this machine, revoke what it holds." if kind.holds_logins else remedy


def _fingerprint(path: str) -> str:
    return digest(RULE.id, path)


def _leaked_in(version: Version, path: str) -> dict[str, str]:
    """Identify the file by its content, so that a move is old and a change is new."""
    return {_fingerprint(path): version.snapshot.nodes[path].object_id}


RULE = Rule(
    "private-file",
    "error",
    __doc__,
    in_file=_in_file,
    judges="layout",
    finds_leaks=True,
    leaked_in=_leaked_in,
    roles=OWN_FILES,
)
