"""`memtend report`."""

import sys
from argparse import Namespace

from memtend.cli.shared import checker_for, dated
from memtend.leaks.credentials import without_credentials
from memtend.output.report import report_json, report_markdown, report_text
from memtend.reports.report import full_report, short_report

_RENDERERS = {"text": report_text, "markdown": report_markdown, "json": report_json}


def run(arguments: Namespace) -> int:
    with checker_for(arguments) as checker:
        context = dated(checker.context(checker.workspace.worktree()), arguments)
        if arguments.format == "html":
            from memtend.output.page.render import report_page
            from memtend.reports.growth import size_over_time

            name = without_credentials(checker.workspace.root.name)
            sys.stdout.write(report_page(name, full_report(checker, context), size_over_time(context)))
        else:
            report = (full_report if arguments.full else short_report)(checker, context)
            sys.stdout.write(_RENDERERS[arguments.format](report))
    return 0
