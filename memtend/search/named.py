"""Finds the one fact that a command was told to change: by its place, its id, or words quoted from it."""

from collections.abc import Sequence
from datetime import date

from memtend.facts.identity import key_of
from memtend.facts.places import Place, holds, read_id, read_place
from memtend.facts.wording import listing
from memtend.model.errors import UsageError
from memtend.model.fact import STANDING, Fact
from memtend.model.wording import counted, did_you_mean, quoted
from memtend.parse.core_block import core_block_lines
from memtend.parse.file_kinds import format_of
from memtend.parse.note_facts import ASIDES
from memtend.parse.text import nfc
from memtend.repo.facts import facts_as_written, facts_in_families
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.roles import MEMORY
from memtend.repo.version import Version
from memtend.search.building import has_index, with_index
from memtend.search.recall import Wanted, recall

_COMMITS_ASKED = 20
_SUGGESTED = 3


def fact_named(version: Version, name: str, today: date) -> Fact:
    """Return the fact that a name means. Unless that is one, raise `UsageError` with the candidates."""
    place = read_place(name.strip())
    if place.id and place.line is not None:
        return _at_place(version, place._replace(path=version.path_of(place.path)), today)
    if line := bare_line(version, name):
        return _on_line(version, *line, today)
    if (fact_id := read_id(name.strip())) and (found := _with_id(version, fact_id, today)):
        return _only_one(found, f"have the id `{fact_id}`")
    return _with_words(version, nfc(" ".join(name.split())), today)


def bare_line(version: Version, name: str) -> tuple[str, int] | None:
    """Return the file and the line of a `PATH:LINE` that has no id. Words such as `at 10:30` are none."""
    typed, line, fact_id = read_place(name.strip())
    if line is None or fact_id:
        return None
    if format_of(typed) == "other" and not version.snapshot.is_file(typed):
        return None
    path = version.path_of(typed)
    if version.snapshot.is_file(path):
        return path, line
    if " " in typed:
        return None
    raise UsageError(f"{quoted(path)} is not a file here.{did_you_mean(path, version.snapshot.nodes)}")


def _on_line(version: Version, path: str, line: int, today: date) -> Fact:
    if version.role(path) not in MEMORY:
        raise UsageError(f"`{path}` holds no memories: {version.roles.of(path)[1]}.")
    if line in core_block_lines(version.text(path)):
        raise UsageError(
            f"line {line} of `{path}` is a copy of a core memory. Name the fact where it was written."
        )
    facts = [fact for fact, _ in facts_as_written(version, [path], today)]
    if found := [fact for fact in facts if fact.line <= line <= fact.last_line]:
        return _only_one(found, f"are on line {line} of `{path}`")
    nearest = sorted(facts, key=lambda fact: (fact.line < line, abs(fact.line - line)))[:_SUGGESTED]
    raise _refusal(f"no fact of `{path}` is on line {line}.", "The nearest:", nearest)


def _at_place(version: Version, place: Place, today: date) -> Fact:
    """Find a fact by its id. The path and the line only choose among twins."""
    assert place.id is not None
    # Reading a long log takes much longer than asking the index, and building the index longer still.
    if format_of(place.path) == "jsonl" and has_index(version):
        for fact in _with_id(version, place.id, today):
            if (fact.path, fact.line) == place[:2]:
                return fact
    home = facts_in_families(version, [place.path], today) if version.role(place.path) in MEMORY else []
    found = [fact for fact in home if fact.id == place.id]
    if on_the_line := [fact for fact in found if (fact.path, fact.line) == place[:2]]:
        if _has_slid_there(version, place, on_the_line[0], found, today):
            advice = f"To mean what is on that line now, give `{place.path}:{place.line}`, or commit first."
            raise _refusal(
                f"twins have moved since `{place.path}` was committed.", f"{advice} They are:", found
            )
        return on_the_line[0]
    found = found or _with_id(version, place.id, today)
    gone = f"the fact at `{place.path}:{place.line}@{place.id}`"
    if place.id in version.shared(Forgotten).ids_in(place.path):
        raise _refusal(f"{gone} was forgotten.", "Others have its words:", found)
    if not found:
        there = [fact for fact in home if (fact.path, fact.line) == place[:2]]
        raise _refusal(f"{gone} has been edited or removed.", "That line now has:", there)
    if len({_whereabouts(version, fact) for fact in found}) > 1:
        raise _refusal(f"{gone} has moved, and has twins.", "Name one of these:", found)
    has_left_home = version.config.live_path(found[0].path) != version.config.live_path(place.path)
    if _was_a_twin(version, place, found[0], today, if_unknown=has_left_home):
        raise _refusal(f"{gone} has been edited or removed.", "Another has its words:", found)
    return min(found, key=lambda fact: (fact.status not in STANDING, abs(fact.line - (place.line or 0))))


