"""`upgrade`: brings the kit's files, the pins and the hooks up to this version."""

import json
import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.agents.protocols import SETTINGS_FILES
from memtend.edit.lock import writing_lock
from memtend.edit.writing import apply_plan, read_file
from memtend.install.agent_hooks import hook_commands
from memtend.install.choices import RECORD_PATH, Record, read_record
from memtend.install.extending import PRE_COMMIT_PATH, repinned
from memtend.install.git_hooks import plan_install
from memtend.install.hooks import own_command, take_steps
from memtend.install.init import about_the_source
from memtend.install.kit_merging import plan_upgrade
from memtend.install.source import Source, source_from
from memtend.leaks.credentials import without_credentials
from memtend.model.errors import UsageError
from memtend.model.plan import FileChange, Outcome
from memtend.repo.workspace import Workspace


def upgrade(
    workspace: Workspace, keep: Sequence[str], source: str | None, rev: str | None, *, dry_run: bool
) -> Outcome:
    with writing_lock(workspace):
        root, git = workspace.root, workspace.required_git()
        stored = read_file(root, RECORD_PATH)
        if stored is None:
            raise UsageError(
                f"there is no `{RECORD_PATH}`, so the kit did not set this repo up. Run `memtend init`."
            )
        record = read_record(stored)
        choices = record.choices._replace(source=_source(record, source, rev))
        merged = plan_upgrade(git, root, record, choices, list(map(workspace.relative, keep)))
        hooked = (agent for agent in choices.agents if agent in SETTINGS_FILES)
        hooks = {key: command for agent in hooked for key, command in hook_commands(agent).items()}
        others = [
            each
            for each in _pins_and_hooks(root, record, choices.source, hooks)
            if each.content != each.expected
        ]
        renewed = FileChange(RECORD_PATH, stored, Record(choices, merged.files, hooks).encoded())
        plan = tuple(each for each in (*merged.changes, *others, renewed) if each.content != each.expected)
        if not dry_run:
            apply_plan(root, plan)
        steps = take_steps(
            (step for step in plan_install(workspace, own_command()) if step.act), dry_run=dry_run
        )
    account = [
        *merged.account,
        *(f"{each.path}: updated" for each in others),
        *steps,
        *about_the_source(choices),
    ]
    for path, clashes in merged.clashes.items():
        account.append(f"{path}: left alone, since you and the kit have changed the same lines:")
        account += (f"  {line}" for line in without_credentials("".join(clashes)).splitlines())
        account.append(
            f"  Take what you want of the kit's, and then run this again with `--keep {shlex.quote(path)}`."
        )
    if not (plan or merged.clashes):
        account.append("The kit's files are up to date.")
    return Outcome(plan, account, left_alone=list(merged.clashes))


def _source(record: Record, given: str | None, rev: str | None) -> Source | None:
    """An installation from a local clone does not replace an address that everyone can reach."""
    was = record.choices.source
    url = given or (was.url if was and rev else None)
    source = source_from(url, rev, os.environ)
    if source and was and was.is_reachable and not (source.is_reachable or url):
        raise UsageError(
            f"the repo is pinned to {was.url}. Say with `--rev` which of its commits this memtend is."
        )
    return source or was


def _pins_and_hooks(
    root: Path, record: Record, source: Source | None, hooks: dict[str, str]
) -> Iterator[FileChange]:
    if source and (content := read_file(root, PRE_COMMIT_PATH)):
        yield FileChange(PRE_COMMIT_PATH, content, repinned(content, record.choices.source, source))
    for agent, path in SETTINGS_FILES.items():
        if agent in record.choices.agents and (content := read_file(root, path)):
            renewed = content
            for key in hook_commands(agent).keys() & record.hooks.keys():
                renewed = renewed.replace(
                    json.dumps(record.hooks[key]).encode(), json.dumps(hooks[key]).encode()
                )
            yield FileChange(path, content, renewed)
