"""`memtend patrol`."""

import os
from argparse import Namespace

from memtend.cli.shared import checker_for, dated, say
from memtend.engine.run import Checker
from memtend.output.text import collapsed, skipped_lines
from memtend.repo.github_job import Job
from memtend.reports.patrol import Round, patrol


def run(arguments: Namespace) -> int:
    with checker_for(arguments) as checker:
        make_round(checker, arguments, Job(os.environ), dry_run=arguments.dry_run)
    return 0


def make_round(checker: Checker, arguments: Namespace, job: Job, *, dry_run: bool = False) -> Round:
    done = patrol(checker, job, lambda context: dated(context, arguments), dry_run=dry_run)
    if dry_run:
        say(*(done.body or "").splitlines())
    else:
        say(*collapsed(done.result.findings, 10, "`memtend report --full`"))
    say(*skipped_lines(done.result.skipped))
    say(f"Nothing is posted. Without `--dry-run`: {done.account}" if dry_run else done.account)
    return done
