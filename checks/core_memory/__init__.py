"""An entry file's block of core memories that is out of date.

An agent that has not yet read the shared memory still has to know the essentials.

`core_memory` names a collection, the fields that an entry must have, how many of the newest to keep, and the
entry files. Each of those holds them in a marked block at its top. `memtend check --fix` writes the block,
and touches nothing else. Retracted entries and candidates are left out.

Bad, once a preference has been logged:

    # Memory

Good:

    <!-- core-memory: start. `memtend check --fix` writes this block. -->
    - answers: Put the conclusion first (2026-05-02)
    <!-- core-memory: end -->

    # Memory
"""

import re
from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.memory.roles import EVERY_ROLE
from memtend.model.finding import Skipped, Splice, Unset
from memtend.model.wording import quoted
from memtend.notes.front_matter import read_front_matter
from memtend.notes.text import digest

_FIX = "Run `memtend check --fix`."


def find(check: Check) -> Iterator[Problem | Skipped]:
    settings = check.config.core_memory
    if settings is None:
        yield Unset(RULE.id, "no `core_memory` is set")
        return

    from memtend.checks.core_memory.block import END, START, core_lines

    wanted = core_lines(check.version, settings)
    for name in (each for each in settings.into if check.version.snapshot.file_at(each) is None):
        yield Skipped(RULE.id, f"{quoted(name)} does not exist")
    for path in dict.fromkeys(filter(None, map(check.version.snapshot.file_at, settings.into))):
        text = check.version.text(path)
        starts, ends = (
            [
                number
                for number, line in enumerate(text.lines, 1)
                if re.match(rf"<!-- core-memory: {word}\b", line)
            ]
            for word in ("start", "end")
        )
        key = digest(*wanted)
        if not (starts or ends):
            place = read_front_matter(text).last + 1
            if wanted:
                edit = Splice(place, 0, (START, *wanted, END, ""))
                yield Problem(
                    path, place, 1, "the block of core memories is missing", _FIX, key, edits=(edit,)
                )
        elif len(starts) != 1 or len(ends) != 1 or ends < starts:
            remedy = "Delete the block and its marks, and then run `memtend check --fix`."
            yield Problem(
                path, min(starts + ends), 1, "the core memories' two marks do not pair up", remedy, "marks"
            )
        elif [line.strip() for line in text.lines[starts[0] : ends[0] - 1] if line.strip()] != wanted:
            edit = Splice(starts[0] + 1, ends[0] - starts[0] - 1, tuple(wanted))
            key = digest(key, text.span(starts[0], ends[0]))
            yield Problem(
                path, starts[0], 1, "the block of core memories is out of date", _FIX, key, edits=(edit,)
            )


RULE = Rule("core-memory", "error", __doc__, find, judges="layout", roles=EVERY_ROLE)
