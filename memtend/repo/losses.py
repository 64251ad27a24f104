"""The facts that a change took out of the notes, and the retractions that a merge undid."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from memtend.facts.diff import Change, Diff, diff
from memtend.facts.identity import identified, key_of
from memtend.facts.status import ids_of
from memtend.model.fact import RETIRED, Fact
from memtend.model.regex import regex
from memtend.parse.entries import Entry
from memtend.parse.file_kinds import format_of
from memtend.parse.record_facts import Source, facts_in_records
from memtend.parse.records import read_jsonl
from memtend.parse.text import Text, nfc
from memtend.parse.words import searched_words
from memtend.reading.scan import text_at
from memtend.repo.edits import edited_file, fork_of, is_comparable, path_now
from memtend.repo.log import REDACTED, Log, log_of, words_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.reverts import reverted_lines
from memtend.repo.roles import PROSE
from memtend.repo.version import Version

_KEPT_BY_AN_EDIT = 2 / 3
_EDITS_TRIED = 200
_MOST_MERGES = 20
_MOST_SEARCHES, _LETTERS_COMPARED = 1000, 30
_NO_LETTERS = regex(r"[\W_]+")


class Loss(NamedTuple):
    """Live facts of one file that were not moved, edited, retired or forgotten, and are gone."""

    old: Log
    new: Log
    facts: list[Fact]
    unrelated: list[Fact]
    """What the file has gained, apart from edits of its old facts."""
    is_by_merge: bool = False
    """One side of a merge wrote these facts, and the merge dropped them."""


class Revival(NamedTuple):
    """A fact that one side struck through, and that holds again after the merge."""

    live: Fact
    struck: Fact
    side: Log


class Merge(NamedTuple):
    result: Version
    sides: Sequence[Version]
    fork: Version | None


def merges_in(version: Version, bases: Sequence[Version]) -> list[Merge]:
    """Return the merge that a version is, or else the latest of those between it and its base."""
    if len(bases) > 1:
        return [Merge(version, bases, fork_of(bases))]
    if not spans_commits(version, bases):
        return []
    merges = []
    for commit in version.history.commits_since(bases[0].snapshot.tips[0], "--merges", f"-{_MOST_MERGES}"):
        sides = list(map(version.at_commit, commit.parents))
        merges.append(Merge(version.at_commit(commit.id), sides, fork_of(sides)))
    return merges


def spans_commits(version: Version, bases: Sequence[Version]) -> bool:
    """Tell whether commits can lie between a version and its only base."""
    snapshot = version.snapshot
    return len(bases) == 1 and (snapshot.source == "commit" or bases[0].snapshot.tips[0] not in snapshot.tips)


def losses_since(version: Version, bases: Sequence[Version], merges: Sequence[Merge]) -> Iterator[Loss]:
    """Yield each lost fact once, and first those that one of the merges dropped."""
    found = [loss for merge in merges for loss in _dropped_by(merge, version)]
    if bases:
        first, *others = bases
        for loss in _Comparison(version, first).losses(_cut_files(version, first)):
            # In a merge, what only one side had was either dropped by it, or removed on the other side.
            had = [_ids(log_of(other, loss.old.path)) for other in others]
            found.append(
                loss._replace(facts=[fact for fact in loss.facts if all(fact.id in ids for ids in had)])
            )
    seen: set[tuple[str, str]] = set()
    for loss in found:
        if facts := [fact for fact in loss.facts if (loss.new.path, fact.id) not in seen]:
            seen.update((loss.new.path, fact.id) for fact in facts)
            yield loss._replace(facts=facts)


def lost_from(version: Version, path: str, base: Version | None = None) -> list[Fact]:
    """Return every fact that a file has lost since a base, or else since the last commit."""
    bases = [base] if base else version.tips
    losses = losses_since(version, bases, merges_in(version, bases))
    return [fact for loss in losses if path in (loss.old.path, loss.new.path) for fact in loss.facts]


def revivals(merge: Merge, now: Version) -> Iterator[Revival]:
    """Yield the retractions that a merge undid, and that a later version still lacks."""
    if merge.fork is None:
        return
    for side in merge.sides:
        for path in _overruled_files(merge, side):
            if not any("~~" in line for line in edited_file(side, merge.fork, path).put_in):
                continue
            log = log_of(side, path)
            changed = diff(_facts(log_of(merge.fork, path)), _facts(log)).changed
            struck = {new.id: new for old, new in changed if old.status == "live" and _is_struck(old, new)}
            revived = (struck.keys() - _live_ids(log)) & _live_ids(log_of(merge.result, path))
            for fact in _facts(log_of(now, path)) if revived else ():
                if fact.status == "live" and fact.id in revived:
                    yield Revival(fact, struck[fact.id], log)


def is_guarded(version: Version, path: str) -> bool:
    """Tell whether a file holds lasting memory, and is not one of those that `append-only` has."""
    config = version.config
    return (
        version.has_file(path)
        and format_of(path) in ("markdown", "jsonl")
        and version.role(path) == "memory"
        and not (config.is_append_only(path) or config.is_read_only(path) or config.is_temporary(path))
    )


class _Comparison:
    """Finds the facts of an earlier version that a later one lacks."""

    def __init__(self, version: Version, earlier: Version) -> None:
        self._version, self._earlier = version, earlier
        self._written, self._searches = set[str](), 0

    def losses(self, paths: Sequence[str], not_edits: Collection[str] = ()) -> Iterator[Loss]:
        """Yield what each file has lost. The facts whose ids are in `not_edits` came from elsewhere."""
        version, earlier = self._version, self._earlier
        for path in paths:
            home = path_now(version, earlier, path)
            old, new = log_of(earlier, path), log_of(version, home)
            if self._is_to_be_compared(old, new):
                changes = diff(_facts(old), _facts(new))
                gone = self._unaccounted_for(changes, old, new)
                written = [fact for fact in changes.added if fact.id not in not_edits]
                _, lost, unrelated = _edits(gone, written)
                if lost := [fact for fact in lost if not self._was_reverted(old, fact)]:
                    yield Loss(old, new, lost, unrelated)

    def _was_reverted(self, old: Log, fact: Fact) -> bool:
        lines = map(str.strip, old.text.lines[fact.line - 1 : fact.last_line])
        return reverted_lines(self._version, self._earlier).issuperset(filter(None, lines))

    def _is_to_be_compared(self, old: Log, new: Log) -> bool:
        version, earlier = self._version, self._earlier
        node = version.snapshot.nodes.get(new.path)
        if node == earlier.snapshot.nodes[old.path] or (node and not new.exists):
            return False
        return not version.config.is_append_only(new.path) and is_comparable(version, earlier, new.path)

    def _unaccounted_for(self, changes: Diff, old: Log, new: Log) -> list[Fact]:
        """Return the removed live facts that are not forgotten, superseded, copies or written anew."""
        removed = [fact for fact in changes.removed if fact.status == "live"]
        if not removed:
            return []
        forgotten = self._version.shared(Forgotten).hashes_since(self._earlier.shared(Forgotten))
        meant = forgotten | {pointer for fact in (*_facts(old), *_facts(new)) for pointer in fact.supersedes}
        entries = (entry for entry in old.entries if not forgotten.isdisjoint(entry.hashes))
        free_lines = {line for entry in entries for line in entry.lines} if forgotten else set()
        if len(removed) == 1:
            # To delete its line is one way to take a credential out.
            free_lines.update(leak.line for leak in self._earlier.scan(old.path).credentials)
        staying, aliases = set(map(key_of, _facts(new))), self._version.config.aliases
        return [
            fact
            for fact in removed
            if fact.line not in free_lines
            and key_of(fact) not in staying
            and not (meant and meant & ids_of(fact, aliases))
            and not self._was_written(searched_words(fact.words))
        ]

    def _was_written(self, words: str) -> bool:
        """Tell whether the change added a fact with some words to any file, or a row with that value."""
        # Months of changes touch every note, and reading facts takes long. Letters rule most notes out.
        self._searches += 1
        opening = (
            _letters(words.partition(REDACTED)[0].partition(" · ")[0])[:_LETTERS_COMPARED]
            if self._searches <= _MOST_SEARCHES
            else ""
        )
        for path in [path for path, letters in self._unread.items() if letters is None or opening in letters]:
            del self._unread[path]
            said = (part for fact in self._added_to(path) for part in (fact.words, *fact.words.split(" · ")))
            self._written.update(map(searched_words, said))
        return words in self._written

    @cached_property
    def _unread(self) -> dict[str, str | None]:
        """The changed files that are not in `_written` yet, each note with its letters."""
        version = self._version
        changed = filter(version.snapshot.is_file, version.snapshot.differences(self._earlier.snapshot))
        return {
            path: _letters(text_at(version.snapshot, path)) if format_of(path) == "markdown" else None
            for path in changed
            if format_of(path) in ("markdown", "jsonl") and version.role(path) in PROSE
        }

    def _added_to(self, path: str) -> list[Fact]:
        version, earlier = self._version, self._earlier
        if format_of(path) == "markdown":
            return diff(_facts(log_of(earlier, path)), _facts(log_of(version, path))).added
        rows = read_jsonl(Text("\n".join(edited_file(version, earlier, path).put_in)))
        records = (row for row in rows if isinstance(row, Entry))
        return list(map(identified, facts_in_records(records, Source(path, version.config.aliases))))


def _letters(text: str) -> str:
    """Return what a text has however it is wrapped, quoted, struck or linked."""
    return _NO_LETTERS.sub("", searched_words(nfc(text)))


def _cut_files(version: Version, earlier: Version) -> list[str]:
    """Return the guarded files from which a change took a line."""
    guarded = (path for path in version.changed_since(earlier) if is_guarded(earlier, path))
    return [path for path in guarded if edited_file(version, earlier, path).taken_out]


def _overruled_files(merge: Merge, side: Version) -> list[str]:
    """Return the guarded files that a side changed, and that the merge does not have as that side did."""
    own = set(side.changed_since(merge.fork) if merge.fork else side.files)
    return [path for path in merge.result.changed_since(side) if path in own and is_guarded(side, path)]


def _dropped_by(merge: Merge, now: Version) -> Iterator[Loss]:
    """Yield what one side wrote, and neither the merge nor a later version has."""
    for side in merge.sides:
        in_the_merge, later = _Comparison(merge.result, side), _Comparison(now, side)
        for path in _overruled_files(merge, side):
            if not edited_file(merge.result, side, path).taken_out:
                continue
            others = [log_of(other, path) for other in merge.sides if other is not side]
            fork = log_of(merge.fork, path) if merge.fork else None
            known = {fact_id for log in (*others, fork) if log for fact_id in _ids(log)}
            lost = (fact for loss in in_the_merge.losses([path], known) for fact in loss.facts)
            dropped = {fact for fact in lost if fact.id not in known}
            if dropped and fork:
                dropped -= _reworded_on_both_sides(fork, log_of(side, path), others)
            for loss in later.losses([path], known) if dropped else ():
                yield loss._replace(facts=[fact for fact in loss.facts if fact in dropped], is_by_merge=True)


def _reworded_on_both_sides(fork: Log, side: Log, others: Sequence[Log]) -> set[Fact]:
    """Return a side's wordings of facts that another side reworded too. A merge has to choose one."""
    contested = {fact for other in others for olds in replacements(fork, other).values() for fact in olds}
    return {new for new, olds in replacements(fork, side).items() if contested.issuperset(olds)}


