"""Edits a YAML file of the owner's. Its comments stay, and so does every line that the edit is not about."""

import io
from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from memtend.edit.saved_text import SavedText
from memtend.setup.json_editing import rewritten


def edited(content: bytes, edit: Callable[[Any], object]) -> bytes | None:
    """Apply an edit, which changes the document in place. Return None if the file does not suit it."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError
    from ruamel.yaml.util import load_yaml_guess_indent

    saved, yaml = SavedText.of(content), YAML()
    lines = saved.bare_lines()
    text = "".join(f"{line}\n" for line in lines)

    def dumped(document: Any) -> list[str]:
        yaml.dump(document, out := io.StringIO())
        return out.getvalue().split("\n")[:-1]

    try:
        _, indent, offset = load_yaml_guess_indent(text)
        yaml.preserve_quotes, yaml.width = True, 2**20
        yaml.indent(sequence=indent if offset is not None else 4, offset=2 if offset is None else offset)
        before, document = dumped(yaml.load(text)), yaml.load(text)
        edit(document)
        if text.lstrip().startswith("{") and '"' in text:
            return saved.with_lines(rewritten(text, document).split("\n")[:-1]).encoded()
        after = dumped(document)
    except (YAMLError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    own = _with_own_lines(lines, before, after)
    with suppress(YAMLError):
        after = own if yaml.load("\n".join([*own, ""])) == document else after
    return saved.with_lines(after).encoded()


def _with_own_lines(own: list[str], before: list[str], after: list[str]) -> list[str]:
    """Carry the change from `before` to `after`, whose layout the library has evened out, over to `own`."""
    evened, written = (["".join(line.split()) for line in lines] for lines in (before, own))
    blocks = SequenceMatcher(None, evened, written, autojunk=False).get_matching_blocks()
    places = {first + step: second + step for first, second, size in blocks for step in range(size)}
    lines = list(own)
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for tag, start, end, first, last in reversed(changes):
        at = places.get(start, len(own))
        # A comment at the margin is about what follows it.
        while tag == "insert" and at and (not own[at - 1].strip() or own[at - 1].startswith("#")):
            at -= 1
        if tag != "equal":
            lines[at : at + end - start] = after[first:last]
    return lines
