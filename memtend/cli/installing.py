"""`init`, `upgrade`, `install-hooks` and `doctor`."""

import sys
from argparse import Namespace

from memtend.cli.common import account_of, call_with_options, memory_for, say
from memtend.model.plan import Outcome
from memtend.model.wording import listed

_LABELS = {True: "ok", False: "DOWN", None: "not tried"}


def init(arguments: Namespace) -> int:
    return _print_outcome(call_with_options(memory_for(arguments).init, arguments), arguments)


def upgrade(arguments: Namespace) -> int:
    return _print_outcome(call_with_options(memory_for(arguments).upgrade, arguments), arguments)


def install_hooks(arguments: Namespace) -> int:
    return _print_outcome(
        call_with_options(memory_for(arguments).install_hooks, arguments, agents=arguments.agent), arguments
    )


def doctor(arguments: Namespace) -> int:
    verdicts = memory_for(arguments).doctor()
    for gate, holds, account in verdicts:
        say(*f"{_LABELS[holds]:<10}{gate}: {account}".split("\n"))
    down = [verdict.gate for verdict in verdicts if verdict.holds is False]
    say(f"Down: {listed(down)}." if down else "Every gate that was tried holds. Nothing here was changed.")
    return int(bool(down))


def _print_outcome(outcome: Outcome, arguments: Namespace) -> int:
    if arguments.dry_run:
        say("Nothing is written. Without `--dry-run`:")
    sys.stdout.write(account_of(outcome, arguments))
    return int(bool(outcome.left_alone))
