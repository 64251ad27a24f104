"""Takes the pins that have expired out of core memory, at a briefing."""

from contextlib import suppress
from datetime import date

from memtend.engine.checker import Checker
from memtend.model.errors import MemtendError
from memtend.model.wording import listed
from memtend.repo.core_memory import block_holders, lines_of_block, wanted_lines
from memtend.repo.version import Version


def drop_expired_pins(checker: Checker, version: Version, today: date) -> list[str]:
    """Update the blocks for today. Return what to tell the agent, which may have read them already."""
    holders = block_holders(version)
    shown = {line for path in holders for line in lines_of_block(version.text(path))}
    expiring = [line for line in wanted_lines(version, version.files) if line.expires] if holders else []
    is_shown = {line: not shown.isdisjoint((line.text, line.first_form)) for line in expiring}
    over = [line for line in expiring if (line.expires or today) < today]
    expired = [line for line in over if is_shown[line]]
    if not expired and all(is_shown[line] for line in expiring if line not in over):
        return []

    from memtend.edit.transaction import transaction

    messages = [f"This core memory has expired, and no longer holds: {line.text[2:]}" for line in expired]
    # An agent's sandbox may be read-only, and the briefing has to be given all the same.
    with suppress(MemtendError, OSError), transaction(checker, today) as change:
        change.sync_core_memory(also_from=version.files)
        if plan := change.write():
            messages.append(
                f"memtend has brought {listed([file.path for file in plan])} up to date. Commit that."
            )
    return messages
