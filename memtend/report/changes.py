"""What has lately been added, corrected and taken away, from the commits and from what is not committed.

A change has only words that today's memory has, so nothing forgotten or removed comes back through it.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Literal, NamedTuple

from memtend.config.settings import FORGOTTEN_PATH, KIT_RECORD_PATH
from memtend.facts.diff import diff, paired
from memtend.facts.status import ids_of, retirement_of
from memtend.git.commits import FILES, walk
from memtend.git.git import GitError
from memtend.git.snapshot import NO_FILES, Snapshot
from memtend.git.trees import stored_files
from memtend.model.errors import UnreadableError
from memtend.model.fact import RETIRED, Fact
from memtend.parse.file_kinds import format_of
from memtend.parse.note_facts import ASIDES
from memtend.parse.signatures import product_named
from memtend.reading.reader import Reader
from memtend.repo.facts import holds_facts
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.losses import replacements
from memtend.repo.of_the_kit import files_written_by_the_kit
from memtend.repo.version import Version

Deed = Literal[
    "added", "superseded", "retracted", "forgotten", "reworded", "removed", "restored", "pinned", "unpinned",
    "dated", "many",
]  # fmt: skip

DAYS = 30
_MOST_COMMITS = 300
_MOST_FILES, _MOST_BYTES_PARSED, _MOST_BYTES_READ = 300, 3_000_000, 200_000_000
_FILES_IN_A_STEP, _BYTES_IN_A_STEP = 100, 1_000_000


class Changed(NamedTuple):
    deed: Deed
    day: date
    who: str
    commit: str
    """Empty if it is not committed yet."""
    path: str = ""
    fact: Fact | None = None
    """As today's memory has it."""
    replaced: Fact | None = None
    reason: str = ""
    amount: int = 1
    """How many facts were removed, or how many files were too many to list."""


class Changes(NamedTuple):
    since: date
    listed: list[Changed]
    """The newest first."""
    cut_at: date | None = None
    """The day at which there was too much to read on."""


class _Step(NamedTuple):
    day: date
    who: str
    commit: str
    before: Snapshot
    after: Snapshot

    def did(self, deed: Deed, path: str = "", fact: Fact | None = None, by: str | None = None) -> Changed:
        return Changed(deed, self.day, by if by and by != "unknown" else self.who, self.commit, path, fact)


def recent_changes(
    version: Version, facts: Iterable[Fact], today: date, since: date | None
) -> Changes | None:
    """Return the changes since a day, or else of the last month. `facts` are all that the version has."""
    if version.workspace.git is None:
        return None
    changes, comparer = Changes(since or today - timedelta(DAYS), []), _Comparer(version, facts)
    for count, step in enumerate(_steps(version, changes.since, today)):
        if comparer.is_spent or count > _MOST_COMMITS:
            return changes._replace(cut_at=step.day)
        changes.listed.extend(comparer.changes_in(step))
    return changes


def _steps(version: Version, since: date, today: date) -> Iterator[_Step]:
    git, tips = version.workspace.required_git(), version.snapshot.tips[:1]
    yield _Step(today, "", "", version.tips[0].snapshot if tips else NO_FILES, version.snapshot)
    options = (*FILES, "--no-merges", "--no-renames", f"-{_MOST_COMMITS + 1}")
    # A partial clone may lack the older trees.
    with suppress(GitError):
        for commit in walk(
            git, tips, *options, f"--since={max(since, date(1971, 1, 2)) - timedelta(1)}T00:00Z"
        ):
            # The oldest commit of a shallow clone seems to add everything.
            if version.config.day_at(commit.committed) < since or (
                version.workspace.shallow and not commit.parents
            ):
                continue
            files = list(commit.changed_files())
            before, after = (
                stored_files(git, {file.path: file.nodes[at] for file in files}) for at in (0, -1)
            )
            agents = set(map(product_named, [commit.author, *commit.coauthors])) - {None}
            who = (agents.pop() if len(agents) == 1 else None) or commit.author
            yield _Step(version.config.day_at(commit.authored), who, commit.id, before, after)


