"""`add`, `forget` and `rotate`."""

import re
import sys
from argparse import Namespace

from memtend.cli.common import given, memory_for, told
from memtend.edit.add import FIELD_NAME
from memtend.model.errors import RefusedError, UsageError
from memtend.output.text import render_findings


def add(arguments: Namespace) -> int:
    memory, fields = memory_for(arguments), _fields(arguments.fields)
    try:
        added = memory.add(arguments.collection, fields, **given(arguments, "file", "dry_run"))
    except RefusedError as refusal:
        sys.stdout.write(render_findings(refusal.findings))
        raise
    sys.stdout.write(render_findings(added.result.findings) + told(added, arguments))
    return 0


def forget(arguments: Namespace) -> int:
    forgotten = memory_for(arguments).forget(**given(arguments, "place", "reason", "dry_run"))
    sys.stdout.write(told(forgotten, arguments))
    return 0


def rotate(arguments: Namespace) -> int:
    rotated = memory_for(arguments).rotate(**given(arguments, "collection", "before", "dry_run"))
    sys.stdout.write(told(rotated, arguments))
    return 0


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
