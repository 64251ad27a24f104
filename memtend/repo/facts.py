"""A version's facts: settled within each note or log, without the forgotten ones, and signed by git."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from memtend.config.settings import RECORD_PATHS
from memtend.facts.status import with_status
from memtend.git.commits import walk
from memtend.model.fact import RETIRED, Fact, on_day, without_future_date
from memtend.model.regex import regex
from memtend.parse.entries import Entry
from memtend.parse.file_kinds import format_of
from memtend.parse.signatures import import_key, product_named
from memtend.parse.status import is_retracted
from memtend.parse.text import nfc
from memtend.reading.scan import readable
from memtend.repo.log import Log, LogEntry, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.of_the_kit import without_the_kits
from memtend.repo.references.resolve import families
from memtend.repo.roles import MEMORY
from memtend.repo.tracing import origins
from memtend.repo.version import Version

_MANY_ROWS = 200
# JSON may escape these, and a row does not have the dot that joins its values or the mask of a credential.
_PLAIN_WORD = regex(r"""[^"'\\/<>&·\[\]]+""")

Found = list[tuple[Fact, Entry]]
"""Facts, each with the statement that it was read from."""


def memory_files(version: Version) -> list[str]:
    return [path for path in version.files if version.role(path) in MEMORY]


def holds_facts(version: Version, path: str) -> bool:
    """Tell whether a path is that of a note, a log or one of memtend's own records."""
    is_memory = version.config.includes(path) and version.role(path) in MEMORY
    return path in RECORD_PATHS or (is_memory and format_of(path) in ("markdown", "jsonl"))


def family_of(version: Version, path: str) -> list[str]:
    """Return the archives of a note or a log, the oldest first, and then its live file."""
    live = version.config.live_path(path)
    return sorted(version.shared(families).get(live, ()), key=lambda file: (file == live, file))


def facts_of(version: Version, paths: Sequence[str], today: date) -> Found:
    """Return some files' facts in the files' order. The kit's own text is left out."""
    found = without_the_kits(version, facts_as_written(version, paths, today))
    facts = [without_future_date(fact, today) for fact, _ in found]
    return list(zip(signed_by_git(version, facts), (entry for _, entry in found), strict=True))


def facts_as_written(version: Version, paths: Sequence[str], today: date) -> Found:
    """Like `facts_of`, but with the kit's text, and git is not asked for what a fact does not say."""
    return [
        (on_day(fact, today), entry)
        for path in version.workspace.progress(paths, "files")
        for fact, entry in _settled(version, path)
    ]


def facts_in_families(version: Version, paths: Iterable[str], today: date) -> list[Fact]:
    """Return the facts of some files together with those of their archives and live files."""
    every = dict.fromkeys(member for path in paths for member in family_of(version, path))
    return [on_day(fact, today) for path in every for fact, _ in _settled(version, path)]


def with_rows_about(version: Version, paths: Iterable[str], texts: Sequence[str]) -> Version:
    """Return a version in which some long logs have only the rows that can bear on facts with these words.

    The other rows are blank, so each fact that is left has its own line and its own status.
    """
    logs = {file for path in paths if format_of(path) == "jsonl" for file in family_of(version, path)}
    long_logs = [
        log
        for log in logs
        if version.scan(log).size.lines > _MANY_ROWS and not version.scan(log).misencoded_line
    ]
    shortened = {log: _rows_with(version.snapshot.read(log), ("supersedes", *texts)) for log in long_logs}
    return version.with_files(shortened) if shortened else version


@lru_cache(maxsize=2)
def _rows_with(content: bytes, texts: tuple[str, ...]) -> bytes:
    """Blank each row that lacks some word of every text, however it escapes them."""
    rows = readable(content).split("\n")
    composed, kept = list(map(nfc, rows)), [""] * len(rows)
    for text in texts:
        # Python spells JSON's constants otherwise.
        plain = [
            word for word in text.split() if _PLAIN_WORD.fullmatch(word) and word not in ("True", "False")
        ]
        numbers: Iterable[int] = range(len(rows))
        for word in sorted(plain, key=len, reverse=True):
            escaped = json.dumps(word)[1:-1]
            numbers = [
                number
                for number in numbers
                if word in composed[number] or (escaped != word and escaped.lower() in rows[number].lower())
            ]
        for number in numbers:
            kept[number] = rows[number]
    return "\n".join(kept).encode()


def is_withdrawn(entry: LogEntry) -> bool:
    return is_withdrawn_from(entry.log, entry.entry)


def is_withdrawn_from(log: Log, entry: Entry) -> bool:
    """Tell whether an entry is retracted, by its own words or by a later row of its log."""
    return is_retracted(entry, log.version.config.aliases) or entry.line in replaced_rows(log)


def replaced_rows(log: Log) -> set[int]:
    """Return the lines of a log's retired rows, if any row of it or its archives supersedes another."""
    return log.version.shared(_retired_lines, log.path) if log.format == "jsonl" else set()


def signed_by_git(version: Version, facts: list[Fact]) -> list[Fact]:
    """Fill in the day of the commit that added a fact, and its agent if the commit names exactly one.

    An imported fact is older than that commit, and stays as it is.
    """
    git, tips = version.workspace.git, version.snapshot.tips
    if git is None or not tips or all(fact.agent and fact.date for fact in facts):
        return facts

    def agent_of(names: Sequence[str]) -> str | None:
        agents = set(map(product_named, names)) - {None}
        return agents.pop() if len(agents) == 1 else None

    commits = {commit.id: commit for commit in walk(git, tips[:1])}
    agents = {name: agent_of([commit.author, *commit.coauthors]) for name, commit in commits.items()}
    names_agents = any(agents.values())
    unsigned = (
        index for index, fact in enumerate(facts) if not fact.date or (names_agents and not fact.agent)
    )
    wanted = [index for index in unsigned if not import_key(facts[index].text)]
    traced = [facts[index] for index in wanted]
    for index, commit in zip(wanted, map(commits.get, origins(version, traced)), strict=True):
        # The oldest commit of a shallow clone seems to add everything.
        if commit and (commit.parents or not version.workspace.shallow):
            fact, day = facts[index], version.config.day_at(commit.authored)
            facts[index] = fact._replace(agent=fact.agent or agents[commit.id], date=fact.date or day)
    return facts


def _settled(version: Version, path: str) -> Found:
    """Return a file's facts as they stand before any of them has expired."""
    if not _has_pointers(version, path):
        return version.shared(Forgotten).kept_in(log_of(version, path))
    return version.shared(_read_family, version.config.live_path(path)).get(path, [])


def _has_pointers(version: Version, path: str) -> bool:
    return any("supersedes" in log_of(version, file).text.content for file in family_of(version, path))


def _read_family(version: Version, live: str) -> dict[str, Found]:
    """Settle the facts of a live file and its archives together, and return them by file."""
    forgotten, paths = version.shared(Forgotten), family_of(version, live)
    marked = [kept for path in paths for kept in forgotten.kept_in(log_of(version, path))]
    facts = with_status(
        [fact for fact, _ in marked], date.min, version.config.aliases, forgotten.ids_in(live)
    )
    by_path: dict[str, Found] = {path: [] for path in paths}
    for fact, (_, entry) in zip(facts, marked, strict=True):
        by_path[fact.path].append((fact, entry))
    return by_path


def _retired_lines(version: Version, path: str) -> set[int]:
    found = _settled(version, path) if _has_pointers(version, path) else []
    return {fact.line for fact, _ in found if fact.status in RETIRED}
