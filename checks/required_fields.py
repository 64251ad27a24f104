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

from memtend.checks._breaches import as_problem, without_entries
from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import NotJudged, Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.repo.roles import MEMORY, OWN_FILES


def find(check: Check) -> Iterator[Problem | Skipped]:
    if not check.config.require and not any(collection.require for collection in check.config.collections):
        yield Unset(RULE.id, "no fields are required")


def _in_file(file: File) -> Iterator[Problem | NotJudged]:
    collections = file.config.collections_of(file.path)
    if any(collection.require for collection in collections):
        yield from without_entries(file, RULE.id)
    breaches = file.breaches if collections or (file.config.require and file.role in MEMORY) else []
    reported_by_schema = {
        (breach.line, breach.field)
        for breach in breaches
        if breach.rule != RULE.id and breach.rule in file.check.run.running
    }
    for breach in breaches:
        if breach.rule == RULE.id and (breach.line, breach.field) not in reported_by_schema:
            yield as_problem(file.path, breach)


RULE = Rule("required-fields", "error", __doc__, find, _in_file, roles=OWN_FILES)
