"""A `memtend:` comment that silences nothing.

A comment that has outlived its finding would silence the next fault on that line.

One comment silences one finding of one rule on the next line that is not blank. A finding about a whole file
takes the comment anywhere in the file. A comment without a reason silences nothing.

Bad:

    <!-- memtend: disable-next-line broken-reference -- made by the nightly job -->
    The summary is sent by mail.

Good:

    <!-- memtend: disable-next-line broken-reference -- made by the nightly job -->
    The summary is in [the report](out/report.md).
"""

from collections.abc import Iterator

from memtend.engine.rule import Problem, Rule
from memtend.memory.version import Context
from memtend.model.wording import did_you_mean, quoted
from memtend.notes.directives import FORM, Directive


def find(context: Context) -> Iterator[Problem]:
    for path in context.unsettled:
        for directive in context.content(path).directives if context.scan(path).addresses_memtend else ():
            is_used = (path, directive.line, directive.column) in context.used_directives
            if not is_used and (fault := _fault(context, directive)):
                yield Problem(path, directive.line, directive.column, *fault, key=fault[0])


def _fault(context: Context, directive: Directive) -> tuple[str, str] | None:
    if not directive.rule:
        return "this comment is not one that memtend knows", f"Write it as `{FORM}`."
    known = (*context.rule_ids, *(each.id for each in context.config.patterns))
    if directive.rule not in known:
        hint = did_you_mean(directive.rule, known).strip() or "`memtend explain` lists the rules."
        return f"{quoted(directive.rule)} is not a rule", hint
    if not directive.reason:
        return (
            "this comment gives no reason, so it silences nothing",
            "Add ` -- ` and the reason after the rule.",
        )
    if directive.rule in context.running:
        return f"the next line has no `{directive.rule}` finding to silence", "Remove the comment."
    return None


RULE = Rule("unused-suppression", "warning", __doc__, find)