def _has_slid_there(version: Version, place: Place, fact: Fact, twins: Sequence[Fact], today: date) -> bool:
    """Tell whether, in the last commit, one of a fact's twins stood on the line that the fact has now."""
    others = {_whereabouts(version, twin) for twin in twins} - {_whereabouts(version, fact)}
    committed = facts_in_families(version.tips[0], [place.path], today) if others and version.tips else []
    return any(twin.place == fact.place and key_of(twin) != key_of(fact) for twin in committed)


def _was_a_twin(version: Version, place: Place, fact: Fact, today: date, *, if_unknown: bool) -> bool:
    """Tell whether git shows that a fact stood where it does now while another stood at the place."""
    commits = [*version.snapshot.tips[:1], *version.history.commits_touching([place.path])[:_COMMITS_ASKED]]
    for commit in dict.fromkeys(commits):
        earlier = version.at_commit(commit)
        facts = facts_in_families(earlier, [place.path, fact.path], today)
        twins = [twin for twin in facts if twin.id == fact.id]
        if at_home := [twin for twin in twins if twin.path == place.path]:
            meant = min(at_home, key=lambda twin: abs(twin.line - (place.line or 0)))
            here, taken = _whereabouts(version, fact), {_whereabouts(version, twin) for twin in twins}
            return here in taken and here != _whereabouts(version, meant)
    return if_unknown


def _with_id(version: Version, fact_id: str, today: date) -> list[Fact]:
    return _indexed(version, "facts.id = ?", fact_id, today)


def _with_words(version: Version, words: str, today: date) -> Fact:
    if not words or version.snapshot.is_file(words):
        raise UsageError("name the fact by its place (PATH:LINE@ID), its id, or some of its words.")
    facts = _indexed(version, "instr(coalesce(said, text), ?1) OR text = ?1", words, today)
    if found := [fact for fact in facts if holds(fact.words, words) or fact.text == words]:
        return _only_one(found, f"have the words {quoted(words)}")
    like = recall(version, [words], Wanted(_SUGGESTED), today)
    raise _refusal(f"no fact has the id or the very words {quoted(words)}.", "The nearest:", like)


def _only_one(found: Sequence[Fact], what: str) -> Fact:
    """Pick the one that holds. If none does, a row and its retraction count as one."""
    standing = [fact for fact in found if fact.status in STANDING]
    if len(standing) == 1:
        return standing[0]
    if not standing and len({(fact.path, key_of(fact)) for fact in found}) == 1:
        return found[0]
    found = standing or found
    raise _refusal(f"{counted(len(found), 'fact')} {what}.", "Name one by its place:", found)


def _indexed(version: Version, condition: str, value: str, today: date) -> list[Fact]:
    facts = with_index(version, today, lambda index: index.as_written(condition, [value]))
    if facts and all(fact.kind in ASIDES for fact in facts):
        where = f"`{facts[0].path}:{facts[0].line}` ({facts[0].kind})"
        raise UsageError(f"{where} is a part of its note, and no fact. Nothing was changed. Edit the note.")
    facts = [fact for fact in facts if fact.kind not in ASIDES]
    return sorted(facts, key=lambda fact: (fact.path, fact.line))


def _whereabouts(version: Version, fact: Fact) -> tuple[str, str]:
    return version.config.live_path(fact.path), key_of(fact)


def _refusal(problem: str, opening: str, candidates: Sequence[Fact]) -> UsageError:
    ending = "\n".join([opening, *listing(candidates)]) if candidates else "`memtend recall` gives places."
    return UsageError(f"{problem} Nothing was changed. {ending}")
