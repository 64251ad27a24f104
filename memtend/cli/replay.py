"""`memtend replay`."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence

from memtend.cli.shared import checker_for, say
from memtend.model.errors import UsageError
from memtend.model.finding import Skipped
from memtend.model.wording import counted, excerpt
from memtend.output.as_json import finding_fields, versioned
from memtend.output.text import collapsed, skipped_lines, spelled_out
from memtend.reports.replay import Replayed, replay

_GROUPS_PER_RULE = 2
_SHALLOW = Skipped("replay", "a shallow clone lacks the older commits. Run `git fetch --unshallow`")


def run(arguments: Namespace) -> int:
    with checker_for(arguments) as checker:
        workspace = checker.workspace
        workspace.required_git()
        if not workspace.parents:
            raise UsageError("there is no commit to replay.")
        commits = list(
            replay(checker, checker.context(workspace.worktree()), arguments.last, strict=arguments.strict)
        )
    skipped = list(
        dict.fromkeys([*[_SHALLOW] * workspace.shallow, *(each for one in commits for each in one.skipped)])
    )
    if arguments.format == "json":
        sys.stdout.write(_as_json(commits, skipped))
    else:
        say(*_refusals(commits, verbose=arguments.verbose), *skipped_lines(skipped[:5]), _summary(commits))
    return 0


def _refusals(commits: Sequence[Replayed], *, verbose: bool) -> Iterator[str]:
    for each in (each for each in commits if each.blocking):
        yield f"{each.commit[:7]} {each.day} {excerpt(each.subject)}"
        lines = (
            spelled_out(each.blocking)
            if verbose
            else collapsed(each.blocking, _GROUPS_PER_RULE, "`--verbose`")
        )
        yield from (f"  {line}" for line in lines)


def _summary(commits: Sequence[Replayed]) -> str:
    refused = [each for each in commits if each.blocking]
    by_rule = Counter(rule for each in refused for rule in {finding.rule for finding in each.blocking})
    reasons = ", ".join(
        f"{count:,} for {rule}"
        for rule, count in sorted(by_rule.items(), key=lambda each: (-each[1], each[0]))
    )
    verdict = (
        f"{len(refused):,} would have been refused ({reasons})" if refused else "none would have been refused"
    )
    return f"Replayed {counted(len(commits), 'commit')}: {verdict}."


def _as_json(commits: Sequence[Replayed], skipped: Sequence[Skipped]) -> str:
    refused = [
        {
            "commit": commit,
            "date": str(day),
            "subject": subject,
            "findings": list(map(finding_fields, blocking)),
        }
        for commit, day, subject, blocking, _ in commits
        if blocking
    ]
    return versioned(replayed=len(commits), refused=refused, skipped=[each._asdict() for each in skipped])
