"""`memtend hook`."""

import os
import sys
from argparse import Namespace

from memtend.cli.shared import checker_for, report
from memtend.engine.run import Checker
from memtend.model.errors import UsageError
from memtend.model.finding import Result, Skipped, Unset


def run(arguments: Namespace) -> int:
    with checker_for(arguments) as checker:
        result = (_push if arguments.event == "pre-push" else _commit)(checker, arguments)
    if arguments.format == "text" and not (arguments.verbose or arguments.select):
        # At every commit, it is no news that the repo has no use for some rule.
        result = result._replace(
            skipped=tuple(each for each in result.skipped if not isinstance(each, Unset))
        )
    return report(result, arguments)


def _commit(checker: Checker, arguments: Namespace) -> Result:
    from memtend.hooks.git.pre_commit import check_commit

    if arguments.remote is not None:
        raise UsageError("`hook pre-commit` takes no file names: it reads the whole index.")
    return check_commit(checker, os.environ)


def _push(checker: Checker, arguments: Namespace) -> Result:
    from memtend.hooks.git.pre_push import check_push
    from memtend.hooks.git.push_request import push_from_git, push_from_pre_commit
    from memtend.install.git_hooks import is_armed

    if arguments.url is not None:
        listing = sys.stdin.buffer.read().decode(errors="replace")
        return check_push(checker, push_from_git(arguments.remote, arguments.url, listing))
    result = check_push(checker, push_from_pre_commit(checker.workspace.required_git(), os.environ))
    if is_armed(checker.workspace, "pre-push"):
        return result
    gap = (
        "pre-commit shows one ref of a push, and none after `git remote set-url`. Run `memtend install-hooks`"
    )
    return result._replace(skipped=(*result.skipped, Skipped("all", gap)))
