"""Text that stood between a log's entries and is gone. It may be edited, so only a net loss is told of."""

from collections.abc import Iterator, Sequence

from memtend.checks.append_only.losses import fork_of, incomparable
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.regex import regex
from memtend.model.wording import excerpt
from memtend.parse.text import digest, nfc
from memtend.repo.edits import edited_file
from memtend.repo.log import Log, log_of

_BULLET = regex(r"^\s*[-+*]\s+")
_REMEDY = "If it still holds, put it back, or add it as an entry."


def lost_prose(check: Check, paths: Sequence[str]) -> Iterator[Problem]:
    version = check.version
    notes = [log for path in paths if (log := log_of(version, path)).exists and log.format == "markdown"]
    for log in (each for each in notes if each.shape != "file"):
        had = _had(check, log.path)
        now = _between_entries(log) if had else {}
        missing = [each for each in had if each not in now]
        texts = [_words(each.redacted(0, len(each.text.content))) for each in notes] if missing else []
        gone = [each for each in missing if not any(each in text for text in texts)]
        if len(gone) > len(now.keys() - had.keys()):
            line = min(had[gone[0]], len(log.text.lines) - 1) or 1
            message = f"text between the entries is gone: {excerpt(' '.join(gone))}"
            key = f"prose {digest(*gone)}"
            yield Problem(log.path, line, 1, message, _REMEDY, key, severity="warning", new=True)


def _had(check: Check, path: str) -> dict[str, int]:
    """In a merge, what the sides had at their fork may have been taken out on one of them."""
    had: dict[str, int] = {}
    for earlier in check.previous:
        is_edited = not edited_file(check.version, earlier, path).is_only_appended_to
        if is_edited and not incomparable(check.version, earlier, path):
            had |= _between_entries(log_of(earlier, path))
    fork = fork_of(check) if had else None
    shared = _between_entries(log_of(fork, path)) if fork else {}
    return {words: line for words, line in had.items() if words not in shared}


def _between_entries(log: Log) -> dict[str, int]:
    """Map the words of each paragraph, item and row that is in no entry to its line."""
    if not log.exists:
        return {}
    blocks = log.note.blocks
    taken = {line for each in log.entries for line in each.lines}
    taken.update((each.line for each in blocks.headings), (each.header for each in blocks.tables))
    found = {}
    for each in (each for each in log.statements if each.line not in taken):
        start = log.text.offset(each.line)
        found[_words(_BULLET.sub("", log.redacted(start, start + len(each.text))))] = each.line
    return found


def _words(text: str) -> str:
    return nfc(" ".join(text.split()))
