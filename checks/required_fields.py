"""An entry without a required field, or with an impossible or ambiguous date.

A memory with no author or date cannot be weighed against a newer one. A collection names its fields under
`require`. `--require agent,date` asks for them in every note except entry files, indexes and READMEs.

Remedy: Add the field in front matter, as a label, in brackets or in a column. Write dates as `YYYY-MM-DD`.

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
