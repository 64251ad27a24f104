"""An entry file's block of core memories that is out of date.

An agent that has not yet read the shared memory still has to know the essentials.

`core_memory` names a collection, the fields that an entry must have, how many of the newest to keep, and the
entry files. Each of those holds them in a marked block at its top. `memtend check --fix` writes the block,
and touches nothing else. The commands that write memories keep it up to date themselves.

A fact with `pinned: true` is in the block too, however old it is. With no config, `memtend remember --pin`
starts a block that has only those. What is retracted, superseded or a candidate is left out.
A fact that expires is shown with its last day. It may be there or not, so this rule does not depend on the
day: the first write or briefing after that day takes it out.

Bad, once a preference has been logged:

    # Memory

Good:

    <!-- core-memory: start. `memtend check --fix` writes this block. -->
    - answers: Put the conclusion first (2026-05-02)
    <!-- core-memory: end -->

    # Memory
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import quoted
from memtend.parse.core_block import PINNED_INTO, START_OF_PINNED
from memtend.repo.roles import EVERY_ROLE
from memtend.repo.version import Version


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, settings = check.version, check.config.core_memory
    for name in settings.into if settings else ():
        if version.snapshot.file_at(name) is None:
            yield Skipped(RULE.id, f"{quoted(name)} does not exist")
    if holders := block_holders(version):
        from memtend.checks.core_memory.block import outdated_blocks

        # A pin that the base had is in the block, and the block says where it came from.
        changed = (path for each in check.base_versions for path in version.changed_since(each))
        yield from outdated_blocks(version, holders, changed if check.bases else version.files)
    elif settings is None:
        yield Unset(RULE.id, "no `core_memory` is set")


def block_holders(version: Version) -> list[str]:
    """Return the entry files that have a block, or that the config wants one in."""
    settings = version.config.core_memory
    paths = dict.fromkeys(
        filter(None, map(version.snapshot.file_at, settings.into if settings else PINNED_INTO))
    )
    return [path for path in paths if settings or START_OF_PINNED in version.text(path).content]


RULE = Rule("core-memory", "error", __doc__, find, judges="layout", roles=EVERY_ROLE)
