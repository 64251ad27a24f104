"""Two live facts that both replace one earlier fact.

Two agents correct the same fact in their own clones, and the merge keeps both texts. The rule follows
`supersedes`, and the `conflict` comment that a merge puts on rival edits. It also finds a JSONL record whose
`id` a merge has doubled. It does not judge what the words mean.

Remedy: Retract the one that is wrong.

Bad:

    - Staging listens on port 6432 (agent: claude, date: 2026-06-01, supersedes: 3fa1c09b2d4e)
    - Staging listens on port 7432 (agent: codex, date: 2026-06-02, supersedes: 3fa1c09b2d4e)

Good:

    - ~~Staging listens on port 6432 (agent: claude, date: 2026-06-01, supersedes: 3fa1c09b2d4e)~~ (a typo)
    - Staging listens on port 7432 (agent: codex, date: 2026-06-02, supersedes: 3fa1c09b2d4e)
"""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.git.commits import walk
from memtend.migrations import first_id
from memtend.model.fact import Fact
from memtend.model.message import Message
from memtend.model.regex import regex
from memtend.model.wording import excerpt, quoted
from memtend.parse.conflicts import CONFLICT_MARK, conflict_mark
from memtend.parse.fields import Aliases
from memtend.parse.file_kinds import format_of
from memtend.reading.scan import text_at
from memtend.repo.facts import facts_in_families, with_rows_about
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version

_MARK = regex("supersedes|<!-- conflict: ")
_ID = regex("[0-9a-f]{12}")
_MOST_MERGES = 10


def find(check: Check) -> Iterator[Problem]:
    yield from _among_facts(check)
    for path in check.files:
        if format_of(path) == "jsonl" and '"id"' in check.version.text(path).content:
            yield from _doubled_records(check.version, path)


def _among_facts(check: Check) -> Iterator[Problem]:
    version, today, aliases = check.version, check.today, check.config.aliases
    assert today is not None

    def marked(paths: list[str]) -> dict[str, str]:
        return {path: "yes" for path in paths if _MARK.search(text_at(version.snapshot, path))}

    paths = version.reader.by_file("marked", version.snapshot, check.files, marked)
    for path in dict.fromkeys(map(check.config.live_path, paths)):
        facts = facts_in_families(with_rows_about(version, [path], []), [path], today)
        rivals = _rivals(facts)
        yield from (_conflict("conflict.message", *pair, aliases) for pair in rivals.items())
        for origin, edits in _rival_edits(version, facts).items() if format_of(path) == "markdown" else ():
            pairs = ((edit, edits[-1]) for edit in edits[:-1] if edit not in rivals and _ID.fullmatch(origin))
            yield from (_conflict("conflict.edits", *pair, aliases) for pair in pairs)
    for path in paths:
        yield from _lone_edits(log_of(version, path)) if format_of(path) == "markdown" else ()


def _rival_edits(version: Version, facts: list[Fact]) -> dict[str, list[Fact]]:
    """Group the live facts that a merge has marked by the fact that they were edited from."""
    edits: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        marks = CONFLICT_MARK.findall(version.text(fact.path).span(fact.line, fact.last_line))
        for origin in marks if fact.status == "live" else ():
            edits[origin].append(fact)
    return edits


def _lone_edits(log: Log) -> Iterator[Problem]:
    """Yield each marked fact, or field of front matter, whose rival is gone."""
    mark = conflict_mark(None)
    if mark not in log.text.content:
        return
    places = [(fact.last_line, fact.words) for fact, _ in log.facts if fact.status == "live"]
    places += [(line, log.text.lines[line - 1]) for line in range(1, log.note.front_matter.last)]
    for line, words in places:
        if log.text.lines[line - 1].rstrip().endswith(mark):
            message = Message("conflict.alone", words=excerpt(words.removesuffix(mark).removeprefix("# ")))
            remedy = Message("conflict.alone-remedy")
            yield Problem(log.path, line, 1, message, remedy, "alone", log.text.subject(line), new=True)


def _doubled_records(version: Version, path: str) -> Iterator[Problem]:
    """Yield the records whose id is there twice, if a merge made it so. Some logs repeat ids by design."""
    doubled = {name: lines for name, lines in _lines_by_id(version, path).items() if len(lines) > 1}
    git, tips = version.workspace.git, version.snapshot.tips
    if not (doubled and git):
        return
    merges = [(version, list(version.tips))] if len(tips) > 1 else []
    for commit in walk(git, tips, "--merges", f"-{_MOST_MERGES}", paths=[path]):
        merges.append((version.at_commit(commit.id), list(map(version.at_commit, commit.parents))))
    for merge, sides in merges:
        after, *before = (_lines_by_id(side, path) for side in (merge, *sides))
        for name in [name for name in doubled if len(after[name]) > 1]:
            if all(len(side[name]) == 1 for side in before):
                first, *_, last = doubled.pop(name)
                message = Message("conflict.record", id=excerpt(name), line=str(first))
                yield Problem(path, last, 1, message, Message("conflict.record-remedy"), name, new=True)


def _lines_by_id(version: Version, path: str) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = defaultdict(list)
    for record in log_of(version, path).document.records:
        if isinstance(record.data, dict) and isinstance(record.data.get("id"), str | int):
            lines[str(record.data["id"])].append(record.line)
    return lines


def _rivals(facts: list[Fact]) -> dict[Fact, Fact]:
    """Map each live fact to the newest other one that descends from the same fact."""
    replaced: dict[str, set[str]] = defaultdict(set)
    for fact in facts:
        replaced[fact.id].update(fact.supersedes)

    # The same words under two headings have one id, and each may have a successor of its own.
    heirs: dict[tuple[str, tuple[str, ...]], list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: fact.date or date.min):
        if fact.status == "live":
            for ancestor in _ancestors(fact, replaced):
                heirs[ancestor, fact.setting].append(fact)
    return {
        older: newest for *others, newest in heirs.values() for older in others if older.words != newest.words
    }


def _ancestors(fact: Fact, replaced: Mapping[str, set[str]]) -> list[str]:
    """Return the ids of the facts that a fact replaces, directly or through others."""
    found: set[str] = set()
    waiting = set(fact.supersedes)
    while waiting:
        found |= waiting
        waiting = {earlier for later in waiting for earlier in replaced.get(later, ())} - found
    return sorted(found)


def _conflict(kind: str, older: Fact, newer: Fact, aliases: Aliases) -> Problem:
    message = Message(kind, words=excerpt(older.words), place=quoted(newer.place), other=excerpt(newer.words))
    remedy = Message("conflict.remedy", command=f"`memtend retract {shlex.quote(older.place)} --reason TEXT`")
    key, subject = first_id(older, aliases), first_id(newer, aliases)
    return Problem(older.path, older.line, 1, message, remedy, key, subject, new=True)


RULE = Rule("conflicting-facts", "warning", __doc__, find, is_for_the_report=True, find_at_start=_among_facts)
