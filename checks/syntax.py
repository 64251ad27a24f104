"""JSONL, JSON or front matter that does not parse, text that is not UTF-8, or merge conflict markers.

A reader that cannot parse a record drops it, and rarely says so.

A log that does not parse is an error. Front matter and a program's JSON are errors only in a collection, with
`references: strict`, or where an agent parses them, as in a skill. JSON may have no `NaN` and no key twice.
JSONL without a final line break is a warning, because the next append would join two records.

Remedy: Mend the line, or convert the file to UTF-8. `memtend check --fix` adds the line break.

Bad:

    {"agent": "codex", "learning": "Connect first"}{"agent": "claude", "learning": "Retry once"}

Good:

    {"agent": "codex", "learning": "Connect first"}
    {"agent": "claude", "learning": "Retry once"}
"""

import posixpath
from collections.abc import Iterator

from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.git.git import TOO_LARGE
from memtend.model.finding import Edit, Severity, milder
from memtend.model.regex import regex
from memtend.parse.conflicts import is_conflict_marker
from memtend.parse.file_kinds import format_of
from memtend.parse.text import Flaw
from memtend.reading.scan import EMPTY_SCAN
from memtend.repo.references.resolve import Resolver
from memtend.repo.roles import OWN_FILES

_READ_LINE_BY_LINE = regex(r"\.mdc$|(?:^|/)\.(?:cursor|windsurf|devin)/rules/")
"""Cursor and Windsurf take what follows each colon as it stands. Quoting a glob there stops it matching."""
_PARSED_BY_AN_AGENT = regex(
    r"(?:^|/)(?:SKILL\.md|[^/]+\.(?:instructions|prompt|agent|chatmode)\.md|\.clinerules/.+\.md"
    r"|\.(?:claude|codex|gemini|cursor|opencode|kiro|github)/(?:agents?|commands?|rules|steering)/.+\.md"
    r"|\.(?:claude|codex|gemini|cursor)/(?:settings(?:\.local)?|hooks|mcp)\.json|\.claude-plugin/[^/]+\.json"
    r"|(?:\.mcp|opencode|openclaw)\.jsonc?)$"
)


def _in_file(file: File) -> Iterator[Problem]:
    path, scan = file.path, file.scan
    if scan is EMPTY_SCAN and format_of(path) != "other" and file.version.unreadable.get(path) == TOO_LARGE:
        message = f"the file is {TOO_LARGE}, so nothing in it was checked"
        remedy = "Split it, or list it under `exclude`."
        yield Problem(path, 0, 1, message, remedy, "size", severity=_at_most(file))
    if scan.misencoded_line:
        yield _misencoded(file)
    for flaw in file.document.flaws:
        line, column, message, remedy, severity, subject, insert = flaw
        if "front matter is not valid YAML" in message and _READ_LINE_BY_LINE.search(path):
            continue
        written = file.document.text.span(line, line)
        if not (written and is_conflict_marker(written)):
            severity = milder(severity, _at_most(file, flaw))
        edits = (Edit(line, column, "", insert),) if insert else ()
        yield Problem(path, line, column, message, remedy, message, subject, severity, message, edits=edits)


def _at_most(file: File, flaw: Flaw | None = None) -> Severity:
    """Return the gravest severity for a part of a file that does not parse. That depends on who reads it."""
    path, config, document = file.path, file.config, file.document
    if config.strict_references or config.collections_of(path) or _PARSED_BY_AN_AGENT.search(path):
        return "error"
    if flaw and document.format == "markdown" and flaw == document.note.front_matter.flaw:
        # An agent reads it as text. Obsidian shows no properties.
        vault = file.version.shared(Resolver).link_roots.vault(posixpath.dirname(path))
        return "note" if vault is None else "warning"
    return "warning" if file.role == "data" else "error"


def _misencoded(file: File) -> Problem:
    path = file.path
    if file.scan.is_utf16:
        message = "the file is UTF-16, not UTF-8"
        remedy = "Save it as UTF-8, or convert it: `iconv -f UTF-16 -t UTF-8`."
    else:
        message = "the file is not UTF-8"
        remedy = (
            "Save it as UTF-8, or convert it: `iconv -f CP949 -t UTF-8` for Korean; "
            "`CP932` for Japanese, `GB18030` for Chinese, `CP1252` for Western text."
        )
    if format_of(path) != "other" or path.endswith(".txt"):
        severity = _at_most(file)
    else:
        severity = "note" if file.role == "data" else "warning"
    return Problem(path, file.scan.misencoded_line, 1, message, remedy, "encoding", "", severity, message)


RULE = Rule("syntax", "error", __doc__, in_file=_in_file, reports_flaws=True, roles=OWN_FILES)
