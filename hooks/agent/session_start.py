"""What an agent is told at its start."""

from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.hooks.agent.fitting import within
from memtend.install.git_hooks import missing_hooks
from memtend.model.wording import listed
from memtend.output.report import report_text
from memtend.reports.report import short_report

_TOKENS = 500


def at_the_start(checker: Checker, check: Check) -> str:
    headline, *report = report_text(short_report(checker, check)).splitlines()
    lines = [f"memtend: {headline}"]
    if checker.workspace.git and (missing := missing_hooks(checker.workspace)):
        lines.append(f"This clone's git hooks are missing ({listed(missing)}). Run `memtend install-hooks`.")
    return within([*lines, *report], _TOKENS, "memtend report")
