"""`check`, `explain`, and `hook` as git calls it."""

import os
import sys
from argparse import Namespace

from memtend.api import Memory
from memtend.cli.common import account_of, call_with_options, memory_for, print_result, say
from memtend.hooks.git.pre_commit import check_commit
from memtend.model.errors import UsageError
from memtend.model.finding import Unset
from memtend.model.wording import listed
from memtend.repo.roles import FileRole


def check(arguments: Namespace) -> int:
    memory = memory_for(arguments)
    if arguments.fix and arguments.rev:
        raise UsageError("`--fix` edits files on the disk, so it cannot be used with `--rev`.")
    if arguments.dry_run and not arguments.fix:
        raise UsageError("`--dry-run` goes with `--fix`. Without that, `check` writes nothing.")
    if arguments.show_files:
        return _show_files(call_with_options(memory.files, arguments), arguments.format)
    if not arguments.fix:
        return print_result(call_with_options(memory.check, arguments), arguments)
    fixed = call_with_options(memory.fix, arguments)
    # The account goes where it does not spoil JSON.
    (sys.stderr if arguments.format in ("json", "sarif") else sys.stdout).write(account_of(fixed, arguments))
    return print_result(fixed.result, arguments)


def _show_files(files: list[FileRole], form: str) -> int:
    from memtend.report.render.as_json import versioned

    if form == "json":
        sys.stdout.write(versioned(files=[file._asdict() for file in files]))
    elif form == "text":
        say(*(f"{role:<13}{path} ({reason})" for path, role, reason in files))
    else:
        raise UsageError("`--show-files` prints `text` or `json`.")
    return 0


def hook(arguments: Namespace) -> int:
    with memory_for(arguments).checker(arguments.select, arguments.require) as checker:
        if arguments.event == "pre-push":
            from memtend.hooks.git.pre_push import answer_push

            result = answer_push(checker, arguments.remote, arguments.url)
        elif arguments.remote is None:
            result = check_commit(checker, os.environ)
        else:
            raise UsageError("`hook pre-commit` takes no file names: it reads the whole index.")
    if arguments.format == "text" and not (arguments.verbose or arguments.select):
        # At every commit, it is no news that the repo has no use for some rule.
        result = result._replace(
            skipped=tuple(rule for rule in result.skipped if not isinstance(rule, Unset))
        )
    return print_result(result, arguments)


def explain(arguments: Namespace) -> int:
    for rule in Memory.explain(arguments.rule):
        if arguments.rule is None:
            say(f"{rule.id:<19} {rule.severity:<8} {rule.summary}")
        else:
            say(f"{rule.id} ({rule.severity})", "", *rule.documentation.splitlines())
            if rule.roles:
                say("", f"It judges files whose role is {listed(rule.roles, 'or')}.")
    return 0
