"""`init`: sets a repo up from the kit, and tells the owner what is left to do."""

from collections.abc import Iterator
from datetime import date

from memtend.agents.protocols import SETTINGS_FILES
from memtend.config.load import time_zone_fault
from memtend.edit.lock import writing_lock
from memtend.edit.writing import apply_plan, read_file
from memtend.engine.checker import Checker
from memtend.git.address import parse_address
from memtend.model.errors import RefusedError, UsageError
from memtend.model.plan import FileChange, Outcome, Plan
from memtend.model.wording import counted, listed
from memtend.repo.version import Version
from memtend.report.render.text import collapsed
from memtend.setup.agent_hooks import APPROVALS, add_hooks
from memtend.setup.choices import RECORD_PATH, Choices, Record, read_record
from memtend.setup.first_plan import Setup
from memtend.setup.git_hooks import plan_install
from memtend.setup.hook_commands import hook_commands
from memtend.setup.hooks import own_command, take_steps
from memtend.setup.init_options import InitOptions, about_a_second_run, choices_from, folder_from
from memtend.setup.layouts import entry_files, kit_files
from memtend.setup.mcp_settings import register_server
from memtend.setup.settings_files import SettingsFiles
from memtend.setup.survey import Survey


def init(checker: Checker, options: InitOptions, today: date | None, *, dry_run: bool) -> Outcome:
    workspace = checker.workspace
    if workspace.git is None:
        raise UsageError(f"{workspace.root} is not in a git repo. Run `git init` first.")
    version = checker.worktree()
    remarks = list(_about_the_remotes(version))
    with writing_lock(workspace):
        setup, choices = _planned(version, options, today)
        plan = tuple(each for each in setup.changes.values() if each.content != each.expected)
        if not dry_run:
            apply_plan(workspace.root, plan)
    account = [*_about_leaks(checker), *(() if dry_run else _account(plan, setup, choices))]
    account += take_steps(plan_install(workspace, own_command()), dry_run=dry_run)
    account += [*_about_the_agents(plan), *setup.remarks, *about_the_source(choices), *remarks]
    return Outcome(plan, account if dry_run else [*account, *_outlook(checker, [each.path for each in plan])])


def _about_leaks(checker: Checker) -> Iterator[str]:
    for_leaks = checker.keeping(lambda rule: rule.finds_leaks)
    if for_leaks and (leaks := for_leaks.check(checker.workspace.worktree()).findings):
        yield "These are leaks. The errors block any commit or push that brings them, a first push too:"
        yield from (*collapsed(leaks, 20, "`memtend check --verbose`"), "")


def about_the_source(choices: Choices) -> Iterator[str]:
    source = choices.source
    cure = "Run `memtend upgrade --source URL --rev COMMIT` with an address that it can."
    if source is None:
        yield "This memtend's source is not known, so the pre-commit config runs the installed one."
    elif not source.is_reachable and choices.actions:
        yield f"GitHub cannot reach the source, {source.url}, so the workflows will fail. {cure}"
    elif not source.is_reachable:
        yield f"GitHub cannot reach the source, {source.url}. Without workflows, nothing needs doing."
    else:
        yield f"Pinned to {source.url} at {source.rev}."


def _planned(version: Version, options: InitOptions, today: date | None) -> tuple[Setup, Choices]:
    root = version.workspace.root
    stored = read_file(root, RECORD_PATH)
    earlier = None if stored is None else read_record(stored)
    survey = Survey(version, folder_from(version, options))
    choices = choices_from(version, options, survey, earlier)
    setup = Setup(version, choices, earlier)
    setup.add_kit_files()
    if earlier is None:
        if fault := options.timezone and time_zone_fault(options.timezone):
            raise UsageError(fault)
        zone = options.timezone or version.config.timezone
        setup.add_the_rest(survey, zone, version.config._replace(timezone=zone).now(today).date())
    else:
        setup.remarks += about_a_second_run(version, options, choices)
        if choices.layout == "team" and choices.names != earlier.choices.names:
            setup.remarks.append("`memtend upgrade` brings the new names into `AGENTS.md`.")
    setup.add_inboxes()
    hooks, settings = dict(earlier.hooks) if earlier else {}, SettingsFiles(root)
    for agent in choices.agents:
        if agent in SETTINGS_FILES and not (earlier and agent in earlier.choices.agents):
            add_hooks(settings, agent)
            register_server(settings, agent)
            hooks |= hook_commands(agent)
    setup.changes |= {each.path: each for each in settings.plan}
    # The record comes last, so that a run that was killed does not count as done.
    setup.changes[RECORD_PATH] = FileChange(
        RECORD_PATH, stored, Record(choices, setup.kit_files, hooks).encoded()
    )
    return setup, choices


def _about_the_agents(plan: Plan) -> Iterator[str]:
    written = {each.path for each in plan}
    for agent, path in SETTINGS_FILES.items():
        if path in written:
            yield f"{agent}: has its hooks. {APPROVALS[agent]}"


def _about_the_remotes(version: Version) -> Iterator[str]:
    urls = version.workspace.push_urls()
    if not urls:
        yield "There is no remote yet. Add a private one with `git remote add origin URL`."
    for address in map(parse_address, urls) if version.config.visibility != "any" else ():
        verdict, reason = version.workspace.visibility(address)
        if verdict == "public":
            raise RefusedError(
                f"{address.shown} is public, so nothing was written. Make it private in its host's settings."
            )
        if verdict == "unknown":
            yield f"It is unknown whether {address.shown} is private: {reason}. `memtend doctor` says more."


def _account(plan: Plan, setup: Setup, choices: Choices) -> Iterator[str]:
    yield f"Layout: {choices.layout}." if plan else "This repo is set up already. No file was changed."
    for verb, is_new in (("Wrote", True), ("Added to", False)):
        if paths := sorted(each.path for each in plan if (each.expected is None) == is_new):
            yield f"{verb} {listed(paths, limit=40)}."
    if plan and choices.members:
        yield f"The agents are {listed(choices.members)}, and the hooks are for {listed(choices.agents)}."
        yield "In each agent's clone, `git config memtend.agent NAME` tells the hooks whose inbox to show."
    if plan and setup.kept:
        yield f"Kept your own {listed(setup.kept)} in place of the kit's."
        for path in (each for each in entry_files(choices) if each in setup.kept):
            yield f"Move what your `{path}` says to where it belongs, and then give it the kit's text:"
            yield from (f"  {line}" for line in kit_files(choices)[path].splitlines())


def _outlook(checker: Checker, written: list[str]) -> Iterator[str]:
    workspace = checker.workspace
    # The git that answers has read `.gitignore` before it was written.
    workspace.close()
    if ignored := list(filter(workspace.is_ignored, written)):
        yield f"Git ignores {listed(ignored, limit=5)}, so other clones will lack that."
    result = checker.check(workspace.worktree(), list(map(workspace.commit, workspace.parents)))
    errors = [each for each in result.findings if each.severity == "error" and not each.is_leak]
    if new := [each for each in errors if each.new]:
        yield "These are in no commit yet, so they block the next one:"
        yield from collapsed(new, 5, "`memtend check`")
    if old := len(errors) - len(new):
        yield f"{counted(old, 'older error')} will not block. `memtend report --full` lists them."
    yield "Next: `memtend doctor`, and then commit and push."
