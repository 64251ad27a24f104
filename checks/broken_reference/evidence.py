"""How sure it is that a reference which leads nowhere is a fault. docs/references.md has the table."""

import posixpath
import re
from functools import cache, lru_cache

from memtend.checks.broken_reference.causes import Cause
from memtend.checks.broken_reference.remarks import (
    is_in_passing,
    opens_its_item,
    said_to_be,
    sends_there,
    tells_of_the_past,
)
from memtend.git.snapshot import ancestors, join
from memtend.model.finding import Severity
from memtend.model.regex import regex
from memtend.parse.file_kinds import INDEX_NAMES, is_entry_file, is_log, is_plan
from memtend.parse.paths import has_extension, is_note
from memtend.parse.references import Reference
from memtend.parse.untracked import lines_that_say_untracked
from memtend.repo.references.resolve import LINKS, candidates, tail
from memtend.repo.version import Version

_TOPIC_FOLDERS = ("domains", "contexts")
_MEMORY_FOLDERS = ("memory", "memories", "memory-bank", "shared-memory", *_TOPIC_FOLDERS)
_FORGE_PAGE = regex(
    r"(?:\.\./)+(?:[^/]+/){0,2}(?:issues|pulls?|wiki|actions|releases|discussions|commits?|compare|blob|tree"
    r"|labels|milestones?|projects|security|settings|tags)(?:/|$)"
)
_ON_A_MACHINE = regex(
    r"(?i)/(?:[a-z]:?|home|users|root|tmp|var|opt|usr|etc|mnt|media|volumes|private|srv|app|data|workspaces?)/"
)
_MEDIA = regex(r"(?i)\.(?:png|jpe?g|gif|webp|heic|mp[34]|mov|wav|m4a|pdf|epub|zip|pptx|xlsx|docx)$")
_CODE = regex(r"\.(?:py|[jt]sx?|sql|go|rs|java|kt|swift|rb|php|c|cpp|cs|sh|vue)(?::|$)")
_AGENTS_FILE = regex(r"(?i)(?:claude|agents|gemini|skill)\.md")
"""In a note, such a name more often means that kind of file than this repo's."""
_FURNITURE = regex(r"(?:\./)?(?:\.github/)?(?:LICEN[CS]E|COPYING|CONTRIBUTING|CODE_OF_CONDUCT)(?:[.-]\w+)?")
_STANDS_FOR_AN_ADDRESS = regex(
    r"(?i)(?:\w+[-_ ])?(?:ur[li]|link|href|path|target|링크|주소|경로|リンク|パス|链接|連結|网址|路径)\d?"
    r"|[0-9a-f-]{32,}"
)


