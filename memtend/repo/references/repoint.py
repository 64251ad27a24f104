"""Spells a reference anew, in its own style, so that it leads to another path."""

import posixpath
from urllib.parse import quote

from memtend.git.snapshot import ancestors, join
from memtend.model.finding import Edit
from memtend.model.regex import regex
from memtend.parse.links import LINKS
from memtend.parse.mentions import SERENA_FOLDER, SERENA_MEMORY
from memtend.parse.paths import is_note, without_position
from memtend.parse.references import Reference
from memtend.repo.references.resolve import Resolver

_ENDS_A_LINK = {ord(character): quote(character) for character in " ()<>#?%"}
_ENDING = regex(r"""#[^\s()<>\[\]|`"'\\,;、。]*(?<!\.)|:L?\d+(?:-L?\d+)?""")
_SPACED_ENDING = regex(r"""\s*#[^<>\[\]|`"\\]*""")


def respelled(resolver: Resolver, source: str, reference: Reference, meant: str, actual: str) -> str:
    """Return what to write in `source` in place of the reference's path, which spelled `meant`."""
    path, folder = reference.path, posixpath.dirname(source)
    if reference.syntax == "wikilink":
        name = posixpath.basename(actual)
        is_unique = "/" not in path and resolver.namesakes(name) == [actual]
        spelled = name if is_unique else relative(actual, folder) if path.startswith(".") else actual
        return spelled if is_note(path) else spelled.removesuffix(".md")

    if SERENA_MEMORY.fullmatch(reference.written):
        name = f"mem:{actual.removeprefix(SERENA_FOLDER).removesuffix('.md')}"
        # A note that has left Serena's folder can be named only by its path.
        return name if actual.startswith(SERENA_FOLDER) and SERENA_MEMORY.fullmatch(name) else actual

    if path.startswith("/"):
        spelled = f"/{actual}"
    elif reference.syntax in (*LINKS, "import") or path.startswith("."):
        spelled = relative(actual, folder)
    else:
        start = next((above for above in ancestors(source) if join(above, path) == meant), "")
        spelled = relative(actual, start) if start in ancestors(actual) else actual
    if path.startswith("./") and not spelled.startswith("."):
        spelled = f"./{spelled}"
    spelled += "/" if path.endswith("/") else ""

    if reference.syntax in LINKS:
        position = path[len(without_position(path)) :]
        is_encoded = reference.written.isascii() and not path.isascii()
        return (quote(spelled) if is_encoded else spelled.translate(_ENDS_A_LINK)) + position
    if reference.syntax in ("pointer", "code") and reference.column == reference.written_column:
        return f"`{spelled}`" if " " in spelled and "/" not in spelled.partition(" ")[0] else spelled
    return spelled.replace(" ", "\\ ") if reference.syntax == "import" else spelled


def edits_for(reference: Reference, spelled: str) -> tuple[Edit, ...]:
    """Return the edits that respell a reference's path, and its label if that repeats the path."""
    columns = (reference.label_column, reference.written_column) if reference.written_column else ()
    return tuple(Edit(reference.line, column, reference.written, spelled) for column in columns if column)


def written_target(line: str, reference: Reference) -> str:
    """Return the path as it is spelled, with the `#fragment` or `:line` that follows it."""
    start = reference.written_column - 1
    is_spaced = reference.syntax == "wikilink" or " " in reference.fragment
    ending = (_SPACED_ENDING if is_spaced else _ENDING).match(line, start + len(reference.written))
    return reference.written + (ending[0] if ending else "")


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")
