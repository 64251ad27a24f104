"""What the commands have in common: opening the repo, and printing a result."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from memtend.checks import RULES
from memtend.config.settings import Config
from memtend.engine.run import Checker, open_checker
from memtend.memory.version import Context
from memtend.model.finding import Result
from memtend.output.terminal import inert
from memtend.output.text import render_text
from memtend.repo.workspace import Workspace, without_repo_location

if TYPE_CHECKING:
    from argparse import Namespace


@contextmanager
def checker_for(arguments: Namespace) -> Iterator[Checker]:
    with (
        closing(workspace_for(arguments)) as workspace,
        open_checker(
            workspace,
            RULES,
            select=getattr(arguments, "select", ()),
            require=getattr(arguments, "require", ()),
            use_cache=not getattr(arguments, "no_cache", False),
        ) as checker,
    ):
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            from memtend.output.progress import TerminalProgress

            workspace.progress = TerminalProgress(sys.stderr)
        yield checker


def now(arguments: Namespace, config: Config) -> datetime:
    moment = datetime.now().astimezone(config.zone)
    return datetime.combine(arguments.today or moment.date(), moment.timetz()).replace(microsecond=0)


def dated(context: Context, arguments: Namespace) -> Context:
    return context.but(today=now(arguments, context.config).date())


def report(result: Result, arguments: Namespace) -> int:
    sys.stdout.write(_rendered(result, arguments))
    return int(result.blocks(strict=arguments.strict))


def _rendered(result: Result, arguments: Namespace) -> str:
    if arguments.format == "sarif":
        from memtend.output.sarif import render_sarif

        return render_sarif(result, RULES)
    if arguments.format == "github":
        from memtend.output.github import render_github

        return render_github(result, verbose=arguments.verbose)
    if arguments.format == "json":
        from memtend.output.as_json import render_json

        return render_json(result)
    return render_text(result, verbose=arguments.verbose)


def say(*lines: str) -> None:
    sys.stdout.write("".join(f"{inert(line)}\n" for line in lines))


def workspace_for(arguments: Namespace) -> Workspace:
    directory: Path | None = arguments.directory
    if directory is None:
        return Workspace(Path(), os.environ)
    # Within a git hook, the environment names the hook's repo and its temporary index.
    unlocated = without_repo_location(os.environ)
    named = Workspace(directory, unlocated)
    if len(unlocated) < len(os.environ) and Workspace(Path(), os.environ).root == named.root:
        return Workspace(directory, os.environ)
    return named
