"""`memtend budget`."""

import sys
from argparse import Namespace

from memtend.cli.shared import checker_for
from memtend.memory.budgets import budgeted_files, startup_of
from memtend.memory.loadings import agents_of
from memtend.output.budget import render_budget_json, render_budget_text


def run(arguments: Namespace) -> int:
    with checker_for(arguments) as checker:
        context = checker.context(checker.workspace.worktree())
        files = [] if arguments.agent else budgeted_files(context)
        agents = [arguments.agent] if arguments.agent else agents_of(context)
        startups = [startup_of(context, agent) for agent in agents]
    render = render_budget_json if arguments.format == "json" else render_budget_text
    sys.stdout.write(render(files, startups))
    return 0
