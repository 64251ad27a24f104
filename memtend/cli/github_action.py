"""`memtend action`: what action.yml runs."""

import os
import sys
from argparse import Namespace
from collections import Counter
from functools import partial

from memtend.cli.common import memory_for
from memtend.cli.reporting import print_round
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.git.branches import branch_of
from memtend.github.job import Job
from memtend.hooks.action.base import comparison_for, event_of
from memtend.hooks.action.check import check_in_action
from memtend.hooks.action.checkout import complete_checkout, logged_in
from memtend.model.errors import MemtendError, UsageError
from memtend.model.wording import listed, quoted
from memtend.report.patrol import patrol
from memtend.report.render.as_json import render_json
from memtend.report.render.github import annotation, render_github, step_summary
from memtend.report.render.markdown import as_markdown, line_links, skipped_markdown
from memtend.report.render.sarif import render_sarif
from memtend.report.render.synced import synced_text
from memtend.sync.run import Options
from memtend.sync.sync import sync


def action(arguments: Namespace) -> int:
    job = Job(os.environ)
    try:
        _require_one_of("mode", arguments.mode, tuple(_MODES))
        _require_one_of("strict", arguments.strict, ("true", "false"))
        with memory_for(arguments).checker(arguments.select, arguments.require) as checker:
            if checker.workspace.git is None or not checker.workspace.parents:
                raise UsageError(
                    "there is no git checkout here. Run `actions/checkout` first, with git installed."
                )
            code = _MODES[arguments.mode](checker, arguments, job)
    except MemtendError as error:
        sys.stdout.write(annotation("error", str(error), title="memtend") + "\n")
        job.summarize(f"## memtend: failed\n\n{as_markdown(str(error))}\n")
        code = error.exit_code
    job.set_outputs({"result": "failed" if code else "passed"})
    return code


def _check(checker: Checker, arguments: Namespace, job: Job) -> int:
    workspace, event = checker.workspace, event_of(job)
    if event.deletes_ref:
        said = "The push only deleted a branch or a tag, so there is nothing to check.\n"
        sys.stdout.write(said)
        job.summarize(f"## memtend: passed\n\n{said}")
        job.set_outputs({"errors": 0, "warnings": 0})
        return 0
    complete_checkout(workspace, job, filter(None, [event.base]), event.default_branch)
    commit = workspace.parents[0]
    comparison = comparison_for(workspace, job, event, commit)
    tip = Check(checker.version(workspace.commit(commit)), tuple(map(workspace.commit, comparison.bases)))
    result = check_in_action(checker, tip, comparison, job)

    blocks = result.blocks(strict=arguments.strict == "true")
    bases = listed([base[:7] for base in comparison.bases])
    against = f"Compared with {bases}." if bases else "There is no base, so every error counts."
    link = line_links(f"{job.server_url}/{job.repository}", commit, tip.version.snapshot.nodes)
    sys.stdout.write(f"{render_github(result)}{against}\n")
    job.summarize(step_summary(result, blocks=blocks, against=against, link=link))
    counts = Counter(finding.severity for finding in result.findings if finding.new)
    job.set_outputs(
        {
            "errors": counts["error"],
            "warnings": counts["warning"],
            "json-file": job.save("memtend.json", render_json(result)),
            "sarif-file": job.save("memtend.sarif", render_sarif(result, checker.rules)),
        }
    )
    return int(blocks)


def _patrol(checker: Checker, arguments: Namespace, job: Job) -> int:
    complete_checkout(checker.workspace, job, (), event_of(job).default_branch)
    done = patrol(checker, job, arguments.today, dry_run=False)
    print_round(done)
    (deed, issue), findings = done.outcome, done.result.findings
    lines = ["## memtend: patrol", "", done.account, done.body or "", *skipped_markdown(done.result.skipped)]
    job.summarize("\n".join(lines) + "\n")
    due = sum(finding.is_due for finding in findings)
    job.set_outputs(
        {
            "errors": len(findings) - due,
            "due": due,
            "issue": deed,
            "issue-number": issue.number if issue else "",
            "issue-url": issue.url if issue else "",
        }
    )
    return 0


def _land(checker: Checker, _arguments: Namespace, job: Job) -> int:
    default = event_of(job).default_branch
    complete_checkout(checker.workspace, job, (), default)
    if default and branch_of(checker.workspace.required_git()) != default:
        raise UsageError(f"check out {quoted(default)}, so that its config decides what lands.")
    synced = sync(checker, Options(log_in=partial(logged_in, job=job)))
    sys.stdout.write(said := synced_text(synced))
    job.summarize("## memtend: land\n\n" + "".join(f"- {as_markdown(line)}\n" for line in said.splitlines()))
    return int(bool(synced.problems))


_MODES = {"check": _check, "patrol": _patrol, "land": _land}


def _require_one_of(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"`{name}` is {quoted(value)}, and has to be {listed(choices, 'or')}.")
