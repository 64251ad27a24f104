"""A link, image, anchor, wikilink, `@` import, backticked path or `ref` field that leads nowhere.

An agent follows what its memory points to. When the target is gone, it reads nothing and says nothing.

Most paths in prose name other repos' files or plans, so the severity depends on the tree and git's history.

| The missing target | Is |
|---|---|
| A linked note, an anchor, an import, a `ref`, or any linked file that git once had | An error |
| A backticked note that was deleted after the line was written, or is in a folder of notes | An error |
| A picture or program that git never had, or any other backticked path | At most a warning |
| A wikilink to a note that is not yet written, or a link out of the repo | A note |

A link is tried from its note's folder, then from the root, and then across an Obsidian vault. With
`references: strict`, every link must be exact and every backticked note must exist. Code blocks, comments,
struck text, placeholders and URLs are not read. A log may name a file that has since gone, and an imported
fact those of the place that it came from.

Remedy: After a rename, stage it and run `memtend check --fix`, which follows git's renames and never picks a
similar name. Otherwise correct the reference, add its target or strike it through.

Bad:

    Read [the plan](domains/plans.md) first.

Good:

    Read [the goals](domains/goals.md) first. ~~Read `domains/plans.md`.~~ (merged into the goals)
"""

import posixpath
import re
import shlex
from collections.abc import Iterator
from functools import cache

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.git.history import UNCOMMITTED
from memtend.git.snapshot import ancestors, join
from memtend.model.finding import Severity, Skipped, milder
from memtend.model.regex import regex
from memtend.model.wording import did_you_mean, quoted
from memtend.parse.anchors import comparable
from memtend.parse.file_kinds import INDEX_NAMES, is_entry_file, is_log, is_plan
from memtend.parse.links import LINKS
from memtend.parse.paths import has_extension, is_note
from memtend.parse.references import Reference
from memtend.parse.signatures import import_key
from memtend.parse.text import Text
from memtend.repo.indexes import is_index
from memtend.repo.references.causes import Cause, Causes
from memtend.repo.references.old_entries import OldEntries, keeps_old_entries
from memtend.repo.references.repoint import edits_for, respelled
from memtend.repo.references.resolve import Resolver, families, reference_key
from memtend.repo.version import Version

_TOPIC_FOLDERS = ("domains", "contexts")
_MEMORY_FOLDERS = ("memory", "memories", "memory-bank", "shared-memory", *_TOPIC_FOLDERS)
_FORGE_PAGE = regex(
    r"(?:\.\./)+(?:[^/]+/){0,2}(?:issues|pulls?|wiki|actions|releases|discussions|commits?|compare|blob|tree"
    r"|labels|milestones?|projects|security|settings|tags)(?:/|$)"
)
_MOST_ANCHORS_COMPARED = 200
_RUN_FIX = "Run `memtend check --fix`."


def _what_cannot_be_known(check: Check) -> Iterator[Skipped]:
    version = check.version
    if version.workspace.git is None:
        yield Skipped(RULE.id, "a plain folder has no history, so deleted and renamed targets are not known")
    elif version.workspace.shallow:
        yield Skipped(
            RULE.id, "a shallow clone lacks older deletions and renames. Run `git fetch --unshallow`"
        )
    if version.history.lacks_trees:
        yield Skipped(RULE.id, "this clone lacks older trees, so deleted and renamed targets are not known")


def _in_file(file: File) -> Iterator[Problem]:
    for reference, target, is_sound in file.links:
        if is_sound or _is_imported(file.text, reference.line):
            continue
        key = reference_key(reference)
        place = Problem(file.path, reference.line, reference.column, "", "", key, reference.subject)
        if file.check.is_base:
            # What was dead then is old now, whatever the evidence was at the time.
            yield place
        elif target is None:
            yield from file.check.shared(_DeadReferences).missing_target(place, reference)
        else:
            yield from file.check.shared(_DeadReferences).missing_anchor(place, reference, target)


def _is_imported(text: Text, line: int) -> bool:
    """Tell whether a line is an imported fact, or a heading above one."""
    lines = map(text.lines.__getitem__, range(line - 1, len(text.lines)))
    said = next((below for below in lines if below.strip() and below[0] != "#"), "")
    return import_key(said) is not None


