"""The commands that write memories."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable

from memtend.cli.common import account_of, call_with_options, memory_for, say
from memtend.edit.arguments import FIELD_NAME
from memtend.model.errors import RefusedError, UsageError
from memtend.model.plan import Outcome
from memtend.report.render.text import render_findings


def remember(arguments: Namespace) -> int:
    outcome = _written(memory_for(arguments).linked().remember, arguments)
    say(outcome.place)
    sys.stdout.flush()
    # A script reads the place alone, unless it has asked for more.
    stream = sys.stdout if arguments.dry_run or arguments.supersedes else sys.stderr
    stream.write(_findings_and_account(outcome, arguments))
    return 0


def retract(arguments: Namespace) -> int:
    return _write_and_print(memory_for(arguments).linked().retract, arguments)


def add(arguments: Namespace) -> int:
    return _write_and_print(memory_for(arguments).linked().add, arguments, fields=_fields(arguments.fields))


def forget(arguments: Namespace) -> int:
    return _write_and_print(memory_for(arguments).linked().forget, arguments)


def undo(arguments: Namespace) -> int:
    return _write_and_print(memory_for(arguments).linked().undo, arguments)


def review(arguments: Namespace) -> int:
    from memtend.report.render.review import review_json, review_text

    memory, place = memory_for(arguments).linked(), arguments.accept or arguments.reject
    if place:
        return _write_and_print(memory.decide, arguments, place=place, accepts=bool(arguments.accept))
    sys.stdout.write((review_json if arguments.format == "json" else review_text)(memory.review()))
    return 0


def import_(arguments: Namespace) -> int:
    from memtend.report.render.progress import progress_in_lines

    outcome = _written(memory_for(arguments, in_a_pipe=progress_in_lines).linked().import_from, arguments)
    sys.stdout.write(_findings_and_account(outcome, arguments))
    return int(bool(outcome.left_alone))


def rotate(arguments: Namespace) -> int:
    return _write_and_print(memory_for(arguments).linked().rotate, arguments)


def _write_and_print(method: Callable[..., Outcome], arguments: Namespace, **others: object) -> int:
    sys.stdout.write(_findings_and_account(_written(method, arguments, **others), arguments))
    return 0


def _written(method: Callable[..., Outcome], arguments: Namespace, **others: object) -> Outcome:
    """Call a method that writes. If the rules refuse, print what they found."""
    try:
        return call_with_options(method, arguments, **others)
    except RefusedError as refusal:
        sys.stdout.write(render_findings(refusal.findings))
        raise


def _findings_and_account(outcome: Outcome, arguments: Namespace) -> str:
    return render_findings(outcome.result.findings) + account_of(outcome, arguments)


def _fields(written: list[str]) -> dict[str, str]:
    """Read `KEY=VALUE` arguments. An error repeats none of them, since it may be a credential."""
    fields = {}
    for number, argument in enumerate(written, 1):
        match = re.fullmatch(f"(?s)({FIELD_NAME})=(.*)", argument)
        if match is None:
            raise UsageError(f"field {number} is not KEY=VALUE. Put a value that has spaces in quotes.")
        if match[1] in fields:
            raise UsageError(f"field {number} repeats an earlier one's key.")
        fields[match[1]] = match[2]
    return fields
