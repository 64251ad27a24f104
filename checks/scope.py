"""An entry or a reference outside the project or the agent that its path names.

One client's facts in another's folder are read as that one's. A note that leans on scratch work breaks when
the scratch is cleared.

In a collection whose `files` has placeholders, such as `memories/{project}/{agent}/*.md`, an entry's fields
of those names have to agree with its path. No reference leads from one `{project}` into another, and none
from lasting memory to a file of a `temporary` collection.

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
from collections.abc import Iterator

from memtend.config.settings import Config
from memtend.engine.rule import Problem, Rule
from memtend.memory.collections import memories_in
from memtend.memory.references.resolve import Resolver, reference_key
from memtend.memory.version import Context
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import excerpt, quoted
from memtend.notes.fields import spellings
from memtend.notes.text import nfc

_PROJECT = "project"


def find(context: Context) -> Iterator[Problem | Skipped]:
    if not context.config.has_scopes:
        yield Unset(RULE.id, "no collection has placeholders or is `temporary`")
        return
    for path in context.unsettled:
        named = _named_by(context.config, path)
        if named:
            yield from _disagreements(context, path, named)
        yield from _crossings(context, path)


def _named_by(config: Config, path: str) -> dict[str, str]:
    found = (each.files.names_in(config.live_path(path)) for each in config.collections_of(path))
    return {name: value for each in found for name, value in each.items()}


def _disagreements(context: Context, path: str, named: dict[str, str]) -> Iterator[Problem]:
    config = context.config
    # In an inbox, `by_whom` and `from` are the sender, and the path names the receiver.
    is_mail = any(each.holds_handoffs for each in config.collections_of(path))
    for _, entry, _ in memories_in(context, path):
        for name, expected in named.items():
            for key, value in entry.fields((name,) if is_mail else spellings(name, config.aliases))[:1]:
                if _plain(expected) not in map(_plain, value if isinstance(value, list) else [value]):
                    message = f"`{key}` is {excerpt(str(value))}, but its path says {quoted(expected)}"
                    remedy = "Move the entry to where it belongs, or correct the field."
                    line = entry.line_of(key)
                    yield Problem(path, line, 1, message, remedy, message, context.text(path).subject(line))


def _crossings(context: Context, path: str) -> Iterator[Problem]:
    config, resolver = context.config, context.shared(Resolver)
    for reference in resolver.references(path):
        target = resolver.target(path, reference)
        if target is None:
            continue
        project, theirs = (_project_of(context, each) for each in (path, target))
        if project and theirs and theirs != project:
            message = (
                f"{quoted(target)} belongs to the project {quoted(theirs)}, and this to {quoted(project)}"
            )
            remedy = "Write what both need in a note outside the projects, and refer to that."
        elif _is_scratch(context, target) and not config.is_temporary(path):
            message = f"{quoted(target)} is temporary, and this is meant to last"
            remedy = "Copy what matters into this note, and remove the reference."
        else:
            continue
        yield Problem(
            path,
            reference.line,
            reference.column,
            message,
            remedy,
            reference_key(reference),
            reference.subject,
        )


def _project_of(context: Context, target: str) -> str | None:
    """A project's folder is the project's, and so is a file in it that no glob matches."""
    found = (each.files.name_of_place(_PROJECT, target) for each in context.config.collections)
    is_listed = context.snapshot.is_file(target) and context.config.collections_of(target)
    return _named_by(context.config, target).get(_PROJECT) if is_listed else next(filter(None, found), None)


def _is_scratch(context: Context, target: str) -> bool:
    return context.snapshot.is_file(target) and context.config.is_temporary(target)


def _plain(value: object) -> str:
    return re.sub(r"[\W_]+", "", nfc(str(value)).casefold())


RULE = Rule("scope", "error", __doc__, find, survives_rewording=True)
