"""An entry or a reference outside the project or the agent that its path names.

One client's facts in another's folder are read as that one's. In a collection such as
`memories/{project}/{agent}/*.md`, an entry's fields must agree with its path. No reference may lead from one
project into another, or from lasting memory into a `temporary` collection.

Remedy: Move the entry or correct its field. Put what two projects share in a note outside both.

Bad, in `memories/shop/claude/deploys.md`:

    ---
    project: blog
    ---

Good:

    ---
    project: shop
    ---
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from memtend.config.settings import Config
from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import excerpt, quoted
from memtend.parse.fields import as_list, spellings
from memtend.parse.text import nfc
from memtend.repo.references.resolve import reference_key

_PROJECT = "project"


def find(check: Check) -> Iterator[Problem | Skipped]:
    if not check.config.has_scopes:
        yield Unset(RULE.id, "no collection has placeholders or is `temporary`")


def _in_file(file: File) -> Iterable[Problem]:
    return chain(_disagreements(file), _crossings(file)) if file.config.has_scopes else ()


def _disagreements(file: File) -> Iterator[Problem]:
    """Yield the fields that contradict the placeholders in their file's path."""
    path, config, named = file.path, file.config, file.config.placeholders_in(file.path)
    # In an inbox, `by_whom` and `from` are the sender, and the path names the receiver.
    is_mail = any(collection.holds_handoffs for collection in config.collections_of(path))
    for entry in (placed.entry for placed in file.log.collection_entries) if named else ():
        for name, expected in named.items():
            for key, value in entry.fields((name,) if is_mail else spellings(name, config.aliases))[:1]:
                if _plain(expected) not in map(_plain, as_list(value)):
                    message = f"`{key}` is {excerpt(str(value))}, but its path says {quoted(expected)}"
                    remedy = "Move the entry to where it belongs, or correct the field."
                    line = entry.line_of(key)
                    yield Problem(path, line, 1, message, remedy, message, file.text.subject(line))


def _crossings(file: File) -> Iterator[Problem]:
    """Yield the references into another project, and those from lasting memory to a temporary file."""
    path, config = file.path, file.config
    for reference, target, _ in file.links:
        if target is None:
            continue
        is_file = file.version.snapshot.is_file(target)
        project = _project_of(config, path, is_file=True)
        theirs = _project_of(config, target, is_file=is_file)
        if project and theirs and theirs != project:
            message = (
                f"{quoted(target)} belongs to the project {quoted(theirs)}, and this to {quoted(project)}"
            )
            remedy = "Write what both need in a note outside the projects, and refer to that."
        elif is_file and config.is_temporary(target) and not config.is_temporary(path):
            message = f"{quoted(target)} is temporary, and this is meant to last"
            remedy = "Copy what matters into this note, and remove the reference."
        else:
            continue
        key = reference_key(reference)
        yield Problem(path, reference.line, reference.column, message, remedy, key, reference.subject)


def _project_of(config: Config, path: str, *, is_file: bool) -> str | None:
    """Return the project that a path belongs to: by its collection, or else by the folder it is in."""
    if is_file and config.collections_of(path):
        return config.placeholders_in(path).get(_PROJECT)
    return next(
        filter(None, (collection.files.name_of_place(_PROJECT, path) for collection in config.collections)),
        None,
    )


def _plain(value: object) -> str:
    return re.sub(r"[\W_]+", "", nfc(str(value)).casefold())


RULE = Rule("scope", "error", __doc__, find, _in_file, survives_rewording=True)