class _DeadReferences:
    """Turns a dead reference into a problem, or into none."""

    def __init__(self, check: Check) -> None:
        version, previous = check.version, check.previous
        self._version, self._resolver = version, version.shared(Resolver)
        self._causes, self._old_entries = Causes(version, previous), OldEntries(version, previous)
        self._evidence = _Evidence(version, self._causes)

    def missing_target(self, place: Problem, reference: Reference) -> Iterator[Problem]:
        source, evidence, old_entries = place.path, self._evidence, self._old_entries
        cause = self._causes.find(source, reference)
        is_sealed = keeps_old_entries(self._version.config, source)
        was_there = cause.kind in ("gone", "moved")
        if cause.kind == "gone" and evidence.is_log(source) and not is_sealed:
            return
        # Confirming a cause takes calls to git, and most paths in backticks are of no concern.
        if evidence.severity(source, reference, cause) is None:
            return
        is_old = is_sealed and old_entries.is_old(source, reference)
        if is_sealed and was_there and (is_old or old_entries.held_when_written(source, reference)):
            return
        cause = self._causes.confirm(cause, source, reference)
        if (severity := evidence.severity(source, reference, cause)) is None:
            return

        spelled = cause.actual and respelled(self._resolver, source, reference, cause.meant, cause.actual)
        edits = edits_for(reference, spelled) if was_there and spelled else ()
        message, remedy = _advice(reference, cause, spelled, is_fixable=bool(edits))
        group = "no such note" if severity == "note" else f"{cause.kind} {cause.meant}"
        problem = place._replace(message=message, remedy=remedy, severity=severity, cause=group, edits=edits)
        yield _in_old_entry(problem) if is_old else problem._replace(new=True if is_sealed else None)

    def missing_anchor(self, place: Problem, reference: Reference, target: str) -> Iterator[Problem]:
        version, resolver, source = self._version, self._resolver, place.path
        where = quoted(target) if reference.path else "this note"
        message = f"{where} has no heading or anchor {quoted(f'#{reference.fragment}')}"
        problem = place._replace(message=message, cause=f"{target}#{reference.fragment}")
        family = version.shared(families).get(target, ())
        archives = [path for path in family if resolver.has_anchor(path, reference)]
        if len(archives) == 1:
            edits = edits_for(reference, respelled(resolver, source, reference, target, archives[0]))
            write = _RUN_FIX if edits else "Point to it there."
            remedy = f"It was rotated to {quoted(archives[0], 300)}. {write}"
            problem = problem._replace(remedy=remedy, edits=edits)
        else:
            problem = problem._replace(remedy=self._advice_on_anchor(reference.fragment, target))

        if not keeps_old_entries(version.config, source):
            yield problem
        elif self._old_entries.is_old(source, reference):
            yield _in_old_entry(problem)
        elif not self._old_entries.held_when_written(source, reference):
            yield problem._replace(new=True)

    def _advice_on_anchor(self, fragment: str, target: str) -> str:
        anchors = self._version.document(target).anchors or {}
        known = [f"#{anchor}" for anchor in anchors] if len(anchors) <= _MOST_ANCHORS_COMPARED else []
        hint = did_you_mean(f"#{comparable(fragment)}", known).strip()
        return hint or "Point to a heading that it has, or drop the `#` part."


def _in_old_entry(problem: Problem) -> Problem:
    remedy = "Old entries stay as they are. If it misleads, add an entry that corrects it."
    return problem._replace(severity=milder(problem.severity, "warning"), remedy=remedy, edits=())


