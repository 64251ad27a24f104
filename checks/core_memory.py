"""An entry file's block of core memories that is out of date.

An agent has to know the essentials before it reads anything else. The block may have or lack a fact that
expires, so that a commit's check does not depend on the day.

Remedy: Run `memtend check --fix`.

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
from memtend.repo.core_memory import block_holders, outdated_blocks
from memtend.repo.roles import EVERY_ROLE

_FIX = "Run `memtend check --fix`."


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, settings = check.version, check.config.core_memory
    for name in settings.into if settings else ():
        if version.snapshot.file_at(name) is None:
            yield Skipped(RULE.id, f"{quoted(name)} does not exist")
    if holders := block_holders(version):
        # A pin that the base had is in the block, and the block says where it came from.
        changed = (path for base in check.base_versions for path in version.changed_since(base))
        for path, line, message, state, edit in outdated_blocks(
            version, holders, changed if check.bases else version.files
        ):
            remedy = _FIX if edit else "Delete the block and its marks, and then run `memtend check --fix`."
            yield Problem(path, line, 1, message, remedy, state, edits=(edit,) if edit else ())
    elif settings is None:
        yield Unset(RULE.id, "no `core_memory` is set")


RULE = Rule("core-memory", "error", __doc__, find, judges="layout", roles=EVERY_ROLE)
