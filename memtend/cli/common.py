"""What the commands have in common: opening the memory, and printing what came of a call."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from memtend.api import Memory
from memtend.model.finding import Result
from memtend.model.plan import Outcome
from memtend.model.progress import Progress, no_progress
from memtend.report.render.terminal import inert_lines
from memtend.report.render.text import render_text

_Returned = TypeVar("_Returned")


def memory_for(arguments: Namespace, in_a_pipe: Progress = no_progress) -> Memory:
    progress = in_a_pipe
    if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        from memtend.report.render.progress import TerminalProgress

        progress = TerminalProgress(sys.stderr)
    cache = not getattr(arguments, "no_cache", False)
    return Memory(arguments.directory or ".", today=arguments.today, cache=cache, progress=progress)


def call_with_options(method: Callable[..., _Returned], arguments: Namespace, **others: object) -> _Returned:
    """Call a method with each option that has the name of one of its parameters."""
    # Importing `inspect` would slow every command.
    code = method.__code__
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return method(**{name: value for name, value in vars(arguments).items() if name in parameters} | others)


def print_result(result: Result, arguments: Namespace) -> int:
    """Print a check's result in the format that was asked for, and return the exit code."""
    sys.stdout.write(_rendered(result, arguments))
    return int(result.blocks(strict=arguments.strict))


def _rendered(result: Result, arguments: Namespace) -> str:
    if arguments.format == "sarif":
        from memtend.report.render.sarif import render_sarif

        return render_sarif(result, Memory.explain())
    if arguments.format == "github":
        from memtend.report.render.github import render_github

        return render_github(result, verbose=arguments.verbose)
    if arguments.format == "json":
        from memtend.report.render.as_json import render_json

        return render_json(result)
    return render_text(result, verbose=arguments.verbose)


def say(*lines: str) -> None:
    sys.stdout.write(inert_lines(lines))


def account_of(outcome: Outcome, arguments: Namespace) -> str:
    """Return an outcome's account, and before it in a dry run the changes."""
    from memtend.report.render.diff import render_diff

    changes = render_diff(outcome.plan) if arguments.dry_run else ""
    return changes + inert_lines(outcome.account)
