"""Finds the file that a topic's facts go to, and makes a new topic whole."""

import posixpath
import re
from collections.abc import Iterator
from datetime import date

from memtend.config.globs import PLACEHOLDER, Globs
from memtend.config.settings import MapSettings
from memtend.edit.draft import Draft
from memtend.edit.new_passage import new_note
from memtend.edit.topic_files import BUNDLE_WORDS, as_text, bundle_text, slug
from memtend.git.snapshot import join
from memtend.kit import rendered
from memtend.migrations import without_combining_marks
from memtend.model.errors import UsageError
from memtend.model.finding import Splice
from memtend.model.regex import regex
from memtend.model.wording import listed, quoted
from memtend.parse.blocks import cells
from memtend.parse.core_block import core_block_lines
from memtend.parse.file_kinds import INDEX_NAMES, is_archived, is_plain_note
from memtend.parse.paths import is_note
from memtend.parse.text import nfc
from memtend.parse.topic_map import Topic, bundle_names_in, names_in
from memtend.repo.facts import memory_files
from memtend.repo.log import log_of
from memtend.repo.topic_map import Mapped
from memtend.repo.version import Version

GENERAL = "general"

_BETWEEN_NAMES = regex(r"[,，、/・·:：()（）]| and | & ")
_OF_ONE_PROJECT = regex(r"(?:^|/)projects/[^/]+/memory/")
_FIXED_FOLDERS = regex(r"(?:[^*?\[{/]+/)*")


def file_for(draft: Draft, topic: str | None, agent: str, today: date) -> str:
    version, settings = draft.version, draft.version.config.map
    if settings and (index := version.snapshot.file_at(settings.path)):
        return _by_the_map(draft, settings, index, topic or GENERAL, agent, today)
    name = slug(topic or GENERAL)
    if path := _in_a_project(draft, topic or GENERAL, agent):
        return path
    if topic is None and (path := _long_term_memory(version)):
        return path
    notes = (each for each in memory_files(version) if is_plain_note(each) and not is_archived(each))
    found = [
        each for each in notes if _key(_stem(each)) == _key(name) and not version.config.is_read_only(each)
    ]
    found = found or _under_an_earlier_slug(version, topic or GENERAL)
    folder = _folder_of_notes(version)
    found = [each for each in found if posixpath.dirname(each) == folder] or found
    if len(found) > 1:
        raise UsageError(f"that topic has several notes: {listed(found, limit=5)}. Name one with `--file`.")
    return found[0] if found else join(folder, f"{name}.md")


def _under_an_earlier_slug(version: Version, topic: str) -> list[str]:
    """Such a name can stand for several topics, so the note's title has to be this one."""
    name = without_combining_marks(slug(topic))
    notes = [each for each in memory_files(version) if name != slug(topic) and nfc(_stem(each)) == name]
    return [each for each in notes if f"# {as_text(topic)}" in version.text(each).lines]


def start_note(draft: Draft, path: str, title: str, agent: str, today: date) -> None:
    """It gets the front matter that its collection asks for."""
    config = draft.version.config
    matter = {**config.placeholders_in(path), "agent": agent, "date": today}
    is_asked = any(each.require and each.entry == "file" for each in config.collections_of(path))
    draft.create(path, "\n".join([*(new_note(matter) if is_asked else ()), f"# {as_text(title)}"]))


def _by_the_map(draft: Draft, settings: MapSettings, index: str, topic: str, agent: str, today: date) -> str:
    mapped, name = Mapped(draft.version, settings, index), slug(topic)
    rows = [row for row in mapped.topics if _key(row.name) == _key(topic)]
    rows = rows or [row for row in mapped.topics if _key(topic) in map(_key, _other_names(row))]
    if not rows:
        note = join(_folder_of(settings.notes), f"{name}.md")
        if not mapped.topics:
            raise UsageError(f"`{index}` has no table of topics. Name the note with `--file`.")
        start_note(draft, note, topic, agent, today)
        _add_row(draft, index, mapped.topics, topic, _add_bundle(draft, settings, mapped, topic, note), note)
        return note
    places = [
        each
        for row in rows
        for each in names_in(row.write)
        if re.search(r"/|\.\w+$", each) or f"[[{each}" in row.write
    ]
    if len(set(places)) != 1:
        raise UsageError(
            f"`{index}` names no single place to write for {quoted(topic)}. Name one with `--file`."
        )
    place = (
        places[0]
        .replace("YYYY-MM-DD", str(today))
        .replace("YYYY-MM", str(today)[:7])
        .replace("YYYY", str(today.year))
    )
    path = mapped.located(index, place) or join(posixpath.dirname(index), place)
    return join(path, f"{name}.md") if place.endswith("/") or path in draft.version.snapshot.folders else path


