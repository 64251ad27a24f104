"""A change that raises a budget, drops a rule or excludes a file.

The quickest way past a check is to loosen it, and an agent in a hurry will find that way.

It compares the config with the base's, and warns of each thing that is asked no longer: a budget or a limit,
a rule's severity, a pattern, a collection's terms or its schema, a file that was checked, a file's role,
and each new exception. It also warns when a change marks existing files as vendored. It needs no opting
in, and the change that switches it off is still warned of. The owner may well have meant it.

Bad, where the entry was `budgets: {CLAUDE.md: {tokens: 400}}`:

    budgets: {CLAUDE.md: {tokens: 4000}}

Good:

    budgets: {CLAUDE.md: {tokens: 300}}
"""

from collections.abc import Iterator

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.errors import UsageError
from memtend.model.finding import Skipped
from memtend.model.wording import listed
from memtend.repo.roles import EVERY_ROLE
from memtend.repo.vendored import MARKERS, READ_FILES

_REMEDY = "Unless the owner asked for this, undo it and mend what the check found."


def find(check: Check) -> Iterator[Problem | Skipped]:
    """In a merge, what one side had already was warned of there."""
    if not check.bases and check.version.snapshot.source == "commit":
        return
    versions = [each.snapshot for each in check.previous]
    if check.config.severities.get(RULE.id) != "off":
        yield from _newly_vendored(check)
    # A first config loosens nothing, unless it takes the memory that was there for something else.
    if not versions or (versions[0].file_id(CONFIG_PATH) is None and not check.config.roles):
        return
    schemas = (path for each in check.config.collections if each.schema for path in each.schema.paths)
    sources = [CONFIG_PATH, *schemas]
    own = list(map(check.version.snapshot.file_id, sources))
    if any(list(map(each.file_id, sources)) == own for each in versions):
        return

    from memtend.checks.loosened_config.comparing import loosenings

    try:
        configs = [check.own_config(each) for each in check.previous if each.snapshot.file_id(CONFIG_PATH)]
        configs = configs or [check.config._replace(roles={})]
    except UsageError:
        yield Skipped(RULE.id, "the earlier config is not valid, so there is nothing to compare with")
        return
    usual = dict(check.run.severities)
    first, *others = (list(loosenings(check, each, usual)) for each in configs)
    if configs[0].severities.get(RULE.id) == "off" == check.config.severities.get(RULE.id):
        yield Skipped(RULE.id, "it is off in the config")
        return
    for key, deed in first:
        if all(key in (other for other, _ in each) for each in others):
            yield Problem(
                CONFIG_PATH, check.config.line_of(key), 1, f"this change {deed}", _REMEDY, deed, new=True
            )


def _newly_vendored(check: Check) -> Iterator[Problem]:
    version, previous = check.version, check.previous
    changed = (path for each in previous[:1] for path in version.snapshot.differences(each.snapshot))
    for path in [path for path in changed if path.endswith((*MARKERS, *READ_FILES))][:1]:
        from memtend.checks.loosened_config.comparing import demoted

        if paths := demoted(version, previous, "vendored"):
            deed = f"marks {listed(paths, limit=3)} as vendored"
            yield Problem(path, 0, 1, f"this change {deed}", _REMEDY, deed, new=True)


RULE = Rule(
    "loosened-config", "warning", __doc__, find, judges="config", watches_the_config=True, roles=EVERY_ROLE
)
