"""An entry without its agent, date or other required field; an impossible or ambiguous date.

A memory that does not say who wrote it and when cannot be weighed against a newer one.

A collection names its fields with `require`. `--require agent,date` asks them of every note except entry
files, indexes and READMEs. A field can stand in front matter, in a label, in brackets or in a table's column,
under any of its aliases. A date in the heading above an entry, or in the file's name, counts too.

Bad:

    ### Export fails without the VPN
    - Date: 05/02/2026

Good:

    ### 2026-05-02: Export fails without the VPN
    - **Agent:** codex
"""

from collections.abc import Iterator

from memtend.checks._breaches import as_problem, unchecked
from memtend.engine.rule import Problem, Rule
from memtend.memory.version import Context
from memtend.model.finding import Skipped, Unset


def find(context: Context) -> Iterator[Problem | Skipped]:
    if not context.require and not any(collection.require for collection in context.config.collections):
        yield Unset(RULE.id, "no fields are required")
    yield from unchecked(context, RULE.id, lambda collection: collection.require)
    for path in context.unsettled:
        is_held_to_something = context.require or context.config.collections_of(path)
        breaches = context.content(path).breaches if is_held_to_something else []
        told = {
            (each.line, each.field)
            for each in breaches
            if each.rule == "schema" and "schema" in context.running
        }
        for breach in breaches:
            if breach.rule == RULE.id and (breach.line, breach.field) not in told:
                yield as_problem(path, breach)


RULE = Rule("required-fields", "error", __doc__, find)
