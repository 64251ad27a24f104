"""Finds the references that have no link markup: backticked paths, imports, pointers and `ref` labels."""

import re
from collections.abc import Iterator

from memtend.model.regex import regex
from memtend.parse.inline import Inline
from memtend.parse.links import Mark
from memtend.parse.paths import has_extension, is_note

SERENA_MEMORY = regex(r"mem:(?!global/|NAME\b|\d)([\w/-]+)")
"""Serena's memories name each other so. The global ones lie outside the repo."""
SERENA_FOLDER = ".serena/memories/"

_IMPORT = regex(r"(?<![^\s*\[])@(?P<target>(?:[\w./~-]|(?<=\S)\\ |[^\s\0*\]\\,;)])+)")
_IMPORTED_TYPE = regex(r"\.(?:md|mdc|mdx|markdown|txt|jsonl?|ndjson|ya?ml|toml|csv)(?![!-~])|^\.\.?/")
_POINTER = regex(
    r"(?:→|(?<![-<])->)[^\S\n]*(?P<target>[\w.][\w./-]{0,300}\.[A-Za-z][A-Za-z0-9]{0,7}(?:#[\w-]+)?)"
    r"(?![A-Za-z0-9_/*<{]|\.\w)"
)
_SPACED_POINTER = regex(
    r"(?:→|->)[^\S\n]*(?P<target>(?:\.\./|[\w-]+/)+[\w-]+(?: [\w-]+){1,5}\.md(?:#[\w-]+)?)(?![A-Za-z0-9/])"
)
_POINTER_LEAD = regex(r"(?:^[\s>*+-]*|[:：][*_]*\s*)(?:→|->)\s*$")
_REF_LABEL = regex(
    r"(?:^[\s>*+-]*|[(（,，;|]\s*)[*_]*ref[*_]*[:：][*_]*[^\S\n]*", re.IGNORECASE | re.MULTILINE
)
_REF_VALUE = regex(r"[^\s\0,，;|()（）\[\]]+(?=[^\S\n]*(?:$|[,，;|()（）]))", re.MULTILINE)


def mentioned(inline: Inline, prose: str) -> Iterator[Mark]:
    """Yield the mentions in a block. `prose` is the block's with the marked-up references blanked."""
    ref_starts = {label.end() for label in _REF_LABEL.finditer(prose)} if "ref" in prose.lower() else set()
    for start in sorted(ref_starts):
        if value := _REF_VALUE.match(prose, start):
            yield Mark("ref", start, value.end(), start, value[0].rstrip("."))

    for start, end, content in inline.codes:
        target = content.strip()
        target_start = inline.source.index(target, start)
        if start in ref_starts:
            yield Mark("ref", start, end, target_start, target)
        else:
            is_pointer = is_note(target) and "/" in target and _follows_label(prose, start)
            is_pointer = is_pointer or bool(SERENA_MEMORY.fullmatch(target))
            yield Mark("pointer" if is_pointer else "code", start, end, target_start, target)

    if "@" in prose:
        for match in _IMPORT.finditer(prose):
            yield Mark("import", *match.span(), match.start("target"), match["target"].rstrip(".:!?"))

    if "→" in prose or "->" in prose:
        for match in _POINTER.finditer(prose):
            start, target = match.start("target"), match["target"]
            path = target.partition("#")[0]
            if is_note(path) or ("/" in path and has_extension(path)):
                # An arrow within a sentence is as weak a claim as backticks are.
                is_pointer = is_note(path) and _follows_label(prose, start)
                yield Mark("pointer" if is_pointer else "code", start, match.end(), start, target)
        for match in _SPACED_POINTER.finditer(prose):
            # The words may also be a sentence that begins with a path, so they count for no more than that.
            yield Mark("code", *match.span("target"), match.start("target"), match["target"])


def is_import_shaped(target: str) -> bool:
    """Tell `@notes/style.md` from `@alice` and `@scope/package`."""
    return bool(_IMPORTED_TYPE.search(target))


def _follows_label(prose: str, start: int) -> bool:
    lead = prose[max(start - 200, 0) : start].rpartition("\n")[2]
    return ("→" in lead or "->" in lead) and bool(_POINTER_LEAD.search(lead))
