"""Which of a memory's facts are held against which code."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import date

from memtend.model.code_repo import CodeRepo
from memtend.model.fact import Fact, Recalled
from memtend.model.regex import regex
from memtend.parse.file_kinds import is_among_memories, is_entry_file, is_log, is_plan
from memtend.repo.code.outdated import Code, claims_of, code_in
from memtend.repo.facts import facts_as_written, memory_files
from memtend.repo.version import Version

_PROGRAM = regex(
    r"(?!\.).*\.(?:py|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|swift|rb|php|cs|c|cc|cpp|dart|exs?|lua|sh)$"
)
_DESCRIPTION = regex(
    r"(?i)overview|architecture|structure|stack|(?:tech|product)[-_]?context|brief|patterns|conventions|style"
    r"|commands|^memory\.md$"
)


def tells_of_the_present(version: Version, path: str) -> bool:
    """Tell a note from a log, and from a page of current state, which lists the latest changes."""
    is_a_log = is_log(path, among_topics=True) or version.config.is_append_only(path)
    return version.role(path) == "memory" and not is_a_log


def notes_on_their_own_repo(version: Version, paths: Iterable[str] | None = None) -> list[str]:
    """Return the notes of a memory that lies within its code. A repo's manuals and plans are no memory."""
    notes = [
        path
        for path in (memory_files(version) if paths is None else paths)
        if is_entry_file(path) or is_among_memories(path) or version.config.collections_of(path)
        if tells_of_the_present(version, path) and not (is_log(path) or is_plan(path))
    ]
    return notes if notes and version.workspace.git and version.shared(_has_programs) else []


def _describes_the_code(version: Version, fact: Fact) -> bool:
    """Tell a fact from a line in the record of a piece of work, which most notes in a code repo are."""
    is_a_page = is_entry_file(fact.path) or _DESCRIPTION.search(posixpath.basename(fact.path))
    return bool(fact.is_signed or is_a_page or version.config.collections_of(fact.path))


def facts_in(version: Version, notes: Sequence[str], today: date) -> list[Fact]:
    return [fact for fact, _ in facts_as_written(version, notes, today)]


def outdated_among(version: Version, facts: Sequence[Fact]) -> Iterator[tuple[Fact, str | None]]:
    """Yield each fact that can be held against some code here, with what has gone or changed, if anything."""
    local = [fact for fact in facts if not fact.linked_repo]
    if own := set(notes_on_their_own_repo(version, {fact.path for fact in local})):
        code = Code(version.workspace)
        for fact in local:
            if fact.path in own and _describes_the_code(version, fact):
                yield fact, code.outdated(fact)
    remembered = [fact for fact in facts if is_about_linked_code(version, fact)]
    with _linked_code(version) if remembered else nullcontext() as linked:
        for fact in remembered:
            if linked and linked.identity.is_home_of(fact) and not linked.lacks_the_commit_of(fact):
                yield fact, linked.outdated(fact)


def is_about_linked_code(version: Version, fact: Fact) -> bool:
    return bool(fact.linked_repo and tells_of_the_present(version, fact.path) and claims_of(fact))


def mark_outdated(version: Version, found: Sequence[Recalled]) -> None:
    told = {fact.place: what for fact, what in outdated_among(version, found)}
    for fact in found:
        fact.outdated = told.get(fact.place)


@contextmanager
def _linked_code(version: Version) -> Iterator[Code | None]:
    """Open the code repo from which the memory was reached, if there is one."""
    folder = version.workspace.called_from
    with code_in(folder) if folder else nullcontext() as code:
        yield code


def linked_repo(version: Version) -> CodeRepo | None:
    with _linked_code(version) as code:
        return code.identity if code else None


def _has_programs(version: Version) -> bool:
    return any(_PROGRAM.match(path) and version.role(path) == "data" for path in version.snapshot.nodes)
