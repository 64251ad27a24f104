"""`upgrade`: brings the kit's files, the pins and the hooks up to this version."""

import os
import shlex
from collections.abc import Iterator, Sequence

from memtend.agents.protocols import SETTINGS_FILES
from memtend.config.settings import CONFIG_PATH
from memtend.edit.lock import writing_lock
from memtend.edit.writing import apply_plan, read_file
from memtend.engine.checker import Checker
from memtend.leaks.credentials import without_credentials
from memtend.model.errors import UsageError
from memtend.model.plan import FileChange, Outcome
from memtend.repo.version import Version
from memtend.setup.agent_hooks import add_hooks
from memtend.setup.agent_settings import installed_events
from memtend.setup.choices import RECORD_PATH, Choices, Record, read_record
from memtend.setup.extending import PRE_COMMIT_PATH, repinned
from memtend.setup.git_hooks import plan_install
from memtend.setup.hook_commands import hook_commands
from memtend.setup.hooks import own_command, take_steps
from memtend.setup.init import about_the_source
from memtend.setup.kit_merging import plan_upgrade
from memtend.setup.layouts import missing_inboxes, with_current_hedging
from memtend.setup.mcp_settings import register_server
from memtend.setup.settings_files import SettingsFiles
from memtend.setup.source import Source, source_from

_OLD_PIN = (
    "The pins have not moved, since this memtend does not know which commit it was built from. pre-commit, "
    "the workflows and fresh clones go on with the old version until you run `memtend upgrade --rev COMMIT`."
)


def upgrade(
    checker: Checker, keep: Sequence[str], source: str | None, rev: str | None, *, dry_run: bool
) -> Outcome:
    workspace = checker.workspace
    with writing_lock(workspace):
        root, git = workspace.root, workspace.required_git()
        stored = read_file(root, RECORD_PATH)
        if stored is None:
            raise UsageError(
                f"there is no `{RECORD_PATH}`, so the kit did not set this repo up. Run `memtend init`."
            )
        record, version = read_record(stored), checker.worktree()
        pin = _source(record, source, rev)
        choices = record.choices._replace(
            source=pin or record.choices.source, language=version.config.language
        )
        merged = plan_upgrade(git, root, record, choices, list(map(workspace.relative, keep)))
        hooked = (agent for agent in choices.agents if agent in SETTINGS_FILES)
        hooks = {key: command for agent in hooked for key, command in hook_commands(agent).items()}
        others = [each for each in _others(version, record, choices) if each.content != each.expected]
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
        *([_OLD_PIN] if plan and choices.source and not pin else about_the_source(choices)),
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
    return source


def _others(version: Version, record: Record, choices: Choices) -> Iterator[FileChange]:
    root = version.workspace.root
    if choices.source and (content := read_file(root, PRE_COMMIT_PATH)):
        yield FileChange(PRE_COMMIT_PATH, content, repinned(content, record.choices.source, choices.source))
    yield from (FileChange(path, None, b"") for path in missing_inboxes(choices, version.snapshot))
    if (config := read_file(root, CONFIG_PATH)) and choices.layout == "team":
        yield FileChange(CONFIG_PATH, config, with_current_hedging(config))
    settings = SettingsFiles(root)
    for agent in (each for each in SETTINGS_FILES if installed_events(root, each) or each in choices.agents):
        # What the kit once wrote and is gone, the owner has taken out.
        had = [key.partition(" ")[2] for key in record.hooks if key.startswith(f"{agent} ")]
        if (root / SETTINGS_FILES[agent]).is_file():
            add_hooks(settings, agent, earlier=record.hooks.values(), but=had)
            if len(had) < len(hook_commands(agent)):
                register_server(settings, agent)
    yield from settings.plan
