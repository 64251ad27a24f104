"""The commands that write memories."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from memtend.cli.common import given, memory_for, say, told
from memtend.edit.add import FIELD_NAME
from memtend.model.errors import RefusedError, UsageError
from memtend.report.render.text import render_findings


def remember(arguments: Namespace) -> int:
    options = (
        "text",
        "agent",
        "topic",
        "file",
        "heading",
        "kind",
        "expires",
        "pin",
        "supersedes",
        "reason",
        "dry_run",
    )
    with _showing_why_it_is_refused():
        outcome = memory_for(arguments).linked().remember(**given(arguments, *options))
    say(outcome.place)
    sys.stdout.flush()
    # A script reads the place alone, unless it has asked for more.
    stream = sys.stdout if arguments.dry_run or arguments.supersedes else sys.stderr
    stream.write(render_findings(outcome.result.findings) + told(outcome, arguments))
    return 0


def retract(arguments: Namespace) -> int:
    with _showing_why_it_is_refused():
        outcome = (
            memory_for(arguments).linked().retract(**given(arguments, "place", "reason", "agent", "dry_run"))
        )
    sys.stdout.write(render_findings(outcome.result.findings) + told(outcome, arguments))
    return 0


def add(arguments: Namespace) -> int:
    memory, fields = memory_for(arguments).linked(), _fields(arguments.fields)
    with _showing_why_it_is_refused():
        added = memory.add(arguments.collection, fields, **given(arguments, "file", "dry_run"))
    sys.stdout.write(render_findings(added.result.findings) + told(added, arguments))
    return 0


def forget(arguments: Namespace) -> int:
    forgotten = (
        memory_for(arguments)
        .linked()
        .forget(**given(arguments, "place", "reason", "lost", "base", "dry_run"))
    )
    sys.stdout.write(told(forgotten, arguments))
    return 0


def rotate(arguments: Namespace) -> int:
    rotated = memory_for(arguments).linked().rotate(**given(arguments, "collection", "before", "dry_run"))
    sys.stdout.write(told(rotated, arguments))
    return 0


@contextmanager
def _showing_why_it_is_refused() -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        sys.stdout.write(render_findings(refusal.findings))
        raise


def _fields(written: list[str]) -> dict[str, str]:
    """An argument that is not understood is not repeated, since it may be a credential."""
    fields = {}
    for number, argument in enumerate(written, 1):
        match = re.fullmatch(f"(?s)({FIELD_NAME})=(.*)", argument)
        if match is None:
            raise UsageError(f"field {number} is not KEY=VALUE. Put a value that has spaces in quotes.")
        if match[1] in fields:
            raise UsageError(f"field {number} repeats an earlier one's key.")
        fields[match[1]] = match[2]
    return fields
