"""A memory that was kept elsewhere: which program's it is, which of its files count, and what they say."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from memtend.edit.importing import dialects, records
from memtend.edit.importing.foreign import Foreign, unreadable
from memtend.edit.importing.notes import ForeignNote
from memtend.edit.importing.usual_places import project_of
from memtend.model.errors import UsageError
from memtend.model.progress import Progress
from memtend.model.wording import listed, quoted
from memtend.parse.text import LINE_END, nfc

_MOST_BYTES = 32 * 2**20
_GENERAL = "general"
_SAYS_NO_SUBJECT = r"^memory/|^(?:MEMORY|GEMINI|CLAUDE|AGENTS)\.md$|\.md$"


class Kind(NamedTuple):
    topic: str
    """Where its facts go, unless they have a project."""
    read: Callable[[ForeignNote], Iterator[Foreign]] | None = None
    """None for JSON."""
    files: tuple[str, ...] = ("*.md",)
    """The files of its folder that hold memories. A star also matches a slash."""
    skipped: tuple[str, ...] = ()
    """Those among them that the program has derived or copied."""
    author: str | None = None
    """The agent that writes all of them."""


KINDS = {
    "claude": Kind("from Claude", dialects.without_the_index, author="claude"),
    "codex": Kind("from Codex", dialects.codex, ("MEMORY.md", "memory_summary.md"), author="codex"),
    "gemini": Kind("from Gemini", dialects.gemini, skipped=("skills/*",)),
    "openclaw": Kind(
        "from OpenClaw",
        dialects.openclaw,
        ("MEMORY.md", "USER.md", "users/*/USER.md", "memory/*.md"),
        ("memory/imports/*", "memory/dreaming/*", "*DREAMS.md"),
        author="openclaw",
    ),
    "hermes": Kind("from Hermes", dialects.hermes, ("MEMORY.md", "USER.md"), author="hermes"),
    "knowledge-graph": Kind("knowledge graph", files=("memory.json", "memory.jsonl")),
    "basic-memory": Kind("from basic-memory", dialects.basic_memory),
    "mem0": Kind("from mem0", files=("*.json", "*.jsonl")),
    "markdown": Kind("imported", dialects.markdown),
}

_SIGNS_IN_JSON = {
    "knowledge-graph": r'"(?:entityType|relationType)"\s*:',
    "mem0": r'"memory"\s*:\s*"|\A\s*(?:\[\s*\]|\{\s*"results"\s*:\s*\[\s*\]\s*\})\s*\Z',
}
_FIELD = r"\A---\n(?:(?!---\n).*\n)*?"
_SIGNS_IN_NOTES = {
    "hermes": r"(?m)^§$",
    "codex": r"(?m)^# Task Group: |\Av1\n\s*## User Profile",
    "gemini": rf"(?m)^## {dialects.GEMINIS_HEADING}",
    "basic-memory": rf"{_FIELD}permalink:",
    "claude": rf"(?={_FIELD}description:){_FIELD} *type: *(?:user|feedback|project|reference)\n",
}


class Source(NamedTuple):
    kind: str
    path: Path
    files: dict[str, Path]
    """By their paths within it."""
    skipped: list[str]
    """The names of its other notes."""

    @property
    def project(self) -> str:
        return project_of(self.kind, self.path)

    def read(self, progress: Progress) -> Iterator[Foreign]:
        """Yield all that its files say, each fact with its topic."""
        project = self.project
        for name in progress(list(self.files), "files"):
            try:
                facts = list(self._facts_in(name))
            except UnicodeDecodeError:
                facts = [unreadable(name, "it is not UTF-8. Save it as UTF-8, and import again")]
            except OSError as error:
                facts = [unreadable(name, f"it cannot be read: {error.strerror}")]
            topic = project or KINDS[self.kind].topic
            yield from (fact._replace(project=project, topic=fact.topic or topic) for fact in facts)

    def _facts_in(self, name: str) -> Iterable[Foreign]:
        file, kind = self.files[name], KINDS[self.kind]
        if not file.resolve().is_relative_to(self.path):
            return [unreadable(name, "it is a link that leads out of the folder")]
        if kind.read is None:
            return (records.mem0 if self.kind == "mem0" else records.knowledge_graph)(name, _text_of(file))
        note = ForeignNote(name, _text_of(file), kind.author, self.files)
        title = note.title or re.sub(_SAYS_NO_SUBJECT, "", name)
        facts = [fact._replace(section=(title, *fact.headings)) for fact in kind.read(note)]
        if self.kind == "markdown" and self.path.is_file():
            return _by_its_headings(facts, note)
        return (_under(title, fact) for fact in facts) if title else facts


def open_source(path: Path, kind: str | None) -> Source:
    """Find the files of the memory at a path. Unless its kind is given, its names and its text tell that."""
    if kind is not None and kind not in KINDS:
        raise UsageError(f"{quoted(kind)} cannot be imported. There are {listed(list(KINDS))}.")
    if not (path.is_file() or path.is_dir()):
        raise UsageError(f"there is no file or folder {quoted(str(path))}.")
    if path.is_file() and not path.stat().st_size:
        raise UsageError(f"{quoted(str(path))} is empty.")
    path = _memory_within(path.resolve(), kind)
    files = _files_in(path) if path.is_dir() else {nfc(path.name): path}
    kind = kind or _kind_by_names(path) or _kind_by_text(files, path)
    if path.is_file() and KINDS[kind].read and path.suffix.lower() in (".json", ".jsonl"):
        raise UsageError(f"{quoted(path.name)} is JSON, and the memory of `{kind}` is Markdown.")
    wanted = {
        name: file
        for name, file in files.items()
        if path.is_file() or (_matches(name, KINDS[kind].files) and not _matches(name, KINDS[kind].skipped))
    }
    _refuse_too_much(path, wanted.values())
    return Source(
        kind, path, wanted, [name for name in files if name not in wanted and _matches(name, ("*.md",))]
    )


def _refuse_too_much(path: Path, files: Iterable[Path]) -> None:
    if sum(file.stat().st_size for file in files) > _MOST_BYTES:
        raise UsageError(f"{quoted(str(path))} has over {_MOST_BYTES // 2**20} MiB. Import it in parts.")


def _under(title: str, fact: Foreign) -> Foreign:
    return fact if fact.headings[:1] == (title,) else fact._replace(headings=(title, *fact.headings))


def _by_its_headings(facts: list[Foreign], note: ForeignNote) -> Iterator[Foreign]:
    """Make a topic of each of a note's main sections."""
    levels = [heading.level for heading in note.note.blocks.headings]
    has_a_title = levels[:1] == [1] and min(levels[1:], default=1) > 1
    for fact in facts:
        headings = fact.headings[1:] if has_a_title else fact.headings
        is_named = headings and re.search(r"[^\W_]", headings[0])
        yield fact._replace(headings=headings, topic=headings[0] if is_named else _GENERAL)


