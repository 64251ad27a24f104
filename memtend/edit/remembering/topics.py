"""Chooses the file that a new fact goes to, and starts a new topic: its note, bundle, row and index line."""

import posixpath
import re
from collections.abc import Iterator
from datetime import date

from memtend.config.globs import PLACEHOLDER, Globs
from memtend.config.settings import MapSettings
from memtend.edit.destination import destination
from memtend.edit.draft import Draft
from memtend.edit.new_passage import required_front_matter
from memtend.edit.remembering.new_fact import NewFact
from memtend.edit.topic_files import BUNDLE_WORDS, as_text, bundle_text, slug
from memtend.git.snapshot import join
from memtend.kit import rendered
from memtend.migrations import without_combining_marks
from memtend.model.errors import RefusedError, UsageError
from memtend.model.finding import Splice
from memtend.model.regex import regex
from memtend.model.wording import listed, quoted
from memtend.parse.blocks import cells
from memtend.parse.core_block import core_block_lines
from memtend.parse.file_kinds import INDEX_NAMES, format_of, is_archived, is_log, is_plain_note
from memtend.parse.paths import is_note
from memtend.parse.sizes import measure
from memtend.parse.text import nfc
from memtend.parse.topic_map import Topic, bundle_names_in, names_in
from memtend.repo.budgets import has_room
from memtend.repo.facts import memory_files
from memtend.repo.indexes import Indexes
from memtend.repo.log import log_of
from memtend.repo.references.repoint import relative
from memtend.repo.roles import MEMORY
from memtend.repo.served import is_open_to
from memtend.repo.topic_map import Mapped
from memtend.repo.version import Version

_GENERAL = "general"

_BETWEEN_NAMES = regex(r"[,，、/・·:：()（）]| and | & ")
_OF_ONE_PROJECT = regex(r"(?:^|/)projects/[^/]+/memory/")
_FIXED_FOLDERS = regex(r"(?:[^*?\[{/]+/)*")


def choose_file(draft: Draft, new: NewFact, file: str | None, today: date) -> str:
    """Return the file for a fact. A note or a topic that is not there yet is added to the draft."""
    version, config, old = draft.version, draft.version.config, new.supersedes
    old_file = old and config.live_path(old.path)
    if file is not None:
        path = file
    elif new.kind:
        path = destination(version, config.collection_named("episodes"), {"agent": new.agent}, None)
    elif old_file and not new.topic and _takes_a_successor(version, old_file, new.agent):
        path = old_file
    else:
        topic = new.topic or config.placeholders_in(old_file or "").get("project")
        path = file_of_topic(draft, topic, new.agent, today)
        if topic is None and _would_overflow(version, path, new.signed(new.text, today), new.text):
            path = file_of_topic(draft, _GENERAL, new.agent, today)
    require_a_place_for_memories(version, path, new.agent)
    if is_plain_note(path):
        start_note(draft, path, new.topic or _stem(path), new.agent, today)
    return path


def _would_overflow(version: Version, path: str, line: str, words: str) -> bool:
    """Tell whether a new line would take an agent's `MEMORY.md` past what the agent loads, or can add to."""
    is_new = (
        path == _long_term_memory(version)
        and version.has_file(path)
        and words not in version.text(path).content
    )
    return is_new and not has_room(version, path, measure(f"§\n{line}\n"))


def require_a_place_for_memories(version: Version, path: str, agent: str) -> None:
    config = version.config
    is_a_file = ".git" not in path.lower().split("/") and path not in version.snapshot.folders
    if not is_a_file or format_of(path) not in ("markdown", "jsonl"):
        raise UsageError(f"{quoted(path)} is not a Markdown or JSONL file of this memory.")
    if version.role(path) not in MEMORY or not config.includes(path):
        reason = version.roles.of(path)[1] if config.includes(path) else "the config leaves it out"
        raise UsageError(f"{quoted(path)} is no place for a memory: {reason}. Name another with `--file`.")
    if (owner := config.placeholders_in(path).get("agent", agent)).casefold() != agent.casefold():
        raise RefusedError(
            f"{quoted(path)} is in the scope of {quoted(owner)}. Leave out `--file`, and name the "
            "project as the topic."
        )


def _takes_a_successor(version: Version, path: str, agent: str) -> bool:
    """Tell whether a new fact may go to the old one's file: no past day's note, and no other agent's."""
    log = log_of(version, path)
    is_past = log.format == "markdown" and log.shape != "item" and is_log(path, among_topics=True)
    has_fields = log.format == "markdown" and log.shape in ("row", "section")
    return is_open_to(version, path, agent) and not (is_past or has_fields or is_archived(path))


