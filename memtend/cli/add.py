"""`memtend add`."""

import re
import sys
from argparse import Namespace

from memtend.cli.shared import checker_for, now, say
from memtend.edit.add import plan_addition
from memtend.edit.destination import destination
from memtend.edit.lock import writing_lock
from memtend.edit.writing import append
from memtend.model.errors import RefusedError, UsageError
from memtend.model.regex import regex
from memtend.notes.text import LINE_END
from memtend.output.diff import render_diff
from memtend.output.text import render_findings

_FIELD = regex(r"(\w[\w .-]{0,63})=(.*)", re.DOTALL)


def run(arguments: Namespace) -> int:
    fields = _fields(arguments.fields)
    with checker_for(arguments) as checker, writing_lock(checker.workspace):
        workspace = checker.workspace
        context = checker.context(workspace.worktree())
        collection = context.config.collection_named(arguments.collection)
        path = destination(context, collection, fields, arguments.file and workspace.relative(arguments.file))
        addition = plan_addition(checker, context, collection, path, fields, now(arguments, context.config))
        sys.stdout.write(render_findings(addition.findings))
        if any(finding.severity == "error" or finding.rule == "syntax" for finding in addition.findings):
            raise RefusedError("the entry is refused, and nothing was written.")
        if arguments.dry_run:
            sys.stdout.write(render_diff((addition.change,)))
            return 0
        append(workspace.root, addition.change)
        is_ignored = context.is_left_out_by_git(path)
    say(f"Added {path}:{addition.line}.{' Git ignores that file, so no commit will hold it.' * is_ignored}")
    if (core := context.config.core_memory) and core.collection == collection.name:
        say("If it is a core memory, run `memtend check --fix` before you commit.")
    return 0


def _fields(given: list[str]) -> dict[str, str]:
    """An argument that is not understood is not repeated, since it may be a credential."""
    fields = {}
    for number, argument in enumerate(given, 1):
        match = _FIELD.fullmatch(argument)
        if match is None:
            raise UsageError(f"field {number} is not KEY=VALUE. Put a value that has spaces in quotes.")
        if re.search("[\ud800-\udfff]", argument):
            raise UsageError(f"field {number} is not UTF-8. Set the terminal's encoding to UTF-8.")
        if match[1] in fields:
            raise UsageError(f"field {number} repeats an earlier one's key.")
        fields[match[1]] = LINE_END.sub("\n", match[2]).strip()
    return fields