def replacements(old: Log, new: Log) -> dict[Fact, list[Fact]]:
    """Map each new fact to the one that it edits, or else to the unsigned ones in whose place it stands."""
    changes = diff(_facts(old), _facts(new))
    edits, removed, added = _edits(changes.removed, changes.added)
    replaced = {after: [before] for before, after in edits}
    staying = dict([*changes.pairs, *edits])
    olds_below = _below_each(_facts(old), set(removed), set(staying))
    news_below = _below_each(_facts(new), set(added), set(staying.values()))
    for above, olds in olds_below.items():
        news = news_below.get(above and staying[above], [])
        said = words_of(" ".join(fact.words for fact in olds))
        if len(news) <= len(olds):
            replaced |= {fact: olds for fact in news if not fact.agent and said & words_of(fact.words)}
    return replaced


def _below_each(facts: Sequence[Fact], wanted: set[Fact], marks: set[Fact]) -> dict[Fact | None, list[Fact]]:
    """Group some of a file's facts by the nearest of some others above them."""
    groups: dict[Fact | None, list[Fact]] = defaultdict(list)
    above = None
    for fact in facts:
        if fact in marks:
            above = fact
        elif fact in wanted:
            groups[above].append(fact)
    return groups


def _edits(removed: Sequence[Fact], added: Sequence[Fact]) -> tuple[list[Change], list[Fact], list[Fact]]:
    """Pair each removed fact with an added one that has most of its words. Return the rest of both too.

    Without this, mending a typo or a dead reference in a fact would count as losing it.
    """
    edits, lost, spare = [], [], {fact: words_of(fact.words.casefold()) for fact in added}
    for old in removed:
        words = words_of(old.words.casefold())
        kept = {new: sum(map(len, words & its)) for new, its in islice(spare.items(), _EDITS_TRIED)}
        best = max(kept, key=kept.__getitem__, default=None)
        if best and kept[best] >= sum(map(len, words)) * _KEPT_BY_AN_EDIT:
            edits.append(Change(old, best))
            del spare[best]
        else:
            lost.append(old)
    return edits, lost, list(spare)


def _is_struck(old: Fact, new: Fact) -> bool:
    return new.status in RETIRED and new.text != old.text


def _facts(log: Log) -> list[Fact]:
    return [fact for fact, _ in log.facts]


def _ids(log: Log) -> set[str]:
    return {fact.id for fact in _facts(log)}


def _live_ids(log: Log) -> set[str]:
    return {fact.id for fact in _facts(log) if fact.status == "live"}
