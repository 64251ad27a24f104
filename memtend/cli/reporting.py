"""`budget`, `report`, `log`, `replay` and `patrol`."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence

from memtend.cli.common import called, memory_for, say
from memtend.model.finding import Skipped
from memtend.model.wording import counted, excerpt
from memtend.report.patrol import Round
from memtend.report.render.as_json import finding_fields, versioned
from memtend.report.render.budget import render_budget_json, render_budget_text
from memtend.report.render.report import report_json, report_markdown, report_text
from memtend.report.render.stories import stories_json, stories_text
from memtend.report.render.text import collapsed, skipped_lines, spelled_out
from memtend.report.replay import Replayed

_REPORTS = {"text": report_text, "markdown": report_markdown, "json": report_json}
_GROUPS_PER_RULE = 2


def budget(arguments: Namespace) -> int:
    render = render_budget_json if arguments.format == "json" else render_budget_text
    sys.stdout.write(render(*memory_for(arguments).budget(arguments.agent)))
    return 0


def report(arguments: Namespace) -> int:
    memory = memory_for(arguments).linked()
    if arguments.format == "html":
        sys.stdout.write(called(memory.page, arguments))
    else:
        sys.stdout.write(_REPORTS[arguments.format](called(memory.report, arguments)))
    return 0


def log(arguments: Namespace) -> int:
    found = called(memory_for(arguments).linked().log, arguments)
    sys.stdout.write((stories_json if arguments.format == "json" else stories_text)(*found))
    return 0


def patrol(arguments: Namespace) -> int:
    tell_round(called(memory_for(arguments).patrol, arguments), dry_run=arguments.dry_run)
    return 0


def tell_round(done: Round, *, dry_run: bool = False) -> None:
    say(
        *(
            (done.body or "").splitlines()
            if dry_run
            else collapsed(done.result.findings, 10, "`memtend report --full`")
        )
    )
    say(
        *skipped_lines(done.result.skipped),
        "Nothing is posted. Without `--dry-run`: " * dry_run + done.account,
    )


def replay(arguments: Namespace) -> int:
    commits, skipped = called(memory_for(arguments).replay, arguments)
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
