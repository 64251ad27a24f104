"""A correction that was logged, and has not been worked into the rules or notes.

While a correction lies in the log, the next agent does not read it, and makes the mistake again.

It finds the open entries of the collection named `feedback`: those with an unticked box, and those whose
status is not known to close them. `done`, `applied`, `rejected`, 완료, 反映済み and the like do, and
`aliases: {done: [WORD]}` in the config adds more. One that is struck through is not open.

The full report also lists what was closed since the last check-up with no change in any other file.

Bad:

    | date | correction | status |
    |---|---|---|
    | 2026-05-02 | Put the conclusion first | raw |

Good:

    | date | correction | status |
    |---|---|---|
    | 2026-05-02 | Put the conclusion first | done: rule 4 |
"""

from collections.abc import Iterator

from memtend.checks._upkeep import corrections, unread_feedback
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.wording import excerpt
from memtend.parse.status import gist_of, has_unticked_box, is_open, unknown_status
from memtend.parse.text import line_digest

_REMEDY = "Work it into the rule or note where it belongs. Then {}."


def find(check: Check) -> Iterator[Problem | Skipped]:
    from memtend.checks.feedback_pending.idle_closings import closed_without_a_change

    yield from still_open(check)
    yield from closed_without_a_change(check)


def still_open(check: Check) -> Iterator[Problem | Skipped]:
    yield from unread_feedback(check.version, RULE.id)
    for each in corrections(check.version):
        entry, aliases = each.entry, check.config.aliases
        if is_open(entry, aliases):
            gist = excerpt(gist_of(entry, aliases))
            message = f"a correction{f' of {each.day}' if each.day else ''} is still open: {gist}"
            remedy = _REMEDY.format("tick its box" if has_unticked_box(entry) else "set its status to `done`")
            if unknown := unknown_status(entry, aliases):
                message += f". Its status, {excerpt(unknown, 40)}, is not one that closes it"
                remedy += " If that word does mean done, name it under `aliases: {done: [WORD]}`."
            yield Problem(
                each.log.path, each.line, 1, message, remedy, line_digest(entry.text), cause="open", new=True
            )


RULE = Rule("feedback-pending", "warning", __doc__, find, is_only_due=True, find_at_start=still_open)
