"""The message and the remedy for an entry that is lost, stale or come back."""

import shlex

from memtend.config.settings import FORGOTTEN_PATH
from memtend.model.wording import quoted
from memtend.repo.log import LogEntry, excerpt
from memtend.repo.logs.forgotten import Record
from memtend.repo.logs.pairing import Loss

_SHOWN_CHARACTERS = 300


def for_loss(loss: Loss, fix: str | None) -> tuple[str, str]:
    """`fix` is the command that puts the entry back, if there is one."""
    entry, (harm, detail) = excerpt(loss.old), loss.verdict
    put_back = f"Run `{fix}` to put it back." if fix else "Put it back as it was."
    match harm:
        case "lost":
            return (
                f"an entry was lost: {entry}",
                f"{put_back} To remove it on purpose, then use `memtend forget`.",
            )
        case "reworded":
            what = f", and lost {quoted(' '.join(detail.split()), _SHOWN_CHARACTERS)}" if detail else ""
            remedy = f"{put_back} To correct an entry, add a new one, or strike it through and give a reason."
            return f"an entry was reworded{what}. It was {entry}", remedy
        case "unexplained":
            remedy = "Add the reason after it, such as `(changed YYYY-MM-DD: why)`."
            return f"an entry was struck through without a reason: {entry}", remedy
        case "unstruck":
            remedy = "Strike it through again. If it holds after all, add a new entry."
            return f"a retraction was undone: {entry}", remedy
        case "undated":
            return f"an entry lost its date, {detail}: {entry}", "Put it under its dated heading again."
        case "no status":
            return (
                f"an entry lost its status, {quoted(detail)}: {entry}",
                "Give it that status, or a new one.",
            )


def with_unstaged(remedy: str, paths: list[str]) -> str:
    return f"If `rotate` or `forget` took it out, run `git add -- {shlex.join(paths)}`. Otherwise: {remedy}"


def for_stale_copy(original: LogEntry) -> tuple[str, str]:
    where = quoted(f"{original.log.path}:{original.line}", _SHOWN_CHARACTERS)
    return f"this is a stale copy of the entry at {where}", "Run `memtend check --fix` to remove it."


def for_come_back(record: Record) -> tuple[str, str]:
    remedy = f"Run `memtend check --fix` to remove it. To have it back, delete its row in `{FORGOTTEN_PATH}`."
    return (
        f"this entry has come back, though it was forgotten on {record.date}: {quoted(record.reason)}",
        remedy,
    )
