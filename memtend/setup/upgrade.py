"""Brings a repo from what the kit last wrote to what it writes now. `init` does the same from nothing."""

import re
import shlex
from collections.abc import Container, Iterator, Sequence

from memtend import migrations
from memtend.agents.protocols import IN_THE_REPO, SETTINGS_FILES, TRIGGERS, WITH_A_HOME
from memtend.config.settings import AUTO_SYNC, CONFIG_PATH, KIT_RECORD_PATH
from memtend.edit.lock import writing_lock
from memtend.edit.saved_text import SavedText
from memtend.edit.writing import apply_plan
from memtend.engine.checker import Checker
from memtend.git.git import Git
from memtend.kit import template
from memtend.leaks.credentials import without_credentials
from memtend.model.errors import UsageError
from memtend.model.plan import Outcome
from memtend.model.wording import listed
from memtend.parse.text import decode
from memtend.repo.version import Version
from memtend.setup import git_hooks
from memtend.setup.agent_hooks import APPROVALS, add_hooks
from memtend.setup.claude_settings import keep_claudes_notes
from memtend.setup.hook_commands import command_for, installed_events
from memtend.setup.layouts import kit_files, missing_inboxes
from memtend.setup.mcp_server import is_registered, register_server
from memtend.setup.planned_files import PlannedFiles
from memtend.setup.plugins import home_plugins, opencode_plugin
from memtend.setup.pre_commit import PRE_COMMIT_PATH, repinned
from memtend.setup.record import Choices, Record, read_record
from memtend.setup.source import next_source
from memtend.setup.steps import take_steps
from memtend.setup.survey import is_a_code_repo

_CLASH = r"(?ms)^<<<<<<< yours\n.*?^>>>>>>> the kit's\n"
_OPENCODE_KEY = "opencode plugin"
_OLD_PIN = (
    "The pins have not moved, since this memtend does not know which commit it was built from. pre-commit, "
    "the workflows and fresh clones go on with the old version until you run `memtend upgrade --rev COMMIT`."
)


def upgrade(
    checker: Checker, keep: Sequence[str], source: str | None, rev: str | None, *, dry_run: bool
) -> Outcome:
    workspace = checker.workspace
    with writing_lock(workspace):
        earlier, version = read_record(workspace.root), checker.worktree()
        if earlier is None:
            raise UsageError(
                f"there is no `{KIT_RECORD_PATH}`, so the kit did not set this repo up. Run `memtend init`."
            )
        pin = next_source(earlier.choices.source, source, rev)
        choices = earlier.choices._replace(
            source=pin or earlier.choices.source,
            language=version.config.language,
            lands=version.config.sync.land,
        )
        kept = list(map(workspace.relative, keep))
        outcome = apply_kit(version, PlannedFiles(workspace.root), earlier, choices, kept, dry_run=dry_run)
    about_pins = _OLD_PIN if outcome.plan and choices.source and not pin else about_the_source(choices)
    outdated = (
        plugin
        for plugin in home_plugins(WITH_A_HOME, workspace.root)
        if plugin.is_installed and not plugin.is_current
    )
    on_this_machine = [
        *take_steps((step for plugin in outdated for step in plugin.install(workspace)), dry_run=dry_run),
        *keep_claudes_notes(version, dry_run=dry_run),
    ]
    return outcome._replace(
        account=[*outcome.account, *on_this_machine, *about_auto_sync(version), about_pins]
    )


def about_auto_sync(version: Version) -> list[str]:
    """Suggest the line that saves without the model, in a repo of memory alone that has not decided."""
    if ("sync",) in version.config.lines or is_a_code_repo(version):
        return []
    return [
        f"To have the agents' hooks fetch and save by themselves, add this to `{CONFIG_PATH}`: {AUTO_SYNC}"
    ]


def apply_kit(
    version: Version,
    files: PlannedFiles,
    earlier: Record,
    choices: Choices,
    keep: Container[str] = (),
    *,
    dry_run: bool,
) -> Outcome:
    """Add the kit's changes to what is planned in `files`, write it all, and install the git hooks."""
    workspace = version.workspace
    texts, clashes = _merge_kit_files(workspace.required_git(), files, earlier, choices, keep)
    for path in missing_inboxes(choices, version.snapshot):
        files.create(path, "")
    _renew_configs(files, earlier.choices, choices)
    _renew_agent_hooks(files, earlier, choices)
    # The record comes last, so that a run that was killed does not count as done.
    files.write(KIT_RECORD_PATH, Record(choices, texts, _hooks_for_the_record(choices)).encoded())
    if not dry_run:
        apply_plan(workspace.root, files.plan)
    account = [
        *_about_the_files(files, earlier),
        *take_steps(git_hooks.plan_install(workspace), dry_run=dry_run),
        *_about_clashes(clashes),
    ]
    if not (files.plan or clashes):
        account.append("The kit's files are up to date. No file was changed.")
    return Outcome(files.plan, account, left_alone=list(clashes))