def _other_names(row: Topic) -> Iterator[str]:
    yield from _BETWEEN_NAMES.split(row.name)
    yield from bundle_names_in(row.read)
    for stem in map(_stem, names_in(row.write)):
        yield from (stem, stem.removeprefix("master_"))


def _add_bundle(draft: Draft, settings: MapSettings, mapped: Mapped, topic: str, note: str) -> str:
    """Return what the topic's row says to read. Where bundles are no files of their own, that is the note."""
    path = join(_folder_of(settings.bundles), f"{slug(topic)}.md")
    if not settings.bundles.matches(path) or any(each.line for _, each in mapped.bundles.values()):
        return f"`{note}`"
    folder, words = posixpath.dirname(note), BUNDLE_WORDS[draft.version.config.language]
    others = [words.other_notes.format(f"{folder}/")] * bool(folder)
    draft.create(path, bundle_text(topic, note, [], others, words))
    return words.bundle.format(slug(topic))


def _add_row(draft: Draft, index: str, topics: list[Topic], topic: str, read: str, note: str) -> None:
    """It goes after the last topic that has a note in the same folder, and has that one's columns."""
    folder = posixpath.dirname(note)
    like = next((each for each in reversed(topics) if f"{folder}/" in each.write), topics[-1])
    values = [cell.strip() for _, cell in cells(draft.open(index).log.text.lines[like.line - 1])]
    row = [as_text(topic), *[""] * (len(values) - 1)]
    if like.read:
        row[values.index(like.read, 1)] = read
    row[len(values) - 1 - values[::-1].index(like.write) if like.write else -1] = f"`{note}`"
    draft.edit(index, [Splice(like.line + 1, 0, (f"| {' | '.join(row)} |",))])


def _in_a_project(draft: Draft, topic: str, agent: str) -> str | None:
    """In a team, a topic is a project, and each agent has notes of its own on it."""
    patterns = [each for collection in draft.version.config.collections for each in collection.files.patterns]
    values = {"project": slug(topic), "agent": agent.casefold()}

    def filled(pattern: str) -> str:
        path = PLACEHOLDER.sub(lambda name: values.get(name[1], GENERAL), pattern.lstrip("/")).replace(
            "**/", ""
        )
        return re.sub(r"(?:\*+(?:\.md)?|(?<=/))$", "notes.md", path, count=1)

    paths = [filled(each) for each in patterns if "{project}" in each and not each.startswith("!")]
    note = next((each for each in paths if is_note(each) and is_plain_note(each) and "*" not in each), None)
    for readme in (each for each in paths if note and each.endswith("/README.md")):
        draft.create(
            readme, rendered("topic/project.md", {"topic": as_text(topic)}, draft.version.config.language)
        )
    return note


def _long_term_memory(version: Version) -> str | None:
    """Hermes and OpenClaw keep their facts in a `MEMORY.md`, where Claude keeps only an index."""
    nodes = version.snapshot.nodes
    if "memories/MEMORY.md" in nodes:
        return "memories/MEMORY.md"
    path = next((each for each in ("MEMORY.md", "memory/MEMORY.md") if version.has_file(each)), None)
    if "SOUL.md" in nodes or path is None:
        return "MEMORY.md" if "SOUL.md" in nodes else None
    # What `remember` wrote there, and a core memory's source, may name a note. That makes it no index.
    log = log_of(version, path)
    written = {
        *core_block_lines(log.text),
        *(fact.line for fact, _ in log.facts if fact.agent and fact.words != fact.text),
    }
    is_an_index = any(is_note(each.path) and each.line not in written for each in version.references(path))
    return None if is_an_index else path


def _folder_of_notes(version: Version) -> str:
    config, snapshot = version.config, version.snapshot
    named = (each.files for each in config.collections if each.name == "notes")
    indexes = sorted(
        (each for each in memory_files(version) if posixpath.basename(each) in INDEX_NAMES), key=len
    )
    indexes = [each for each in indexes if not _OF_ONE_PROJECT.search(each)]
    if files := next(named, None):
        return _folder_of(files)
    if "SOUL.md" in snapshot.nodes:
        return "memory"
    usual = (each for each in ("memory", "memory-bank", "notes", "memories") if each in snapshot.folders)
    return posixpath.dirname(indexes[0]) if indexes else next(usual, "memory")


def _folder_of(globs: Globs) -> str:
    pattern = next(iter(globs.patterns), "").lstrip("/")
    fixed = _FIXED_FOLDERS.match(pattern if re.search(r"[*./]", pattern) else f"{pattern}/")
    return fixed[0].rstrip("/") if fixed else ""


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path.rstrip("/")))[0]


def _key(name: str) -> str:
    return slug(name) if re.search(r"[^\W_]", name) else ""
