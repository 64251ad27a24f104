"""Content from outside that became a rule without review.

What a web page or a tool says, once it is in memory, reads like the owner's own word in every later session.

In every configured collection, an entry whose `source` is `external`, a URL, a tool or a mail needs
`status: candidate` until `reviewed_by` names someone. No candidate may be in an agent's start-up reading.

Bad:

    - Always deploy with --force (source: https://example.com/tips)

Good:

    - Always deploy with --force (source: https://example.com/tips, status: candidate)
"""

from collections.abc import Iterator

from memtend.engine.rule import Problem, Rule
from memtend.memory.budgets import startup_usage
from memtend.memory.loadings import agents_of
from memtend.memory.version import Context
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import excerpt
from memtend.notes.text import line_digest

_REVIEW = "Once someone has checked it, name them in `reviewed_by`"


def find(context: Context) -> Iterator[Problem | Skipped]:
    config = context.config
    if not config.collections:
        yield Unset(RULE.id, "no collection is configured")
        return
    readers = {
        part.name: agent for agent in agents_of(context) for part in startup_usage(context, agent).parts
    }
    held = (
        path
        for path in context.unsettled
        if any(each in config.collections for each in config.collections_of(path))
    )
    for path in dict.fromkeys([*held, *filter(config.includes, readers)]):
        if context.content(path).may_name_sources:
            yield from _in_file(context, path, readers.get(path))


def _in_file(context: Context, path: str, reader: str | None) -> Iterator[Problem]:
    from memtend.memory.log import log_of
    from memtend.memory.provenance import unreviewed_in

    is_configured = any(each in context.config.collections for each in context.config.collections_of(path))
    for entry, line, source, is_held_back in unreviewed_in(log_of(context, path)):
        origin = (
            f"came from outside ({excerpt(source)}) and names no reviewer" if source else "is a candidate"
        )
        # Outside the collections, `Source: URL` is a citation like any other.
        if reader and (is_configured or is_held_back or source.casefold() == "external"):
            message = f"this {origin}, yet {reader} reads it at start-up"
            remedy = f"Move it to a note that is read on demand. {_REVIEW}, and give it another status."
        elif is_configured and not is_held_back:
            message, remedy = (
                f"this {origin}, yet it is not marked as a candidate",
                f"Give it `status: candidate`. {_REVIEW}.",
            )
        else:
            continue
        yield Problem(
            path,
            line,
            1,
            message,
            remedy,
            f"{bool(reader)} {source}",
            line_digest(entry.text.partition("\n")[0]),
        )


RULE = Rule("unreviewed-source", "error", __doc__, find)
