"""A correction that was logged, and has not been worked into the rules or notes.

The next agent does not read the log, and repeats the mistake. An entry of the `feedback` collection
is open if it has an unticked box, or a status that is not known to close it. `done`, `applied`,
`rejected`, 완료, 反映済み and the like close it, and `aliases: {done: [WORD]}` adds more.

Remedy: Work it into a rule or a note, and set its status to `done`.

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

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.message import Message, sentences
from memtend.model.wording import excerpt
from memtend.parse.fields import Aliases
from memtend.parse.status import gist_of, has_unticked_box, is_open, unknown_status
from memtend.parse.text import line_digest
from memtend.repo.log import LogEntry
from memtend.repo.upkeep import corrections, unread_feedback


def find(check: Check) -> Iterator[Problem | Skipped]:
    yield from unread_feedback(check.version, RULE.id)
    for correction in corrections(check.version):
        if is_open(correction.entry, check.config.aliases):
            yield _still_open(correction, check.config.aliases)


def _still_open(correction: LogEntry, aliases: Aliases) -> Problem:
    entry, day = correction.entry, correction.day
    words = excerpt(gist_of(entry, aliases))
    message = Message("correction.open-since" if day else "correction.open", day=day, words=words)
    closing = Message("correction.tick" if has_unticked_box(entry) else "correction.close")
    remedy = sentences(Message("correction.work-in"), closing)
    if status := unknown_status(entry, aliases):
        remark = Message("correction.unknown-status", status=excerpt(status, 40))
        message = Message("clauses", first=message, second=remark)
        remedy = sentences(remedy, Message("correction.alias"))
    key = line_digest(entry.text)
    return Problem(correction.log.path, correction.line, 1, message, remedy, key, cause="open", new=True)


RULE = Rule("feedback-pending", "warning", __doc__, find, is_for_the_report=True, find_at_start=find)
