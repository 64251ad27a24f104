"""Merges one file of a memory. Git's own merge is tried first, and no result is taken without a proof."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from memtend.edit.merging.joining import CannotMergeError, Joined, changed_one
from memtend.edit.merging.matching import matched
from memtend.edit.merging.notes import Notes
from memtend.edit.merging.parts import Part, parts_of, rows_of
from memtend.edit.saved_text import SavedText
from memtend.git.git import as_lines
from memtend.parse.file_kinds import format_of
from memtend.parse.records import read_jsonl
from memtend.parse.text import Flaw, Text
from memtend.repo.log import Log, log_of
from memtend.repo.version import Version


class Contents(NamedTuple):
    """A file in the base and on both sides. One that is not there is empty."""

    base: bytes
    ours: bytes
    theirs: bytes


def merged_file(version: Version, path: str, contents: Contents) -> bytes:
    """Return a file with the facts of both sides, or raise CannotMergeError. `version` gives its role."""
    if any(b"\0" in content for content in contents):
        raise CannotMergeError
    by_git = version.workspace.required_git().merged(*contents)
    if format_of(path) == "jsonl":
        return _merged_rows(contents, by_git)
    is_state = version.role(path) == "state"
    if by_git is not None and is_state:
        return by_git

    def parsed(content: bytes) -> Log:
        return log_of(version.with_files({path: content}), path)

    notes = Notes(*map(parsed, contents))
    if any(log.version.scan(path).misencoded_line for log in notes):
        raise CannotMergeError
    if by_git is not None:
        result = parsed(by_git)
        if not notes.are_kept_in(result):
            by_git = None
        elif not notes.are_doubled_in(result):
            return by_git
    with suppress(CannotMergeError):
        for content in _merges_of_notes(notes, contents, is_state=is_state):
            if notes.are_kept_in(parsed(content)):
                return content
    if by_git is None:
        raise CannotMergeError
    return by_git


def _merges_of_notes(notes: Notes, contents: Contents, *, is_state: bool) -> Iterator[bytes]:
    """Yield the note with their additions before ours, and then the other way round."""
    like, saved = _saved_alike(contents)
    base, ours, theirs = map(parts_of, notes, saved)
    versions = matched(base, ours, theirs, is_a_log=notes.is_a_log)
    joined = Joined(versions[base], versions)
    # Two accounts of how things stand now cannot both hold.
    if is_state and any(all(map(joined.is_changed, versions[part].sides)) for part in _below(base)):
        raise CannotMergeError
    marks = notes.conflict_marks(versions, joined)
    for theirs_first in (True, False):
        yield like._replace(lines=joined.lines(like.newline, marks, theirs_first=theirs_first)).encoded()


def _below(file: Part) -> list[Part]:
    return [part for part in file.walk() if part is not file and part.kind != "field"]


def _merged_rows(contents: Contents, by_git: bytes | None) -> bytes:
    like, saved = _saved_alike(contents)
    base, ours, theirs = (_rows(text.lines) for text in saved)
    added = (ours - base) | (theirs - base)
    wanted = (base & ours & theirs) + added
    if by_git is not None and _rows(SavedText.of(by_git).lines) == wanted:
        return by_git
    # Equal lines of two records that are spread over several would be taken for one row.
    if any(isinstance(row, Flaw) for row in read_jsonl(Text(as_lines(added)))):
        raise CannotMergeError
    side_by_side = zip(*(text.lines for text in saved), strict=False)
    shared = [row for row, *_ in takewhile(lambda rows: len(set(rows)) == 1, side_by_side)]
    shared = shared if "".join(shared[-1:]).endswith(("\n", "\r")) else shared[:-1]
    old, our_rows, their_rows = (rows_of(text.lines[len(shared) :]) for text in saved)
    versions = matched(old, our_rows, their_rows, is_a_log=True)
    lines = [*shared, *Joined(versions[old], versions).lines(like.newline, {}, theirs_first=True)]
    if _rows(lines) != wanted:
        raise CannotMergeError
    return like._replace(lines=lines).encoded()


def _rows(lines: list[str]) -> Counter[str]:
    return Counter(filter(None, map(str.strip, lines)))


def _saved_alike(contents: Contents) -> tuple[SavedText, list[SavedText]]:
    """Return the BOM and the line ending of the merge, and the three texts with that ending."""
    saved = list(map(SavedText.of, contents))
    base, ours, theirs = (text if text.lines else saved[0] for text in saved)
    like = SavedText(
        changed_one(base.bom, ours.bom, theirs.bom),
        [],
        changed_one(base.newline, ours.newline, theirs.newline),
    )
    return like, [
        text if text.newline == like.newline else like.with_lines(text.bare_lines()) for text in saved
    ]