def about_the_source(choices: Choices) -> str:
    source = choices.source
    if source is None:
        return "This memtend's source is not known, so the pre-commit config runs the installed one."
    if source.is_reachable:
        return f"Pinned to {source.url} at {source.rev}."
    if not choices.actions:
        return f"GitHub cannot reach the source, {source.url}. Without workflows, nothing needs doing."
    remedy = "Run `memtend upgrade --source URL --rev COMMIT` with an address that it can."
    return f"GitHub cannot reach the source, {source.url}, so the workflows will fail. {remedy}"


def _merge_kit_files(
    git: Git, files: PlannedFiles, earlier: Record, choices: Choices, keep: Container[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Plan the kit's own files. Return their texts for the record, and the lines that clash in each."""
    texts, clashes = dict(earlier.files), {}
    for path, new in kit_files(choices).items():
        old = earlier.files.get(path)
        if old is None:
            # A file that was there before the kit is the owner's, and stays out of the record.
            if not files.holds_other_than(path, new):
                files.create(path, new)
                texts[path] = new
        elif old != new and not (files.root / path).is_symlink():
            own = files.read(path)
            if own is not None and path not in keep:
                labels = ("yours", "before", "the kit's")
                merged = git.merged_text(decode(own, "surrogateescape"), old, new, labels)
                if clashing := "".join(re.findall(_CLASH, merged)):
                    # The record keeps the old text, so the next run tells of it again.
                    clashes[path] = clashing
                    continue
                lines = merged.removesuffix("\n").split("\n")
                files.write(path, SavedText.of(own).with_lines(lines).encoded())
            texts[path] = new
    return texts, clashes


def _renew_configs(files: PlannedFiles, was: Choices, now: Choices) -> None:
    """Change in the owner's configs what still stands as the kit wrote it."""
    if was.source and now.source and was.source != now.source and (content := files.read(PRE_COMMIT_PATH)):
        files.write(PRE_COMMIT_PATH, repinned(content, was.source, now.source))
    if now.layout == "team" and (config := files.read(CONFIG_PATH)):
        hedging = template("config/hedging.in").strip()
        files.write(CONFIG_PATH, config.replace(migrations.FIRST_HEDGING.encode(), hedging.encode()))


def _renew_agent_hooks(files: PlannedFiles, earlier: Record, choices: Choices) -> None:
    """Plan the agents' hooks and their MCP server."""
    for agent, path in SETTINGS_FILES.items():
        # What the kit once wrote and is gone, the owner has taken out.
        written = [event for event in TRIGGERS[agent] if f"{agent} {event}" in earlier.hooks]
        if written and not files.is_on_disk(path):
            continue
        if agent in choices.agents or installed_events(files.root, agent):
            add_hooks(files, agent, earlier=earlier.hooks.values(), only_renew=written)
            if len(written) < len(TRIGGERS[agent]) or is_registered(files.root, agent):
                register_server(files, agent)
    is_new = "opencode" in choices.agents and _OPENCODE_KEY not in earlier.hooks
    if is_new or installed_events(files.root, "opencode"):
        files.write(IN_THE_REPO["opencode"], opencode_plugin(linked=False))


def _hooks_for_the_record(choices: Choices) -> dict[str, str]:
    hooks = {
        f"{agent} {event}": command_for(agent, event)
        for agent in choices.agents
        for event in TRIGGERS.get(agent, ())
    }
    if "opencode" in choices.agents:
        hooks[_OPENCODE_KEY] = IN_THE_REPO["opencode"]
    return hooks


def _about_the_files(files: PlannedFiles, earlier: Record) -> Iterator[str]:
    if added := sorted(change.path for change in files.plan if change.expected is None):
        yield f"Wrote {listed(added, limit=40)}."
    before = {change.path: change.expected for change in files.plan if change.expected is not None}
    if before:
        yield f"Updated {listed(sorted(before), limit=40)}."
    merged = [path for path in before if path in earlier.files]
    if edited := [path for path in merged if decode(before[path], "replace") != earlier.files[path]]:
        yield f"Your edits to {listed(edited, limit=40)} are kept."
    for agent, path in IN_THE_REPO.items():
        if files.changes(path):
            yield f"{agent}: has its hooks. {APPROVALS[agent]}"


def _about_clashes(clashes: dict[str, str]) -> Iterator[str]:
    for path, lines in clashes.items():
        yield f"{path}: left alone, since you and the kit have changed the same lines:"
        yield from (f"  {line}" for line in without_credentials(lines).splitlines())
        yield f"  Take what you want of the kit's, and then run `memtend upgrade --keep {shlex.quote(path)}`."