class _Evidence:
    """Says how sure it is that a dead reference is a fault. It never reads the words around one."""

    def __init__(self, version: Version, causes: Causes) -> None:
        self._version, self._snapshot, self._causes = version, version.snapshot, causes
        self._is_strict = version.config.strict_references
        self.is_log = cache(lambda source: is_log(source, among_topics=self._is_among_topics(source)))
        self._files_in = cache(lambda folder: version.snapshot.starting_with(f"{folder}/"))
        self._came_back = cache(version.history.came_back)

    def severity(self, source: str, reference: Reference, cause: Cause) -> Severity | None:
        """Return None where the reference is more likely fine."""
        is_a_bare_pointer = reference.syntax == "pointer" and "/" not in reference.path
        if reference.syntax == "code" or (is_a_bare_pointer and cause.kind == "unknown"):
            return self._of_backticks(source, reference, cause)
        if reference.path.startswith(".serena/") and ".serena" not in self._snapshot.folders:
            return None
        if cause.kind == "outside":
            return self._of_outside(reference, cause)
        if reference.syntax == "wikilink" and cause.kind == "unknown":
            # Claude's memory format and Obsidian both allow a link to a note that is yet to be written.
            return "note"
        if cause.kind in ("unknown", "misplaced"):
            return self._of_never_tracked(source, reference, cause)
        if self._is_strict or cause.kind in ("gone", "moved", "retitled"):
            return "error"
        if cause.kind == "ignored":
            # A note that was taken out of git, and a picture or a dump that never went in, are meant so.
            was_tracked = cause.meant in self._version.history.deleted
            return "error" if _leads_to_text(reference) and not was_tracked else "note"
        return "error" if _leads_to_text(reference) else "warning"

    def _of_outside(self, reference: Reference, cause: Cause) -> Severity | None:
        if reference.syntax not in (*LINKS, "import") or _FORGE_PAGE.match(cause.meant):
            return None
        if self._is_strict:
            # A plain folder is not cloned, so what lies beside it may well be there.
            return "warning" if self._snapshot.source == "folder" else "error"
        return "warning" if reference.syntax == "import" else "note"

    def _of_never_tracked(self, source: str, reference: Reference, cause: Cause) -> Severity | None:
        path, has_its_folder = reference.path, posixpath.dirname(cause.meant) in self._snapshot.folders
        if path.startswith("/") and not is_note(path):
            return None  # A site's route, or a path on some machine.
        if self._is_strict:
            return "error" if reference.syntax == "wikilink" or re.search("[./]", path) else "warning"
        if reference.syntax == "wikilink":
            return "warning" if cause.actual and not self.is_log(source) else "note"
        if reference.syntax in ("image", "tag"):
            return "warning" if cause.actual else None
        if _leads_to_text(reference):
            return "note" if path.startswith("/") and not has_its_folder else "error"
        if cause.actual:
            return "warning"
        if not has_extension(path) and "/" not in path:
            return None  # `[Title](url)`
        # Memory that is kept apart from its project cites that project's files.
        return "warning" if has_its_folder and "/" in path else "note"

    def _of_backticks(self, source: str, reference: Reference, cause: Cause) -> Severity | None:
        path = reference.path
        if cause.kind == "ignored":
            return None
        if path.startswith("/") and path.split("/")[1] not in self._snapshot.folders:
            return None
        if self._is_strict and is_note(path):
            return "error"
        if cause.kind == "outside" or path.startswith("/") or not self._speaks_of_the_present(source):
            return None
        if cause.kind == "gone":
            return self._of_backticks_gone(source, reference, cause)
        if not is_note(path):
            return None
        if cause.kind == "unknown" and not self._holds_memory_notes(posixpath.dirname(cause.meant), source):
            return None
        if "/" in path or cause.kind not in ("unknown", "case"):
            return "error"
        # A bare name can be any project's file. In capitals it is a kind of file, as `README.md` is.
        is_listed = is_index(self._version, source) and not posixpath.splitext(path)[0].isupper()
        return "warning" if is_listed else None

    def _of_backticks_gone(self, source: str, reference: Reference, cause: Cause) -> Severity | None:
        path = reference.path
        if "/" not in path and (is_entry_file(path) or path == "SKILL.md"):
            return "note"  # It more often means that kind of file than this repo's.
        if not self._causes.was_written_before(cause, source, reference):
            # Such a line often tells of the deletion.
            is_memory = is_note(path) and self._holds_memory_notes(posixpath.dirname(cause.meant), source)
            return "warning" if is_memory else "note"
        if not is_note(path):
            # Most notes that name a program's files tell of work that was done or planned.
            return "warning" if is_entry_file(source) else "note"
        # A page of current state lists recent changes, and a scratch file is made anew by each run.
        is_sure = self._version.role(source) != "state" and not self._came_back(cause.meant)
        return "error" if is_sure else "warning"

    def _speaks_of_the_present(self, source: str) -> bool:
        """Tell a note from a log or a plan. A configured log is judged entry by entry, so it counts."""
        config = self._version.config
        if config.is_append_only(source) or config.is_read_only(source):
            return True
        return not (self.is_log(source) or is_plan(source, among_topics=self._is_among_topics(source)))

    def _is_among_topics(self, source: str) -> bool:
        folder = posixpath.dirname(source)
        is_indexed = any(join(folder, name) in self._snapshot.nodes for name in INDEX_NAMES)
        return posixpath.basename(folder) in _TOPIC_FOLDERS or (is_indexed and folder != "")

    def _holds_memory_notes(self, folder: str, source: str) -> bool:
        """Tell a folder of memory notes by its name, its index, or by its holding only notes like this."""
        files = self._files_in(folder) if folder else []
        if not any(is_note(path) and posixpath.dirname(path) == folder for path in files):
            return False
        has_index = any(join(folder, name) in self._snapshot.nodes for name in (*INDEX_NAMES, "CHARTER.md"))
        if has_index or posixpath.basename(folder) in _MEMORY_FOLDERS:
            return True
        is_own_top_folder = (
            "/" not in folder and folder not in ("doc", "docs") and folder in ancestors(source)
        )
        return is_own_top_folder and all(is_note(path) or path.endswith(".gitkeep") for path in files)


