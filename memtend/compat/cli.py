"""What the released commands shared before `memtend.api` held the use cases."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES
from memtend.api import Memory
from memtend.cli.common import say
from memtend.cli.reporting import tell_round
from memtend.compat.engine import Checker, Context
from memtend.config.settings import Config
from memtend.edit.writing import read_file
from memtend.install import doctor, hooks
from memtend.install.agent_hooks import add_hooks, remove_hooks
from memtend.install.choices import Choices, Record
from memtend.install.doctor_of_agents import AgentsDoctor
from memtend.install.git_hooks import Step
from memtend.install.settings_files import SettingsFiles
from memtend.install.trial_copy import TrialCopy, Verdict
from memtend.memory.version import Version
from memtend.model.plan import FileChange
from memtend.repo.github_job import Job
from memtend.repo.workspace import Workspace, open_workspace
from memtend.reports import patrol as patrolling


def workspace_for(arguments: Namespace) -> Workspace:
    return open_workspace(Path(arguments.directory or ".").absolute(), os.environ)


@contextmanager
def checker_for(arguments: Namespace) -> Iterator[Checker]:
    memory = Memory(arguments.directory or ".", cache=not getattr(arguments, "no_cache", False))
    with memory.checker(getattr(arguments, "select", ()), getattr(arguments, "require", ())) as checker:
        yield Checker(*checker[:5])


def now(arguments: Namespace, config: Config) -> datetime:
    return config.now(arguments.today)


def dated(context: Context, arguments: Namespace) -> Context:
    return context.but(today=now(arguments, context.config).date())


def take_steps(steps: Iterable[Step], *, dry_run: bool) -> None:
    say(*hooks.take_steps(steps, dry_run=dry_run))


def patrol(
    checker: Checker, job: Job, dated: Callable[[Context], Context], *, dry_run: bool
) -> patrolling.Round:
    today = dated(checker.context(checker.workspace.commit("HEAD"))).today
    return patrolling.patrol(checker, job, today, dry_run=dry_run)


def make_round(
    checker: Checker, arguments: Namespace, job: Job, *, dry_run: bool = False
) -> patrolling.Round:
    done = patrolling.patrol(checker, job, arguments.today, dry_run=dry_run)
    tell_round(done, dry_run=dry_run)
    return done


def plan_settings(root: Path, agent: str, *, uninstall: bool = False) -> FileChange:
    files, stored = SettingsFiles(root), read_file(root, SETTINGS_FILES[agent])
    (remove_hooks if uninstall else add_hooks)(files, agent)
    return next(iter(files.plan), FileChange(SETTINGS_FILES[agent], stored, stored))


class Doctor(doctor.Doctor):
    def __init__(self, version: Version, copy: TrialCopy, hooked_agents: tuple[str, ...]) -> None:
        super().__init__(version, copy)
        self._record = Record(Choices("none", "", (), hooked_agents, False, None), {}, {})

    def verdicts(self) -> Iterator[Verdict]:
        yield from super().verdicts()
        yield from AgentsDoctor(self._version, self._copy, self._record).verdicts(None)