def _memory_within(path: Path, kind: str | None) -> Path:
    """Go from a program's home, or from Claude's folder for a project, to the memory in it."""
    is_a_home = kind in ("codex", "hermes") or path.name in (".codex", ".hermes") or _has(path, "SOUL.md")
    if is_a_home and kind != "openclaw" and (path / "memories").is_dir() and not _has(path, "MEMORY.md"):
        return path / "memories"
    return path / "memory" if path.parent.name == "projects" and (path / "memory").is_dir() else path


def _files_in(folder: Path) -> dict[str, Path]:
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = (name for name in folders if not name.startswith(".") and name != "node_modules")
        for file in (Path(parent, name) for name in names if not name.startswith(".")):
            if file.suffix.lower() in (".md", ".json", ".jsonl") and file.is_file():
                found[nfc(file.relative_to(folder).as_posix())] = file
    return dict(sorted(found.items()))


def _kind_by_names(path: Path) -> str | None:
    folder = path if path.is_dir() else path.parent
    if path.is_file() and path.suffix != ".md":
        return None
    if folder.name == "memories" and (folder.parent.name == ".hermes" or _has(folder.parent, "SOUL.md")):
        return "hermes"
    if folder.name == "memories" and folder.parent.name == ".codex":
        return "codex"
    if (folder.name, path.name) == (".gemini", "GEMINI.md"):
        return "gemini"
    if folder.name == "memory" and (home := folder.parent.parent.parent.name) in (".claude", ".gemini"):
        return home[1:]
    has_days = _has(path, "MEMORY.md", "USER.md") and any(path.glob("memory/????-??-??*.md"))
    return "openclaw" if has_days or _has(path, "SOUL.md", "HEARTBEAT.md") else None


def _kind_by_text(files: dict[str, Path], path: Path) -> str:
    notes = [file for name, file in files.items() if not name.lower().endswith((".json", ".jsonl"))]
    signs, seen = _SIGNS_IN_NOTES if notes else _SIGNS_IN_JSON, set[str]()
    _refuse_too_much(path, notes or files.values())
    for file in notes or files.values():
        with suppress(UnicodeDecodeError, OSError):
            text = _text_of(file)
            # Only in their own files are these the sign of a whole memory.
            own = (
                kind
                for kind in signs
                if file == path or _matches(file.relative_to(path).as_posix(), KINDS[kind].files)
            )
            seen.update(kind for kind in own if re.search(signs[kind], text))
    if len(seen) == 1 or (notes and not seen):
        return next(iter(seen), "markdown")
    known = sorted(seen) or list(KINDS)
    raise UsageError(
        f"it is not clear whose memory {quoted(str(path))} is. Give `--from` with {listed(known, 'or')}."
    )


def _text_of(file: Path) -> str:
    # PowerShell's `>` writes an export as UTF-16.
    content = file.read_bytes()
    lines = LINE_END.split(content.decode(json.detect_encoding(content)))
    return nfc("\n".join(line.rstrip() for line in lines))


def _has(folder: Path, *names: str) -> bool:
    return any((folder / name).is_file() for name in names)


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)
