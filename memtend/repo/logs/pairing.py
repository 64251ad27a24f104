"""Finds, for each entry of an older version, the entry that it has become."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from hashlib import sha1
from io import BytesIO
from itertools import chain, groupby, islice
from typing import NamedTuple

from memtend.parse.phrasing import Phrase
from memtend.repo.log import Log, LogEntry, words_of
from memtend.repo.logs.regrouping import Regrouped
from memtend.repo.logs.survival import Survival, Verdict, is_debris
from memtend.repo.version import Version

_TRIED = 12
_TELLING_WORDS = 8
_COMMON_WORD = 200
_SHARE_OF_A_REWORDING = 0.6


class Loss(NamedTuple):
    old: LogEntry
    verdict: Verdict
    nearest: LogEntry | None = None


class Pairing(NamedTuple):
    heirs: dict[LogEntry, LogEntry]
    losses: list[Loss]


class Lookalikes:
    """Entries by their rarer words, so that no entry is compared with all the others."""

    def __init__(self, entries: Sequence[LogEntry]) -> None:
        self._entries = entries
        self.taken: set[LogEntry] = set()

    def of(self, logged: LogEntry) -> Iterator[LogEntry]:
        """Yield the likeliest first."""
        yield from self._free(self._by_hash.get(logged.hash, {}), _TRIED)
        known = (self._by_word[word] for word in sorted(logged.words) if word in self._by_word)
        scores: Counter[LogEntry] = Counter()
        for holders in sorted(known, key=len)[:_TELLING_WORDS]:
            scores.update(self._free(holders, _COMMON_WORD))
        likely = [each for each, _ in scores.most_common(_TRIED * 4)] or self._entries[:_TRIED]
        free = (each for each in likely if each not in self.taken)
        yield from sorted(free, key=lambda each: len(each.words ^ logged.words))[:_TRIED]

    def _free(self, holders: dict[LogEntry, None], limit: int) -> list[LogEntry]:
        for taken in [each for each in islice(holders, limit) if each in self.taken]:
            del holders[taken]
        return [each for each in islice(holders, limit) if each not in self.taken]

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
    """`outdated` holds the identities from before a merge's sides parted: those are no heirs to a change."""
    heirs, changed = _unchanged(old, new)
    if not changed:
        return Pairing(heirs, [])
    unchanged = set(heirs.values())
    survival = version.shared(Survival)
    lookalikes = Lookalikes([each for log in new for each in log.entries if each not in unchanged])
    regrouped, failed = Regrouped(new), []
    # A short entry fits into a longer one's heir too, so the longer one picks first.
    for entry in sorted(changed, key=lambda each: -len(each.text)):
        losses = []
        whole = (each for each in regrouped.like(entry) if each not in lookalikes.taken)
        for other in chain(whole, lookalikes.of(entry)):
            if other.identity in outdated and entry.identity not in outdated and other.hash != entry.hash:
                continue
            if verdict := survival.harm(entry, other):
                losses.append(Loss(entry, verdict, other))
                continue
            heirs[entry] = other
            lookalikes.taken.add(other)
            break
        else:
            failed.append((entry, losses))

    rest = _Rest(new, unchanged)
    found = (
        _loss(entry, [each for each in tried if each.nearest not in lookalikes.taken])
        for entry, tried in failed
    )
    losses = [each for each in found if not is_debris(each.old) and not rest.holds(each)]
    return Pairing(heirs, sorted(losses, key=lambda each: (each.old.log.path, each.old.start)))


def keeps_every_row(old: Sequence[Log], new: Sequence[Log]) -> bool:
    """Tell, without cutting them into entries, that JSONL logs have only had rows moved or added."""
    logs = [each for each in (*old, *new) if each.exists]
    if any(each.format != "jsonl" or each.version.document(each.path).flaws for each in logs):
        return False
    had, has = (
        Counter(sha1(row).digest() for log in side if log.exists for row in _rows(log)) for side in (old, new)
    )
    return not had - has


def _rows(log: Log) -> Iterator[bytes]:
    return filter(None, map(bytes.strip, BytesIO(log.version.snapshot.read(log.path))))


def _unchanged(old: Sequence[Log], new: Sequence[Log]) -> tuple[dict[LogEntry, LogEntry], list[LogEntry]]:
    waiting: dict[object, list[LogEntry]] = defaultdict(list)
    for log in new:
        for entry in reversed(log.entries):
            waiting[entry.identity].append(entry)
    heirs: dict[LogEntry, LogEntry] = {}
    changed = [entry for log in old for entry in log.entries]
    # Of two like entries in different files, the one that went is in the file that now lacks it.
    for in_same_file in (True, False):
        for entry in changed:
            copies = waiting.get(entry.identity)
            if copies and (copies[-1].log.path == entry.log.path or not in_same_file):
                heirs[entry] = copies.pop()
        changed = [entry for entry in changed if entry not in heirs]
    return heirs, changed


def _loss(entry: LogEntry, tried: list[Loss]) -> Loss:
    for loss in sorted(tried, key=lambda each: each.verdict.harm == "reworded"):
        assert loss.nearest is not None
        if loss.verdict.harm != "reworded" or _resembles(entry, loss.nearest):
            return loss
    return Loss(entry, Verdict("lost"))


def _resembles(entry: LogEntry, other: LogEntry) -> bool:
    """Unrelated records share their keys and their short values, so the longest value has a say."""
    record = entry.entry.data if entry.log.format == "jsonl" else None
    gist = (
        words_of(max(map(str, record.values()), key=len, default="")) if isinstance(record, dict) else set()
    )
    is_alike = len(entry.words & other.words) >= len(entry.words) * _SHARE_OF_A_REWORDING
    keeps_gist = len(gist & other.words) * 2 >= len(gist) * _SHARE_OF_A_REWORDING
    return is_alike and (keeps_gist or other.words <= entry.words)


class _Rest:
    """The text of notes outside their unchanged entries. An entry that was only regrouped is still in it."""

    def __init__(self, logs: Sequence[Log], unchanged: set[LogEntry]) -> None:
        self._logs = [log for log in logs if log.format == "markdown"]
        self._unchanged = unchanged

    def holds(self, loss: Loss) -> bool:
        if not loss.verdict.takes_text or loss.old.log.format != "markdown":
            return False
        whole = Phrase(loss.old.text, is_markdown=True)
        return any(run.holds_whole(whole) for run in self._runs)

    @cached_property
    def _runs(self) -> list[Phrase]:
        runs = []
        for log in self._logs:
            kept = (each for each in log.entries if each in self._unchanged)
            taken = {line for each in kept for line in each.lines}
            for is_taken, group in groupby(range(1, len(log.text.lines) + 1), taken.__contains__):
                lines = list(group)
                text = (
                    ""
                    if is_taken
                    else log.redacted(log.text.offset(lines[0]), log.text.offset(lines[-1] + 1))
                )
                runs += [Phrase(text, is_markdown=True)] if text.strip() else []
        return runs
