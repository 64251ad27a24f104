"""JSONL, JSON or front matter that does not parse; text that is not UTF-8; merge conflict markers.

A reader that cannot parse a record drops it, or drops the whole file, and rarely says so.

JSON is held to its standard: no `NaN`, and no key twice. A `NaN` in a script's own JSON, or a header that
describes a log, is only a note, unless a schema or required fields apply. Comments pass in `.jsonc` and in
tools' settings such as `tsconfig.json`, and a Cursor or Windsurf rule's front matter need not be YAML. A
JSONL file without a final line break is a warning, which `memtend check --fix` mends:
the next append would glue two records together.

Bad:

    {"agent": "codex", "learning": "Connect first"}{"agent": "claude", "learning": "Retry once"}

Good:

    {"agent": "codex", "learning": "Connect first"}
    {"agent": "claude", "learning": "Retry once"}
"""

from collections.abc import Iterator

from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.git.git import TOO_LARGE
from memtend.model.finding import Edit, Severity
from memtend.model.regex import regex
from memtend.parse.file_kinds import format_of
from memtend.reading.scan import NOTHING, Scan
from memtend.repo.roles import OWN_FILES, Role

_READ_LINE_BY_LINE = regex(r"\.mdc$|(?:^|/)\.(?:cursor|windsurf|devin)/rules/")
"""Cursor and Windsurf take what follows each colon as it stands. Quoting a glob there stops it matching."""


def _in_file(file: File) -> Iterator[Problem]:
    path, scan = file.path, file.scan
    if (
        scan is NOTHING
        and format_of(path) != "other"
        and file.check.version.unreadable.get(path) == TOO_LARGE
    ):
        message = f"the file is {TOO_LARGE}, so nothing in it was checked"
        yield Problem(path, 0, 1, message, "Split it, or list it under `exclude`.", "size")
    if scan.misencoded_line:
        yield _misencoded(path, scan, file.role)
    for line, column, message, remedy, severity, subject, insert in file.document.flaws:
        if "front matter is not valid YAML" in message and _READ_LINE_BY_LINE.search(path):
            continue
        edits = (Edit(line, column, "", insert),) if insert else ()
        yield Problem(path, line, column, message, remedy, message, subject, severity, message, edits=edits)


def _misencoded(path: str, scan: Scan, file_role: Role) -> Problem:
    if scan.is_utf16:
        message, remedy = (
            "the file is UTF-16, not UTF-8",
            "Save it as UTF-8, or convert it: `iconv -f UTF-16 -t UTF-8`.",
        )
    else:
        message = "the file is not UTF-8"
        remedy = (
            "Save it as UTF-8, or convert it: `iconv -f CP949 -t UTF-8` for Korean; "
            "`CP932` for Japanese, `GB18030` for Chinese, `CP1252` for Western text."
        )
    is_memory = format_of(path) != "other" or path.endswith(".txt")
    severity: Severity = "error" if is_memory else "note" if file_role == "data" else "warning"
    return Problem(path, scan.misencoded_line, 1, message, remedy, "encoding", "", severity, message)


RULE = Rule("syntax", "error", __doc__, in_file=_in_file, reports_flaws=True, roles=OWN_FILES)