class _Comparer:
    def __init__(self, version: Version, facts: Iterable[Fact]) -> None:
        self._version, self._aliases = version, version.config.aliases
        self._files = self._parsed = self._read = 0
        self._by_id: dict[str, list[Fact]] = {}
        for fact in facts:
            if fact.kind not in ASIDES:
                for fact_id in ids_of(fact, self._aliases) if fact.status in RETIRED else [fact.id]:
                    self._by_id.setdefault(fact_id, []).append(fact)
        records = version.shared(Forgotten).records
        self._forgotten = {mark for record in records for mark in (record.hash, *record.parts)}
        self._holding = cache(self._version_holding)

    @property
    def is_spent(self) -> bool:
        return self._files > _MOST_FILES or self._parsed > _MOST_BYTES_PARSED or self._read > _MOST_BYTES_READ

    def changes_in(self, step: _Step) -> Iterator[Changed]:
        paths = self._edited_files(step)
        if FORGOTTEN_PATH in paths:
            paths.remove(FORGOTTEN_PATH)
            yield from self._forgettings(step)
        contents = [self._contents(step, path) for path in paths] if len(paths) <= _FILES_IN_A_STEP else None
        if contents is None or sum(len(old) + len(new) for old, new in contents) > _BYTES_IN_A_STEP:
            yield step.did("many", paths[0] if len(paths) == 1 else "")._replace(amount=len(paths))
            return
        self._files += len(paths)
        logs = [
            (log_of(self._holding(path, old), path), log_of(self._holding(path, new), path))
            for path, (old, new) in zip(paths, contents, strict=True)
        ]
        for change in self._between(step, logs):
            if change.fact or change.deed == "removed":
                yield change

    def _edited_files(self, step: _Step) -> list[str]:
        """Return the notes and logs that a step changed, apart from those that it only moved."""
        before, after = step.before, step.after
        paths = sorted(after.differences(before))
        gone = {before.nodes[path].object_id for path in paths if path not in after.nodes}
        moved = gone & {after.nodes[path].object_id for path in paths if path not in before.nodes}
        of_the_kit = files_written_by_the_kit(self._version) if KIT_RECORD_PATH in paths else []
        return [
            path
            for path in paths
            if holds_facts(self._version, path)
            and path not in of_the_kit
            and (after.nodes.get(path) or before.nodes[path]).object_id not in moved
        ]

    def _contents(self, step: _Step, path: str) -> tuple[bytes, bytes]:
        """Return a file before and after a step. Of a log of JSONL, only the rows that differ."""
        try:
            old, new = (side.read(path) if side.is_file(path) else b"" for side in (step.before, step.after))
        except UnreadableError:
            return b"", b""
        self._read += len(old) + len(new)
        if format_of(path) != "jsonl":
            return old, new
        if old.endswith(b"\n") and new.startswith(old):
            return b"", new[len(old) :]
        olds, news = old.splitlines(), new.splitlines()
        common = set(olds).intersection(news)
        old, new = (b"\n".join(row for row in rows if row not in common) for rows in (olds, news))
        return old, new

    def _version_holding(self, path: str, content: bytes) -> Version:
        """Return a version of one file, which leaves nothing of what it says in the cache."""
        self._parsed += len(content)
        return Version(
            self._version.workspace, NO_FILES.with_files({path: content}), self._version.config, Reader(None)
        )

    def _forgettings(self, step: _Step) -> Iterator[Changed]:
        added = self._holding(FORGOTTEN_PATH, self._contents(step, FORGOTTEN_PATH)[1])
        for record in Forgotten(added).records:
            # One that has left the record since is no longer forgotten.
            if record.hash in self._forgotten:
                yield step.did("forgotten", record.path)._replace(reason=record.reason)

    def _between(self, step: _Step, logs: Sequence[tuple[Log, Log]]) -> Iterator[Changed]:
        changes = diff(*([fact for pair in logs for fact, _ in pair[side].facts] for side in (0, 1)))
        removed = [
            old for old in changes.removed if old.id not in self._by_id and old.id not in self._forgotten
        ]
        added = [new for new in changes.added if not new.supersedes]
        pointed_at = {pointer for new in changes.added for pointer in new.supersedes}
        rewordings, removed = _rewordings(logs, removed, changes.added)

        for new in changes.added:
            if new in rewordings:
                yield step.did("reworded", new.path, self._today(new))
            elif new.supersedes:
                yield self._by_a_pointer(step, new)
        for new in added:
            if new not in rewordings:
                yield step.did("added", new.path, self._today(new), _signer(new))
        for old, new in changes.changed:
            if new.status not in RETIRED or pointed_at.isdisjoint(ids_of(new, self._aliases)):
                yield self._of_its_marks(step, old, new)
        for path in dict.fromkeys(old.path for old in removed):
            yield step.did("removed", path)._replace(amount=sum(old.path == path for old in removed))

    def _by_a_pointer(self, step: _Step, new: Fact) -> Changed:
        old = self._today(new._replace(id=new.supersedes[0], status="superseded"))
        reason = old.reason if old else ""
        if new.status in RETIRED and format_of(new.path) == "jsonl":
            return step.did("retracted", new.path, old, new.agent)._replace(reason=reason)
        return step.did("superseded", new.path, self._today(new), _signer(new))._replace(
            replaced=old, reason=reason
        )

    def _of_its_marks(self, step: _Step, old: Fact, new: Fact) -> Changed:
        fact = self._today(new)
        if new.status in RETIRED:
            retracted = step.did("retracted", new.path, fact, retirement_of(new, (), self._aliases).agent)
            return retracted._replace(reason=fact.reason if fact else "")
        if old.status != new.status:
            return step.did("added" if old.status == "candidate" else "restored", new.path, fact)
        deed: Deed = "dated" if old.pinned == new.pinned else "pinned" if new.pinned else "unpinned"
        return step.did(deed, new.path, fact)

    def _today(self, fact: Fact) -> Fact | None:
        """Return a fact as it is now. Of twins, it is the one that is most like it."""
        return max(
            self._by_id.get(fact.id, ()),
            key=lambda twin: (twin.path == fact.path, twin.setting == fact.setting, not twin.supersedes),
            default=None,
        )


def _rewordings(
    logs: Sequence[tuple[Log, Log]], removed: list[Fact], added: list[Fact]
) -> tuple[set[Fact], list[Fact]]:
    """Return the added facts that stand for removed ones, and the removed ones that are left."""
    gone, come, reworded = dict.fromkeys(removed), dict.fromkeys(added), set[Fact]()
    edited = {fact.path for fact in removed} & {fact.path for fact in added}
    for old, new in logs:
        for fact, olds in replacements(old, new).items() if old.path in edited else ():
            if fact in come and any(one in gone for one in olds):
                reworded.add(fact)
                for one in olds:
                    gone.pop(one, None)
    pairs, left, _ = paired(
        list(gone),
        [fact for fact in come if fact not in reworded],
        lambda fact: (fact.path, fact.line, fact.setting, fact.agent, fact.date),
    )
    return reworded | {new for _, new in pairs}, left


def _signer(fact: Fact) -> str | None:
    """Return the agent that a fact names itself. One that it has from its note need not have written it."""
    return fact.agent if fact.is_signed or format_of(fact.path) == "jsonl" else None
