"""The message and the remedy for a reference that leads nowhere."""

import shlex

from memtend.checks.broken_reference.causes import Cause
from memtend.git.history import UNCOMMITTED
from memtend.model.wording import did_you_mean, quoted
from memtend.parse.anchors import comparable
from memtend.parse.references import Reference


def missing_target(reference: Reference, cause: Cause, spelled: str, *, fixable: bool) -> tuple[str, str]:
    shown = quoted(f"[[{reference.path}]]" if reference.syntax == "wikilink" else reference.path)
    write = "Run `memtend check --fix`." if fixable else f"Write {quoted(spelled, 300)}."
    when = "this change" if cause.commit == UNCOMMITTED else cause.commit[:7]
    missing = f"{shown} does not exist"
    match cause.kind:
        case "outside":
            return f"{shown} is outside the repo", "Link to it by its URL, or bring the file into the repo."
        case "dangling":
            return f"{shown} is a symlink to nothing", "Repoint the symlink, or restore its target."
        case "case":
            return f"{shown} has the wrong letter case", f"The file is {quoted(cause.actual, 300)}. {write}"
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
            return missing, f"It was renamed to {quoted(cause.actual, 300)} in {when}. {write}"
        case "gone":
            remedy = "Restore it, point to what replaced it, or strike the reference through."
            if cause.commit == UNCOMMITTED:
                remedy += " If it was moved, stage the move and run `memtend check --fix`."
            return missing, f"It was deleted in {when}. {remedy}"
        case "moved":
            return missing, f"This note was moved in {when}, and the reference did not follow. {write}"
        case "misplaced" | "namesake" if cause.actual:
            return (
                missing,
                f"There is a {quoted(cause.actual, 300)}. If that is meant, write {quoted(spelled, 300)}.",
            )
        case "misplaced" | "namesake":
            return missing, "Files of that name are in other folders. Correct the path."
    if reference.syntax == "import" and not reference.path[-1].isascii():
        return missing, "An import runs to the next space. Put one after the file's name."
    return missing, "Correct it, create the file, or remove the reference."


def missing_anchor(reference: Reference, target: str, anchors: list[str]) -> tuple[str, str]:
    where = quoted(target) if reference.path else "this note"
    hint = did_you_mean(f"#{comparable(reference.fragment)}", [f"#{anchor}" for anchor in anchors]).strip()
    message = f"{where} has no heading or anchor {quoted(f'#{reference.fragment}')}"
    return message, hint or "Point to a heading that it has, or drop the `#` part."


def rotated_to(archive: str, *, fixable: bool) -> str:
    write = "Run `memtend check --fix`." if fixable else "Point to it there."
    return f"It was rotated to {quoted(archive, 300)}. {write}"
