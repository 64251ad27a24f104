r"""Mojibake, lost letters, NULs, written-out line breaks, a second front matter, or the residue of a tool.

Such a note is still valid UTF-8 and valid Markdown, so nothing fails. But no search finds its words, and the
next agent copies the residue as if it were the format.

Residue is a tool call's closing tags, the line numbers of a tool's view, a chat's opening words or citation
marks, and a code fence around the whole note. Anything that is quoted as code passes.

Bad:

    # Today\n\n## Done\n- Watered the beans\n- Ordered mulch

Good:

    - Join the lines with `\n\n- ` before you write them
"""

from collections.abc import Iterator

from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.parse.damage import damage_in_note, damage_in_records

_FOR_NULS = (
    "Take them out: `tr -d '\\000'`. Windows PowerShell's `>>` appends UTF-16, so use "
    "`Add-Content -Encoding utf8` there."
)


def _in_file(file: File) -> Iterator[Problem]:
    if file.scan.nul_line and not file.scan.is_utf16:
        message = "the text has NUL bytes, so git and most tools take the file for a binary one"
        yield Problem(file.path, file.scan.nul_line, 1, message, _FOR_NULS, "nul", cause="nul")
    document = file.document
    damage = damage_in_note(document.note) if document.format == "markdown" else ()
    for line, column, message, remedy, _, subject, _ in (
        damage_in_records(document.text) if document.format == "jsonl" else damage
    ):
        yield Problem(file.path, line, column, message, remedy, message, subject, cause=message)


RULE = Rule("damaged-text", "warning", __doc__, in_file=_in_file, tells_at_once=True)