def add_to_index(draft: Draft, note: str, topic: str | None) -> None:
    """Give a note a line in its index, if it needs one."""
    indexes = draft.version.shared(Indexes)
    nearest = indexes.lacking(note)
    if nearest is None or draft.version.config.is_read_only(nearest):
        return
    index = indexes.place_for_a_link(nearest)
    # Which note on another subject should link to it is for the agent to judge.
    if index != nearest and not any(is_note(link.path) for link in draft.version.references(index)):
        return
    log = draft.open(index).log
    line = link_to(note, topic or _stem(note), index)
    last = log.outline.text_end(len(log.text.lines))
    starts_a_list = last and log.outline.last_item_before(last) != last
    draft.edit(index, [Splice(last + 1, 0, ("", line) if starts_a_list else (line,))])


def link_to(note: str, title: str, source: str) -> str:
    """Return the list item by which one note leads to another."""
    target = relative(note, posixpath.dirname(source))
    return f"- [{as_text(title)}]({target.replace(' ', '%20').replace('(', '%28').replace(')', '%29')})"


def file_of_topic(draft: Draft, topic: str | None, agent: str, today: date) -> str:
    """Return the file that a topic's facts go to. A topic that the map lacks is added to it."""
    version, settings = draft.version, draft.version.config.map
    if settings and (index := version.snapshot.file_at(settings.path)):
        return _file_in_the_map(draft, settings, index, topic or _GENERAL, agent, today)
    name = slug(topic or _GENERAL)
    if path := _note_of_project(draft, topic or _GENERAL, agent):
        return path
    if topic is None and (path := _long_term_memory(version)):
        return path
    notes = (note for note in memory_files(version) if is_plain_note(note) and not is_archived(note))
    found = [
        note
        for note in notes
        if _comparable(_stem(note)) == _comparable(name) and not version.config.is_read_only(note)
    ]
    found = found or _notes_with_earlier_slug(version, topic or _GENERAL)
    folder = _folder_of_notes(version)
    found = [note for note in found if posixpath.dirname(note) == folder] or found
    if len(found) > 1:
        raise UsageError(f"that topic has several notes: {listed(found, limit=5)}. Name one with `--file`.")
    return found[0] if found else join(folder, f"{name}.md")


def _notes_with_earlier_slug(version: Version, topic: str) -> list[str]:
    """Return the notes that an earlier release named for a topic."""
    # Such a name can stand for several topics, so the note's title has to be this one.
    name = without_combining_marks(slug(topic))
    notes = [note for note in memory_files(version) if name != slug(topic) and nfc(_stem(note)) == name]
    return [note for note in notes if f"# {as_text(topic)}" in version.text(note).lines]


def start_note(draft: Draft, path: str, title: str, agent: str, today: date) -> None:
    """Add a note if it is missing, with the front matter that its collection asks for."""
    matter = required_front_matter(draft.version.config, path, agent, today)
    draft.create(path, "\n".join([*matter, f"# {as_text(title)}"]))