class Evidence:
    def __init__(self, version: Version) -> None:
        self._version = version
        self._snapshot = version.snapshot
        self._files_in = cache(self._list_files)
        self._is_kept_current = cache(self._speaks_of_the_present)
        self._is_a_copy = cache(self._links_to_absent_furniture)
        self._came_back = cache(version.history.came_back)
        self._text = lru_cache(maxsize=1)(version.text)
        self._content_before = cache(version.history.content_before)

    def severity(self, source: str, reference: Reference, cause: Cause) -> Severity | None:
        """Return None where the reference is more likely fine."""
        if reference.syntax == "code":
            return self._of_mention(source, reference, cause)
        if reference.path.startswith(".serena/") and ".serena" not in self._snapshot.folders:
            return None
        if cause.kind == "outside":
            return self._of_outside(reference, cause)
        if not self._version.config.strict_references and self._is_kept_out(source, reference, cause):
            return "note"
        if reference.syntax == "wikilink":
            return "note" if cause.kind == "unknown" else "warning" if cause.kind == "namesake" else "error"
        if cause.kind in ("unknown", "misplaced"):
            return self._of_never_tracked(source, reference)
        return "error"

    def is_log(self, source: str) -> bool:
        return is_log(source, among_topics=self._is_among_topics(source))

    def _is_kept_out(self, source: str, reference: Reference, cause: Cause) -> bool:
        """Out of git on purpose: its line says so, or it is ignored media or was taken out."""
        is_meant = _MEDIA.search(cause.meant) or cause.meant in self._version.history.deleted
        return bool(cause.kind == "ignored" and is_meant) or reference.line in lines_that_say_untracked(
            self._version.text(source), [reference]
        )

    def _of_outside(self, reference: Reference, cause: Cause) -> Severity | None:
        if reference.syntax not in (*LINKS, "import") or _FORGE_PAGE.match(cause.meant):
            return None
        if self._version.config.strict_references:
            # A plain folder is not cloned, so what lies beside it may well be there.
            return "warning" if self._snapshot.source == "folder" else "error"
        # It is most likely into a sibling checkout, unless it only has one `../` too many.
        return (
            "warning" if reference.syntax == "import" or self._snapshot.locate(tail(cause.meant)) else "note"
        )

    def _of_never_tracked(self, source: str, reference: Reference) -> Severity | None:
        path = reference.path
        if self._is_a_copy(source) or self._is_code_elsewhere(source, reference):
            return "note"
        if path.startswith("/"):
            # As often a site's route or a path on some machine.
            if not is_note(path) or _ON_A_MACHINE.match(path):
                return "error" if is_note(path) and self._first_folder_exists("", path[1:]) else None
            is_sure = self._version.config.strict_references or self._first_folder_exists("", path[1:])
            return "error" if is_sure else "warning"
        if reference.syntax in LINKS and not has_extension(path):
            is_page = self._snapshot.is_file(f"{candidates(source, reference)[0]}.md")
            if _STANDS_FOR_AN_ADDRESS.fullmatch(path) and not self._version.config.strict_references:
                return None
            return "warning" if is_page or not re.search("[./]", path) else "error"
        return "error"

    def _is_code_elsewhere(self, source: str, reference: Reference) -> bool:
        """A memory that is kept apart from its project cites that project's code from that project's root."""
        path = reference.path
        if reference.syntax != "link" or not _CODE.search(path) or self._version.config.strict_references:
            return False
        is_from_a_root = not path.startswith((".", "/")) and not self._first_folder_exists(source, path)
        return is_from_a_root and (":" in path or self.is_log(source))

    def _links_to_absent_furniture(self, source: str) -> bool:
        """A page whose licence or contributors' guide is not here was copied from elsewhere."""
        if "/" not in source or self._version.config.strict_references:
            return False
        links = (each for each in self._version.references(source) if each.syntax in LINKS)
        wanted = (candidates(source, each)[0] for each in links if _FURNITURE.fullmatch(each.path))
        return any(
            each not in self._snapshot.nodes and each not in self._version.history.deleted for each in wanted
        )

    def _of_mention(self, source: str, reference: Reference, cause: Cause) -> Severity | None:
        path = reference.path
        if cause.kind in ("outside", "ignored") or path.startswith("/"):
            is_meant_here = not path.startswith("/") or self._first_folder_exists("", path[1:])
            return "error" if cause.kind != "ignored" and is_meant_here and self._is_strict(path) else None
        if self._is_strict(path):
            return "error"
        if not self._is_kept_current(source):
            return None
        line = self._line(source, reference)
        is_a_term = (
            _AGENTS_FILE.fullmatch(path) and cause.kind in ("gone", "case") and not is_entry_file(source)
        )
        if is_a_term and not (sends_there(reference, line) or opens_its_item(reference, line)):
            return "note"
        if cause.kind == "gone":
            said = said_to_be(reference, line)
            if said == "optional" or tells_of_the_past(reference, self._text(source).lines):
                return None
            if not self._predates(source, reference, cause) and (said or is_in_passing(reference, line)):
                return None if said else "note"
        if cause.kind == "unknown" and is_note(path) and "/" not in path:
            is_listed = opens_its_item(reference, line) or sends_there(reference, line)
            return (
                "warning"
                if is_listed and self._is_an_index(source) and not said_to_be(reference, line)
                else None
            )
        if cause.kind == "unknown":
            return self._of_unknown_note(source, reference, cause) if is_note(path) else None
        if cause.kind == "case" and "/" not in path.strip("/"):
            return "warning" if is_note(path) and not is_in_passing(reference, line) else None
        is_scratch = cause.kind == "gone" and is_note(path) and self._came_back(cause.meant)
        return "error" if is_note(path) and not is_scratch else "warning"

    def _of_unknown_note(self, source: str, reference: Reference, cause: Cause) -> Severity | None:
        if self._holds_memory_notes(posixpath.dirname(cause.meant), source):
            return None if self._said_to_be(source, reference) == "optional" else "error"
        is_likely = self._first_folder_exists(source, reference.path) and not self._said_to_be(
            source, reference
        )
        lines = self._text(source).lines
        return "warning" if is_likely and not tells_of_the_past(reference, lines) else None

    def _said_to_be(self, source: str, reference: Reference) -> str:
        return said_to_be(reference, self._line(source, reference))

    def _line(self, source: str, reference: Reference) -> str:
        lines = self._text(source).lines
        return lines[reference.line - 1] if reference.line <= len(lines) else ""

    def _is_strict(self, path: str) -> bool:
        return self._version.config.strict_references and is_note(path)

    def _speaks_of_the_present(self, source: str) -> bool:
        """Logs and plans name files that were, or will be. A configured log is judged entry by entry."""
        config = self._version.config
        is_configured = config.is_append_only(source) or config.is_read_only(source)
        is_a_plan = is_plan(source, among_topics=self._is_among_topics(source))
        return is_configured or not (self.is_log(source) or is_a_plan)

    def _is_among_topics(self, source: str) -> bool:
        folder = posixpath.dirname(source)
        is_indexed = any(join(folder, name) in self._snapshot.nodes for name in INDEX_NAMES)
        return posixpath.basename(folder) in _TOPIC_FOLDERS or (is_indexed and folder != "")

    def _is_an_index(self, source: str) -> bool:
        """Beside `SOUL.md`, `MEMORY.md` is OpenClaw's one long note."""
        folder, name = posixpath.split(source)
        return name in INDEX_NAMES and join(folder, "SOUL.md") not in self._snapshot.nodes

    def _predates(self, source: str, reference: Reference, cause: Cause) -> bool:
        """Tell whether the line was already there when its target went, and so cannot be about that."""
        line = self._line(source, reference).strip()
        return line.encode() in (self._content_before(cause.commit, source) or b"")

    def _first_folder_exists(self, source: str, path: str) -> bool:
        # Every project has a `.claude/`, so that alone does not place a path in this one.
        first = re.match(r"(?:\.\.?/)*(?:\.claude/(?=.*/))?[^/]+/|", path)
        folders = (
            (join(folder, first[0]) for folder in ancestors(source) or [""]) if first and first[0] else ()
        )
        return any(folder in self._snapshot.folders for folder in folders)

    def _holds_memory_notes(self, folder: str, source: str) -> bool:
        files = self._files_in(folder) if folder and folder in self._snapshot.folders else []
        direct = [name for name in files if "/" not in name]
        if not any(map(is_note, direct)):
            return False
        if posixpath.basename(folder) in _MEMORY_FOLDERS or {*INDEX_NAMES, "CHARTER.md"} & {*direct}:
            return True
        is_own_top_folder = (
            "/" not in folder and folder not in ("doc", "docs") and folder in ancestors(source)
        )
        return is_own_top_folder and all(is_note(name) or name.endswith(".gitkeep") for name in files)

    def _list_files(self, folder: str) -> list[str]:
        prefix = f"{folder}/"
        return [path[len(prefix) :] for path in self._snapshot.starting_with(prefix)]
