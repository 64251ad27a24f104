"""A `memtend:` comment that silences nothing.

A comment that has outlived its finding would silence the next fault on that line. One that gives no reason or
names no known rule silences nothing either.

Remedy: Remove the comment, or correct it.

Bad:

    <!-- memtend: disable-next-line broken-reference -- made by the nightly job -->
    The summary is sent by mail.

Good:

    <!-- memtend: disable-next-line broken-reference -- made by the nightly job -->
    The summary is in [the report](out/report.md).
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped
from memtend.model.wording import did_you_mean, quoted
from memtend.parse.directives import FORM, Directive
from memtend.repo.roles import PROSE


def find(check: Check) -> Iterator[Problem | Skipped]:
    for path in check.files:
        yield from _in_file(File(check, path))


def _in_file(file: File) -> Iterator[Problem]:
    for directive in file.document.directives if file.scan.addresses_memtend else ():
        is_used = (file.path, directive.line, directive.column) in file.check.run.used_directives
        if not is_used and (fault := _fault(file, directive)):
            yield Problem(file.path, directive.line, directive.column, *fault, key=fault[0])


def _fault(file: File, directive: Directive) -> tuple[str, str] | None:
    check = file.check
    if not directive.rule:
        return "this comment is not one that memtend knows", f"Write it as `{FORM}`."
    known = (*check.run.severities, *(pattern.id for pattern in check.config.patterns))
    if directive.rule not in known:
        hint = did_you_mean(directive.rule, known).strip() or "`memtend explain` lists the rules."
        return f"{quoted(directive.rule)} is not a rule", hint
    if not directive.reason:
        return (
            "this comment gives no reason, so it silences nothing",
            "Add ` -- ` and the reason after the rule.",
        )
    if file.role in check.run.running.get(directive.rule, ()):
        return f"the next line has no `{directive.rule}` finding to silence", "Remove the comment."
    return None


RULE = Rule("unused-suppression", "warning", __doc__, find, judges="layout", runs_last=True, roles=PROSE)
