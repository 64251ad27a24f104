"""What a new fact needs in other files: a line in the index for its note, and a place to be pinned in."""

import posixpath

from memtend.edit.draft import Draft
from memtend.edit.topic_files import as_text
from memtend.model.finding import Splice
from memtend.parse.core_block import PINNED_INTO
from memtend.parse.paths import is_note
from memtend.repo.core_memory import block_holders
from memtend.repo.indexes import Indexes
from memtend.repo.references.repoint import relative


def add_to_index(draft: Draft, note: str, topic: str | None) -> bool:
    """Tell whether the note needed a line."""
    indexes = draft.version.shared(Indexes)
    index = indexes.lacking(note)
    if index is None or draft.version.config.is_read_only(index):
        return False
    full, index = index, indexes.place_for_a_link(index)
    # Which note on another subject should link to it is for the agent to judge.
    if index != full and not any(is_note(each.path) for each in draft.version.references(index)):
        return False
    log = draft.open(index).log
    link = (
        relative(note, posixpath.dirname(index)).replace(" ", "%20").replace("(", "%28").replace(")", "%29")
    )
    line = f"- [{as_text(topic or posixpath.splitext(posixpath.basename(note))[0])}]({link})"
    last = log.outline.text_end(len(log.text.lines))
    gap = [""] * bool(last and log.outline.last_item_before(last) != last)
    draft.edit(index, [Splice(last + 1, 0, (*gap, line))])
    return True


def files_for_pins(draft: Draft) -> list[str]:
    """Return the entry files that need a block. One that leads to another needs none of its own."""
    version, chosen = draft.version, list[str]()
    if block_holders(version) or version.config.core_memory:
        return []
    for path in dict.fromkeys(filter(None, map(version.snapshot.file_at, PINNED_INTO))):
        is_a_last_resort = path == PINNED_INTO[-1] and chosen
        if not (is_a_last_resort or any(each in version.text(path).content for each in chosen)):
            chosen.append(path)
    if not chosen:
        draft.create(PINNED_INTO[0], "# Memory")
    return chosen or [PINNED_INTO[0]]
