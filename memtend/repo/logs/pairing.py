"""Finds, for each entry of an older version of some logs, the entry that it has become."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from hashlib import sha1
from io import BytesIO
from itertools import chain, groupby, islice
from typing import NamedTuple

from memtend.facts.diff import diff, paired
from memtend.facts.identity import identified
from memtend.model.fact import Fact
from memtend.parse.phrasing import Phrase
from memtend.parse.record_facts import Source, facts_in_records
from memtend.repo.log import Log, LogEntry, words_of
from memtend.repo.logs.regrouping import Regrouped
from memtend.repo.logs.survival import Survival, Verdict, is_debris
from memtend.repo.version import Version

_TRIED = 12
_TELLING_WORDS = 8
_COMMON_WORD = 200
_SHARE_OF_A_REWORDING = 0.6


class Harmed(NamedTuple):
    """An entry that is gone, or has changed in a way that an append-only log does not allow."""

    old: LogEntry
    verdict: Verdict
    nearest: LogEntry | None = None
    """What stands for it now."""


class Pairing(NamedTuple):
    successors: dict[LogEntry, LogEntry]
    harmed: list[Harmed]


class Lookalikes:
    """Suggests entries by their rarer words, so that no entry is compared with all the others."""

    def __init__(self, entries: Sequence[LogEntry]) -> None:
        self._entries = entries
        self.taken: set[LogEntry] = set()

    def of(self, entry: LogEntry) -> Iterator[LogEntry]:
        """Yield the entries that are not taken yet, the most alike first."""
        yield from self._free(self._by_hash.get(entry.hash, {}), _TRIED)
        known = (self._by_word[word] for word in sorted(entry.words) if word in self._by_word)
        scores: Counter[LogEntry] = Counter()
        for holders in sorted(known, key=len)[:_TELLING_WORDS]:
            scores.update(self._free(holders, _COMMON_WORD))
        likely = [other for other, _ in scores.most_common(_TRIED * 4)] or self._entries[:_TRIED]
        free = (other for other in likely if other not in self.taken)
        yield from sorted(free, key=lambda other: len(other.words ^ entry.words))[:_TRIED]

    def _free(self, holders: dict[LogEntry, None], limit: int) -> list[LogEntry]:
        for taken in [entry for entry in islice(holders, limit) if entry in self.taken]:
            del holders[taken]
        return [entry for entry in islice(holders, limit) if entry not in self.taken]

    @cached_property
    def _by_hash(self) -> dict[str, dict[LogEntry, None]]:
        index: dict[str, dict[LogEntry, None]] = defaultdict(dict)
        for entry in self._entries:
            index[entry.hash][entry] = None
        return index

    @cached_property
    def _by_word(self) -> dict[str, dict[LogEntry, None]]:
        index: dict[str, dict[LogEntry, None]] = defaultdict(dict)
        for entry in self._entries:
            for word in entry.words:
                index[word][entry] = None
        return index


def pair(
    version: Version, old: Sequence[Log], new: Sequence[Log], outdated: Container[object] = ()
) -> Pairing:
    """Pair equal entries, and then each other one with an entry that is an allowed form of it.

    `outdated` has the identities from before a merge's sides parted. No change can have led to one of those.
    """
    equal, changed, written = paired(
        [entry for log in old for entry in log.entries],
        [entry for log in new for entry in log.entries],
        lambda entry: (entry.identity, entry.log.path),
        lambda entry: entry.identity,
    )
    successors = dict(equal)
    if not changed:
        return Pairing(successors, [])
    survival, by_facts = version.shared(Survival), _by_their_facts(changed, written)
    lookalikes, regrouped = Lookalikes(written), Regrouped(new)
    failed: dict[LogEntry, list[Harmed]] = {}
    # A short entry fits into a longer one's successor too, so the longer one picks first.
    for entry in sorted(changed, key=lambda entry: -len(entry.text)):
        failed[entry] = []
        sure = [*regrouped.like(entry), *by_facts.get(entry, ())]
        for other in chain(sure, lookalikes.of(entry)):
            is_older = (
                other.identity in outdated and entry.identity not in outdated and other.hash != entry.hash
            )
            if is_older or other in lookalikes.taken:
                continue
            if verdict := survival.harm(entry, other):
                failed[entry].append(Harmed(entry, verdict, other))
                continue
            successors[entry] = other
            lookalikes.taken.add(other)
            del failed[entry]
            break

    rest, harmed = _TextBetween(new, {entry for _, entry in equal}), []
    for entry in (entry for entry in changed if entry in failed and not is_debris(entry)):
        harm = _told_as(entry, [tried for tried in failed[entry] if tried.nearest not in lookalikes.taken])
        if not (harm.verdict.takes_text and rest.holds(entry)):
            harmed.append(harm)
    return Pairing(successors, harmed)


def keeps_every_row(old: Sequence[Log], new: Sequence[Log]) -> bool:
    """Tell, without cutting them into entries, that JSONL logs have only had rows moved or added."""
    logs = [log for log in (*old, *new) if log.exists]
    if any(log.format != "jsonl" or log.document.flaws for log in logs):
        return False
    had, has = (
        Counter(sha1(row).digest() for log in side if log.exists for row in _rows(log)) for side in (old, new)
    )
    return not had - has


def _rows(log: Log) -> Iterator[bytes]:
    return filter(None, map(bytes.strip, BytesIO(log.version.snapshot.read(log.path))))


def _by_their_facts(old: Sequence[LogEntry], new: Sequence[LogEntry]) -> dict[LogEntry, dict[LogEntry, None]]:
    """Return, for each old entry, the new ones that have any of its facts."""
    before, after = _holders(old), _holders(new)
    found: dict[LogEntry, dict[LogEntry, None]] = defaultdict(dict)
    for was, now in diff(list(before), list(after)).pairs:
        found[before[was]][after[now]] = None
    return found


def _holders(entries: Sequence[LogEntry]) -> dict[Fact, LogEntry]:
    """Map the facts of some entries to those entries. Of a log of rows, only these rows are read."""
    holders: dict[Fact, LogEntry] = {}
    for log, group in groupby(entries, lambda entry: entry.log):
        if log.format == "markdown":
            by_line = {line: entry for entry in group for line in entry.lines}
            holders |= {fact: by_line[fact.line] for fact, _ in log.facts if fact.line in by_line}
        else:
            rows = [entry for entry in group if entry.entry.data is not None]
            parsed = facts_in_records(
                (row.entry for row in rows), Source(log.path, log.version.config.aliases)
            )
            holders.update(zip(map(identified, parsed), rows, strict=True))
    return holders


def _told_as(entry: LogEntry, tried: list[Harmed]) -> Harmed:
    """Choose how to word a harm. An entry is called reworded if another is much like it, and else lost."""
    for harm in sorted(tried, key=lambda harm: harm.verdict.harm == "reworded"):
        assert harm.nearest is not None
        if harm.verdict.harm != "reworded" or _resembles(entry, harm.nearest):
            return harm
    return Harmed(entry, Verdict("lost"))


def _resembles(entry: LogEntry, other: LogEntry) -> bool:
    # Unrelated records share their keys and their short values, so the longest value has a say.
    record = entry.entry.data if entry.log.format == "jsonl" else None
    values = map(str, record.values()) if isinstance(record, dict) else ()
    gist = words_of(max(values, key=len, default=""))
    is_alike = len(entry.words & other.words) >= len(entry.words) * _SHARE_OF_A_REWORDING
    keeps_gist = len(gist & other.words) * 2 >= len(gist) * _SHARE_OF_A_REWORDING
    return is_alike and (keeps_gist or other.words <= entry.words)


class _TextBetween:
    """The text of notes outside their unchanged entries. An entry that was only regrouped is still in it."""

    def __init__(self, logs: Sequence[Log], unchanged: set[LogEntry]) -> None:
        self._logs = [log for log in logs if log.format == "markdown"]
        self._unchanged = unchanged

    def holds(self, entry: LogEntry) -> bool:
        if entry.log.format != "markdown":
            return False
        whole = Phrase(entry.text, is_markdown=True)
        return any(run.holds_whole(whole) for run in self._runs)

    @cached_property
    def _runs(self) -> list[Phrase]:
        runs = []
        for log in self._logs:
            taken = {line for entry in log.entries if entry in self._unchanged for line in entry.lines}
            for is_taken, group in groupby(range(1, len(log.text.lines) + 1), taken.__contains__):
                if not is_taken:
                    lines = list(group)
                    runs.append(log.entry_on(lines[0], lines[-1]).text)
        return [Phrase(run, is_markdown=True) for run in runs if run.strip()]
