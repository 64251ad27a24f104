"""`budget`, `report`, `log`, `replay` and `patrol`."""

import sys
from argparse import Namespace

from memtend.cli.common import call_with_options, memory_for, say
from memtend.report.patrol import Round
from memtend.report.render.budget import render_budget_json, render_budget_text
from memtend.report.render.replay import replay_json, replay_text
from memtend.report.render.report import report_json, report_markdown, report_text
from memtend.report.render.stories import stories_json, stories_text
from memtend.report.render.text import collapsed, skipped_lines

_REPORTS = {"text": report_text, "markdown": report_markdown, "json": report_json}
_GROUPS_PER_RULE = 10


def budget(arguments: Namespace) -> int:
    render = render_budget_json if arguments.format == "json" else render_budget_text
    sys.stdout.write(render(*memory_for(arguments).budget(arguments.agent)))
    return 0


def report(arguments: Namespace) -> int:
    memory = memory_for(arguments).linked()
    if arguments.format == "html":
        sys.stdout.write(call_with_options(memory.page, arguments))
    else:
        sys.stdout.write(_REPORTS[arguments.format](call_with_options(memory.report, arguments)))
    return 0


def log(arguments: Namespace) -> int:
    found = call_with_options(memory_for(arguments).linked().log, arguments)
    sys.stdout.write((stories_json if arguments.format == "json" else stories_text)(*found))
    return 0


def patrol(arguments: Namespace) -> int:
    done = call_with_options(memory_for(arguments).patrol, arguments)
    print_round(done, dry_run=arguments.dry_run)
    return 0


def print_round(done: Round, *, dry_run: bool = False) -> None:
    """Print what a patrol found and did. A dry run shows the Issue's body instead of the findings."""
    skipped = skipped_lines(done.result.skipped)
    if dry_run:
        say(
            *(done.body or "").splitlines(),
            *skipped,
            f"Nothing is posted. Without `--dry-run`: {done.account}",
        )
    else:
        say(
            *collapsed(done.result.findings, _GROUPS_PER_RULE, "`memtend report --full`"),
            *skipped,
            done.account,
        )


def replay(arguments: Namespace) -> int:
    done = call_with_options(memory_for(arguments).replay, arguments)
    is_json = arguments.format == "json"
    sys.stdout.write(replay_json(done) if is_json else replay_text(done, verbose=arguments.verbose))
    return 0