def _file_in_the_map(
    draft: Draft, settings: MapSettings, index: str, topic: str, agent: str, today: date
) -> str:
    """Return the place that the map gives a topic. A topic that it lacks is added to it."""
    mapped, name = Mapped(draft.version, settings, index), slug(topic)
    rows = [row for row in mapped.topics if _comparable(row.name) == _comparable(topic)]
    rows = rows or [row for row in mapped.topics if _comparable(topic) in map(_comparable, _other_names(row))]
    if not rows:
        note = join(_folder_of(settings.notes), f"{name}.md")
        if not mapped.topics:
            raise UsageError(f"`{index}` has no table of topics. Name the note with `--file`.")
        start_note(draft, note, topic, agent, today)
        _add_row(draft, index, mapped.topics, topic, _add_bundle(draft, settings, mapped, topic, note), note)
        return note
    places = [
        named
        for row in rows
        for named in names_in(row.write)
        if re.search(r"/|\.\w+$", named) or f"[[{named}" in row.write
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
    """Yield what else a row's topic may be called: a part of its name, its bundle, or its note."""
    yield from _BETWEEN_NAMES.split(row.name)
    yield from bundle_names_in(row.read)
    for stem in map(_stem, names_in(row.write)):
        yield from (stem, stem.removeprefix("master_"))


def _add_bundle(draft: Draft, settings: MapSettings, mapped: Mapped, topic: str, note: str) -> str:
    """Add a topic's bundle, where bundles are files. Return what the topic's row says to read."""
    path = join(_folder_of(settings.bundles), f"{slug(topic)}.md")
    if not settings.bundles.matches(path) or any(bundle.line for _, bundle in mapped.bundles.values()):
        return f"`{note}`"
    folder, words = posixpath.dirname(note), BUNDLE_WORDS[draft.version.config.language]
    others = [words.other_notes.format(f"{folder}/")] if folder else []
    draft.create(path, bundle_text(topic, note, [], others, words))
    return words.bundle.format(slug(topic))


def _add_row(draft: Draft, index: str, topics: list[Topic], topic: str, read: str, note: str) -> None:
    """Add a topic to the map, after the last one whose note is in the same folder and in its columns."""
    folder = posixpath.dirname(note)
    like = next((other for other in reversed(topics) if f"{folder}/" in other.write), topics[-1])
    values = [cell.strip() for _, cell in cells(draft.open(index).log.text.lines[like.line - 1])]
    row = [as_text(topic), *[""] * (len(values) - 1)]
    if like.read:
        row[values.index(like.read, 1)] = read
    row[len(values) - 1 - values[::-1].index(like.write) if like.write else -1] = f"`{note}`"
    draft.edit(index, [Splice(like.line + 1, 0, (f"| {' | '.join(row)} |",))])


def _note_of_project(draft: Draft, topic: str, agent: str) -> str | None:
    """Return an agent's own note on a project, if the config has such. A new project gets its README."""
    patterns = [
        pattern for collection in draft.version.config.collections for pattern in collection.files.patterns
    ]
    values = {"project": slug(topic), "agent": agent.casefold()}

    def filled(pattern: str) -> str:
        path = PLACEHOLDER.sub(lambda name: values.get(name[1], _GENERAL), pattern.lstrip("/")).replace(
            "**/", ""
        )
        return re.sub(r"(?:\*+(?:\.md)?|(?<=/))$", "notes.md", path, count=1)

    paths = [
        filled(pattern) for pattern in patterns if "{project}" in pattern and not pattern.startswith("!")
    ]
    note = next((path for path in paths if is_note(path) and is_plain_note(path) and "*" not in path), None)
    for readme in (path for path in paths if note and path.endswith("/README.md")):
        draft.create(
            readme, rendered("topic/project.md", {"topic": as_text(topic)}, draft.version.config.language)
        )
    return note


def _long_term_memory(version: Version) -> str | None:
    """Return the `MEMORY.md` that holds facts, as Hermes's and OpenClaw's do. Claude's is only an index."""
    nodes = version.snapshot.nodes
    if "memories/MEMORY.md" in nodes:
        return "memories/MEMORY.md"
    if "SOUL.md" in nodes:
        return "MEMORY.md"
    path = next(filter(version.has_file, ("MEMORY.md", "memory/MEMORY.md")), None)
    if path is None:
        return None
    # What `remember` wrote there, and a core memory's source, may name a note. That makes it no index.
    log = log_of(version, path)
    written = {
        *core_block_lines(log.text),
        *(fact.line for fact, _ in log.facts if fact.agent and fact.words != fact.text),
    }
    is_an_index = any(
        is_note(reference.path) and reference.line not in written for reference in version.references(path)
    )
    return None if is_an_index else path


def _folder_of_notes(version: Version) -> str:
    config, snapshot = version.config, version.snapshot
    named = (collection.files for collection in config.collections if collection.name == "notes")
    if files := next(named, None):
        return _folder_of(files)
    if "SOUL.md" in snapshot.nodes:
        return "memory"
    indexes = (path for path in memory_files(version) if posixpath.basename(path) in INDEX_NAMES)
    if index := min((path for path in indexes if not _OF_ONE_PROJECT.search(path)), key=len, default=None):
        return posixpath.dirname(index)
    usual = (name for name in ("memory", "memory-bank", "notes", "memories") if name in snapshot.folders)
    return next(usual, "memory")


def _folder_of(globs: Globs) -> str:
    """Return the folder that the first pattern names before any wildcard."""
    pattern = next(iter(globs.patterns), "").lstrip("/")
    fixed = _FIXED_FOLDERS.match(pattern if re.search(r"[*./]", pattern) else f"{pattern}/")
    return fixed[0].rstrip("/") if fixed else ""


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path.rstrip("/")))[0]


def _comparable(name: str) -> str:
    return slug(name) if re.search(r"[^\W_]", name) else ""
