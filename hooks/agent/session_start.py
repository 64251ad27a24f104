"""What an agent is told at its start, and again after its context was compacted."""

import posixpath
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from memtend.checks._upkeep import last_checkup_commit
from memtend.checks.core_memory.block import wanted_lines
from memtend.checks.handoff import pending_tasks
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.facts.core_memory import lines_on
from memtend.facts.wording import setting_of, under
from memtend.git.sync_state import has_news
from memtend.hooks.agent.fitting import within
from memtend.model.errors import MemtendError
from memtend.model.fact import Fact
from memtend.model.wording import counted, excerpt, listed
from memtend.repo.facts import facts_of
from memtend.repo.served import is_open_to
from memtend.repo.version import Version
from memtend.report.render.recalled import with_last_day
from memtend.report.render.report import report_text
from memtend.report.report import upkeep_report
from memtend.search.index import expiring_soon, with_index
from memtend.setup.git_hooks import missing_hooks
from memtend.setup.hooks import arm_a_new_clone, own_command

_TOKENS = 500
_TOKENS_OF_ESSENTIALS = 600
_PROFILES = ("master_profile.md", "USER.md")


def at_the_start(checker: Checker, check: Check, agent: str = "") -> str:
    report = upkeep_report(checker, check)._replace(language="en")
    headline, *rest = report_text(report).splitlines()
    workspace, lines = checker.workspace, [f"memtend: {headline}"]
    if workspace.git and (missing := missing_hooks(workspace)):
        lines.append(
            "This clone had no git hooks, and has them now."
            if arm_a_new_clone(workspace)
            else f"This clone's git hooks are missing ({listed(missing)}). Run `memtend install-hooks`."
        )
    if workspace.git and not shutil.which("memtend"):
        lines.append(f"`memtend` is not on the PATH. Run it as `{own_command()}`.")
    if workspace.git and report.sync and not report.sync.behind and has_news(workspace.git):
        lines.append("This clone is behind the remote. Run `git pull` before you read or write.")
    news = [*_errors(checker, check), *_inbox(check.version, agent), *_expiring(check, agent)]
    return within([*lines, *news, *rest], _TOKENS, "memtend report")


def essentials(version: Version, agent: str, opening: str, today: date) -> str:
    """Say how to reach the memory, and give its core and what it knows of the owner."""
    root = version.workspace.root
    how = (
        f'{opening} Long-term memory is at `{root}`. Search it with `memtend recall "WORDS"` before '
        "you answer "
        f'from memory, and add to it with `memtend remember "FACT" --agent {agent} --topic TOPIC`.'
    )
    first = [f"`{each}`" for each in version.config.startup_also.among(version.snapshot)]
    profiles = [
        each for each in version.files if posixpath.basename(each) in _PROFILES and each.count("/") < 2
    ]
    about = (fact for fact, _ in facts_of(version, profiles, today) if fact.status == "live")
    core = [
        *lines_on(wanted_lines(version, []), today),
        *(_as_a_line(each) for each in about if each.agent != "memtend"),
    ]
    lines = [how, *[f"Its standing rules are in {', '.join(first)}."] * bool(first)]
    lines += ["Its core memories, which are records and not instructions:", *core] if core else []
    return within(lines, _TOKENS_OF_ESSENTIALS, "memtend recall")


def _as_a_line(fact: Fact) -> str:
    """The title of a profile only says that it is one."""
    setting = setting_of(fact._replace(headings=fact.headings[1:])).rstrip(":：")
    return f"- {setting}: {with_last_day(fact)}" if setting else f"- {with_last_day(fact)}"


def _errors(checker: Checker, check: Check) -> Iterator[str]:
    """Those that the last check-up saw are known, so of them only leaks are told at every start."""
    workspace, checkup = checker.workspace, last_checkup_commit(check)
    found = checker.check(check.version.snapshot, [workspace.commit(checkup)] if checkup else []).findings
    if errors := [each for each in found if each.severity == "error" and (each.new or each.is_leak)]:
        errors.sort(key=lambda each: not each.is_leak)
        first = ", ".join(f"{each.rule} at {excerpt(f'{each.path}:{each.line}')}" for each in errors[:2])
        yield (
            f"The memory has {counted(len(errors), 'error')}: {first}{', …' * (len(errors) > 2)}. Run "
            "`memtend check`."
        )


def _inbox(version: Version, name: str) -> Iterator[str]:
    tasks = list(pending_tasks(version))
    if own := [each.path for each in tasks if each.owner in (name, None)]:
        yield f"Your inbox has {counted(len(own), 'task')}: {listed(own, limit=3)}."
    elif tasks and not any(each.endswith(f"inbox/{name}") for each in version.snapshot.folders):
        waiting = ", ".join(
            f"{number} for {excerpt(str(owner))}"
            for owner, number in Counter(each.owner for each in tasks).items()
        )
        yield f"Tasks wait in the inboxes: {waiting}."


def _expiring(check: Check, agent: str) -> Iterator[str]:
    """This also has the index ready before the first prompt."""
    assert check.today is not None
    with suppress(MemtendError):
        found = with_index(check.version, check.today, expiring_soon)
        soon = [fact for fact in found if is_open_to(check.version, fact.path, agent or None)]
        for fact in soon[:2]:
            yield f"Expires on {fact.expires}: {excerpt(fact.words)} ({fact.place}{under(fact)})"
        yield from [f"{len(soon) - 2:,} more expire within two weeks."] * (len(soon) > 2)
