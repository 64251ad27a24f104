"""An entry that breaks its collection's JSON Schema.

Agents filter memory by its fields, so a row with a misspelled `kind` is never found again. With no config,
the rule applies to `episodes*.jsonl` and `maintenance.jsonl`. Aliases and other spellings of dates do not
loosen a schema.

Remedy: Correct the field. That is allowed in an append-only log too.

Bad:

    {"date":"2026/5/2","agent":"codex","kind":"tip","context":"export","learning":"Connect first"}

Good:

    {"date":"2026-05-02","agent":"codex","kind":"gotcha","context":"export","learning":"Connect first"}
"""

from collections.abc import Iterator
from itertools import chain

from memtend.checks._breaches import as_problem, without_entries
from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import NotJudged, Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.repo.collections import paths_held_by
from memtend.repo.roles import OWN_FILES


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, config = check.version, check.config
    held = (
        path
        for collection in config.all_collections
        if collection.schema
        for path in paths_held_by(version, collection)
    )
    # The first match of a glob settles it, without listing a collection that may be very large.
    named = (
        path
        for collection in config.collections
        if collection.schema
        for path in collection.files.among(version.snapshot)
    )
    if not any(map(config.includes, chain(named, held))):
        yield Unset(RULE.id, "no file is in a collection that has a schema")


def _in_file(file: File) -> Iterator[Problem | NotJudged]:
    if any(collection.schema for collection in file.config.collections_of(file.path)):
        yield from without_entries(file, RULE.id)
        yield from (as_problem(file.path, breach) for breach in file.breaches if breach.rule == RULE.id)


RULE = Rule("schema", "error", __doc__, find, _in_file, roles=OWN_FILES)
