"""`memtend forget`."""

import re
import sys
from argparse import Namespace

from memtend.cli.shared import checker_for, now, say
from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.forget import plan_forgetting
from memtend.edit.lock import writing_lock
from memtend.edit.writing import apply_plan
from memtend.model.errors import RefusedError, UsageError
from memtend.model.regex import regex
from memtend.model.wording import did_you_mean, quoted
from memtend.output.diff import render_diff

_PLACE = regex(r"(.+?):([0-9]{1,9})(?::[0-9]+)?:?", re.DOTALL)
_HISTORY = (
    "Git's history still holds it, if it was ever committed, and so does every clone. "
    "Only rewriting history, as `git filter-repo` does, takes it out of there."
)


def run(arguments: Namespace) -> int:
    place, reason = _PLACE.fullmatch(arguments.place), " ".join(arguments.reason.split())
    if place is None:
        raise UsageError("name the entry as PATH:LINE, such as `episodes.jsonl:12`.")
    if not reason or re.search("[\ud800-\udfff]", reason):
        raise UsageError("`--reason` has to say why, in UTF-8.")
    with checker_for(arguments) as checker, writing_lock(checker.workspace):
        workspace = checker.workspace
        context, path = checker.context(workspace.worktree()), workspace.relative(place[1])
        if not context.snapshot.is_file(path):
            raise UsageError(
                f"{quoted(path)} is not a file here.{did_you_mean(path, context.snapshot.nodes)}"
            )
        if context.is_left_out_by_git(FORGOTTEN_PATH):
            raise RefusedError(f"git ignores `{FORGOTTEN_PATH}`. Take it out of `.gitignore`.")
        plan, excerpt = plan_forgetting(
            context, path, int(place[2]), reason, now(arguments, context.config).date()
        )
        if arguments.dry_run:
            sys.stdout.write(render_diff(plan))
            return 0
        apply_plan(workspace.root, plan)
    say(f"Removed from `{path}`: {excerpt}")
    if workspace.git is not None:
        say(f"Commit that together with `{FORGOTTEN_PATH}`.", _HISTORY)
    return 0
