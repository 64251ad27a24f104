"""What each program's Markdown says beyond Markdown. Checked in December 2026.

Sources: code.claude.com/docs/en/memory, Codex 0.177's prompts, Gemini CLI 0.72's docs,
docs.openclaw.ai/concepts, Hermes 0.19's `memory_tool.py`, and basic-memory 0.24's notes.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from urllib.parse import unquote

from memtend.edit.importing.foreign import Foreign
from memtend.edit.importing.notes import ForeignNote
from memtend.model.regex import regex
from memtend.parse.dates import real_date

GEMINIS_HEADING = "Gemini Added Memories"

_INDEX_LINE = regex(r"\**\[[^\]]*\]\(<?(?:\./)?([^():]+\.md)>?\)\**(?: ?[—–:-].*)?")
_IMPORTS = regex(r"@\S+\.md(?: @\S+\.md)*")
_CITED_TASKS = regex(r"(?: ?\[Tasks? [\d, ]+\])+$")
_TASK = regex(r"Task (\d+)\b")
_OBSERVED = regex(r"\s*<!--\s*observed:\s*(\S+)\s*\|\s*status:\s*(\w+)\s*-->\s*")
_DREAM = regex(r"<!--\s*openclaw:dreaming:\w+:(start|end)\s*-->")
_RELATION = regex(r"""(?:\w+|"[^"]+") \[\[[^\[\]]+\]\](?: \(.*\))?""")
_HOLDS_FROM = regex(r"\[[^\[\]]+\] @(?:\w+:|effective\[)?(\d{4}-\d\d-\d\d)?(?:, ?(\d{4}-\d\d-\d\d)\))?")
_ONLY_POINTS = "it only points to other files"


def markdown(note: ForeignNote) -> Iterator[Foreign]:
    for _, fact in note.read():
        yield (
            fact._replace(left_out=fact.left_out or _ONLY_POINTS) if _IMPORTS.fullmatch(fact.words) else fact
        )


def without_the_index(note: ForeignNote) -> Iterator[Foreign]:
    """Leave out each line of `MEMORY.md` that lists a note, unless that note is gone."""
    facts = list(markdown(note))
    with_details = {fact.parent for fact in facts}
    for fact in facts:
        listed = _INDEX_LINE.fullmatch(fact.words) if note.name == "MEMORY.md" else None
        is_only_that = listed and unquote(listed[1]) in note.files and fact.key not in with_details
        yield fact._replace(left_out=fact.left_out or _ONLY_POINTS) if is_only_that else fact


def gemini(note: ForeignNote) -> Iterator[Foreign]:
    for fact in without_the_index(note):
        # The owner writes in `GEMINI.md` too.
        is_geminis = note.name != "GEMINI.md" or GEMINIS_HEADING in fact.headings
        yield fact._replace(agent=fact.agent or ("gemini" if is_geminis else None))


def codex(note: ForeignNote) -> Iterator[Foreign]:
    """A fact cites the tasks of its group, and has the date of the latest. A task's title is a fact too."""
    facts, days = list(markdown(note)), defaultdict[tuple[str, ...], list[date]](list)
    for fact in facts:
        if (task := _task_above(fact)) and (day := _day_in(re.search(r"updated_at=(\S+)", fact.words))):
            days[(*fact.headings[:1], task)].append(day)
    # A heading comes along only above a fact, and most tasks have nothing but pointers under them.
    titled = {fact.headings[:2] for fact in facts if not _points_within_codex(fact)}
    for fact in facts:
        if (task := _task_above(fact)) and (titles := fact.headings[:2]) not in titled:
            titled.add(titles)
            day = max(days[(*titles[:1], task)], default=None)
            yield Foreign(titles[-1], fact.origin, titles[:-1], agent=note.author, day=day)
        cited = _CITED_TASKS.search(fact.words)
        tasks = re.findall(r"\d+", cited[0]) if cited else []
        dated = [day for task in tasks for day in days[(*fact.headings[:1], task)]]
        if (fact.words, fact.headings) != ("v1", ()):
            yield _reworded(fact, lambda words: _CITED_TASKS.sub("", words) or words)._replace(
                day=max(dated, default=fact.day),
                left_out=fact.left_out or (_ONLY_POINTS if _points_within_codex(fact) else ""),
            )


def openclaw(note: ForeignNote) -> Iterator[Foreign]:
    """A comment above a fact can date or retire it, and comments enclose what Dreaming has drafted."""
    lines, dreamt, is_dreaming = note.note.text.lines, set(), False
    for number, text in enumerate(lines, 1):
        if mark := _DREAM.search(text):
            is_dreaming = mark[1] == "start"
        elif is_dreaming:
            dreamt.add(number)
    for line, fact in note.read():
        if not fact.words and (_OBSERVED.fullmatch(lines[line - 1]) or _DREAM.search(lines[line - 1])):
            continue
        above = lines[max(note.outline.text_end(line - 1) - 1, 0)]
        if observed := _OBSERVED.fullmatch(above):
            status = "superseded" if observed[2] == "superseded" else fact.status
            fact = fact._replace(day=_day_in(observed), status=status)
        if line in dreamt:
            fact = fact._replace(left_out=fact.left_out or "it is a draft of OpenClaw's Dreaming")
        yield fact


def hermes(note: ForeignNote) -> Iterator[Foreign]:
    # A file with one entry has no mark, and its lines would read as several facts.
    return markdown(ForeignNote(note.name, f"{note.note.text.content}\n§\n", note.author))


def basic_memory(note: ForeignNote) -> Iterator[Foreign]:
    """A relation leads from its note, and an observation may say from when and until when it holds."""
    subject = note.title or posixpath.splitext(posixpath.basename(note.name))[0]
    for fact in markdown(note):
        if (span := _HOLDS_FROM.match(fact.words)) and not fact.code:
            end = _day_in(span, 2)
            fact = fact._replace(
                day=_day_in(span) or fact.day, expires=end - timedelta(1) if end else fact.expires
            )
        yield _reworded(fact, lambda words: f"{subject} {words}" if _RELATION.fullmatch(words) else words)


def _points_within_codex(fact: Foreign) -> bool:
    is_an_index = fact.headings[-1:] in (("rollout_summary_files",), ("keywords",))
    return "What's in Memory" in fact.headings or (is_an_index and _task_above(fact) is not None)


def _task_above(fact: Foreign) -> str | None:
    return next((task[1] for task in map(_TASK.match, fact.headings) if task), None)


def _day_in(match: re.Match[str] | None, group: int = 1) -> date | None:
    return real_date(match[group] or "") if match else None


def _reworded(fact: Foreign, change: Callable[[str], str]) -> Foreign:
    return fact._replace(words=change(fact.words), context=tuple(map(change, fact.context)))