def _leads_to_text(reference: Reference) -> bool:
    """Tell a reference between notes from one to a picture, a folder or a program."""
    if reference.syntax in ("import", "ref"):
        return True
    if reference.syntax == "wikilink":
        return is_note(reference.path) or not has_extension(reference.path)
    return is_note(reference.path) and reference.syntax != "tag"


def _advice(reference: Reference, cause: Cause, spelled: str, *, is_fixable: bool) -> tuple[str, str]:
    """Return the message and the remedy for a missing target. `spelled` is how to write the actual one."""
    shown = quoted(f"[[{reference.path}]]" if reference.syntax == "wikilink" else reference.path)
    missing, actual = f"{shown} does not exist", quoted(cause.actual, 300)
    write = _RUN_FIX if is_fixable else f"Write {quoted(spelled, 300)}."
    when = "this change" if cause.commit == UNCOMMITTED else cause.commit[:7]
    match cause.kind:
        case "outside":
            return f"{shown} is outside the repo", "Link to it by its URL, or bring the file into the repo."
        case "dangling":
            return f"{shown} is a symlink to nothing", "Repoint the symlink, or restore its target."
        case "case":
            return f"{shown} has the wrong letter case", f"The file is {actual}. {write}"
        case "form":
            remedy = (
                "One is composed (NFC) and the other decomposed (NFD), so they match only on macOS. "
                "Rename the file with `git mv` to its NFC name, and type the reference in NFC."
            )
            return f"{shown} differs from the file's name in Unicode form", remedy
        case "unstaged":
            return f"{shown} is on the disk but not staged", f"Run `git add -- {shlex.quote(cause.meant)}`."
        case "ignored":
            remedy = "Take it out of `.gitignore` and add it, or name it in backticks, not as a link."
            return f"{shown} is ignored by git, so no clone has it", remedy
        case "gone" if cause.actual:
            return missing, f"It was renamed to {actual} in {when}. {write}"
        case "gone":
            remedy = "Restore it, point to what replaced it, or strike the reference through."
            if cause.commit == UNCOMMITTED:
                remedy += " If it was moved, stage the move and run `memtend check --fix`."
            return missing, f"It was deleted in {when}. {remedy}"
        case "moved":
            return missing, f"This note was moved in {when}, and the reference did not follow. {write}"
        case "misplaced" | "retitled" if cause.actual:
            return missing, f"There is a {actual}. If that is meant, write {quoted(spelled, 300)}."
        case "misplaced":
            return missing, "Files of that name are in other folders. Correct the path."
    if reference.syntax == "import" and not reference.path[-1].isascii():
        return missing, "An import runs to the next space. Put one after the file's name."
    return missing, "Correct it, create the file, or remove the reference."


RULE = Rule(
    "broken-reference",
    "error",
    __doc__,
    _what_cannot_be_known,
    _in_file,
    survives_rewording=True,
    adds_up=True,
)
