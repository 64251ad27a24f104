"""`init`: gives a repo its first files, upgrades it from nothing, and tells the owner what is left to do."""

from collections.abc import Iterator

from memtend.config.settings import CONFIG_PATH, Config
from memtend.edit.lock import writing_lock
from memtend.engine.checker import Checker
from memtend.git.address import parse_address
from memtend.git.visibility import visibility
from memtend.model.errors import RefusedError, UsageError
from memtend.model.finding import Finding
from memtend.model.plan import Outcome
from memtend.model.wording import counted, listed
from memtend.repo.version import Version
from memtend.report.render.text import collapsed
from memtend.setup.claude_settings import keep_claudes_notes
from memtend.setup.first_files import plan_first_files
from memtend.setup.init_options import InitOptions
from memtend.setup.layouts import entry_files, kit_files
from memtend.setup.planned_files import PlannedFiles
from memtend.setup.plugins import home_plugins
from memtend.setup.record import Choices, Record, read_record
from memtend.setup.steps import take_steps
from memtend.setup.survey import Survey
from memtend.setup.upgrade import about_the_source, apply_kit

_SAVES_BY_ITSELF = (
    "`sync.auto` is on: the agents' hooks fetch at the start, and commit and push the memory after each turn."
)


def init(checker: Checker, options: InitOptions, *, dry_run: bool) -> Outcome:
    workspace = checker.workspace
    if workspace.git is None:
        raise UsageError(f"{workspace.root} is not in a git repo. Run `git init` first.")
    options.validate()
    version, files = checker.worktree(), PlannedFiles(workspace.root)
    about_remotes = list(_refuse_a_public_remote(version))
    with writing_lock(workspace):
        if earlier := read_record(workspace.root):
            choices = options.added_to(earlier.choices)
            remarks = list(_about_a_second_run(options, choices, version.config))
        else:
            survey = Survey(version, options.home(workspace))
            choices = options.first_choices(survey)
            remarks = plan_first_files(checker, files, survey, choices, options.timezone)
            earlier = Record(choices, files={}, hooks={})
        config = checker.version(version.snapshot.with_files({CONFIG_PATH: files.read(CONFIG_PATH)})).config
        choices = choices._replace(lands=config.sync.land)
        if config.sync.auto and not version.config.sync.auto:
            remarks.append(_SAVES_BY_ITSELF)
        remarks += _about_the_owners_files(files, earlier, choices)
        outcome = apply_kit(version, files, earlier, choices, dry_run=dry_run)

    # The git that answers has read `.gitignore` before it was written.
    workspace.close()
    bases = list(map(workspace.commit, workspace.parents))
    findings = checker.check(workspace.worktree(), bases, whole=True).findings
    account = [
        *_about_leaks([finding for finding in findings if finding.is_leak]),
        *_about_the_layout(choices),
        *outcome.account,
        *_connect_on_this_machine(checker.worktree(), choices, dry_run=dry_run),
        about_the_source(choices),
        *remarks,
        *about_remotes,
    ]
    if not dry_run:
        if ignored := [change.path for change in outcome.plan if workspace.is_ignored(change.path)]:
            account.append(f"Git ignores {listed(ignored, limit=5)}, so other clones will lack that.")
        account += _about_errors([finding for finding in findings if not finding.is_leak])
        account.append("Next: `memtend doctor`, a commit of all this, and `memtend sync`.")
    return outcome._replace(account=account)


def _connect_on_this_machine(version: Version, choices: Choices, *, dry_run: bool) -> Iterator[str]:
    """Make the settings that lie outside git: plugins in agents' homes, and the place of Claude's notes."""
    for plugin in home_plugins(choices.agents, version.workspace.root):
        if plugin.home.is_dir():
            yield from take_steps(plugin.install(version.workspace), dry_run=dry_run)
        else:
            yield f"{plugin.agent}: where it runs, run `memtend install-hooks --agent {plugin.agent}`."
    yield from keep_claudes_notes(version, dry_run=dry_run)


def _refuse_a_public_remote(version: Version) -> Iterator[str]:
    """Raise if a remote is public. Yield what the owner should know of the others."""
    urls = version.workspace.push_urls()
    if not urls:
        yield "There is no remote yet. Add a private one with `git remote add origin URL`."
    if version.config.visibility == "any":
        return
    for address in map(parse_address, urls):
        verdict, reason = visibility(version.workspace.required_git(), address)
        if verdict == "public":
            raise RefusedError(
                f"{address.shown} is public, so nothing was written. Make it private in its host's settings."
            )
        if verdict == "unknown":
            yield f"It is unknown whether {address.shown} is private: {reason}. `memtend doctor` says more."


def _about_a_second_run(options: InitOptions, choices: Choices, config: Config) -> Iterator[str]:
    if set(options.distinct_topics()) - set(choices.topics) or options.layout not in (None, choices.layout):
        yield "The layout and the topics stay. `memtend remember --topic NAME` adds a topic."
    if options.language not in (None, choices.language):
        yield f"Set `language: {options.language}` in `{CONFIG_PATH}`, and run `memtend upgrade`."
    if config.agents is not None and (unlisted := sorted(set(choices.agents) - set(config.agents))):
        yield f"Add {listed(unlisted)} to `agents` in `{CONFIG_PATH}`."


def _about_the_owners_files(files: PlannedFiles, earlier: Record, choices: Choices) -> Iterator[str]:
    """Name the files that the kit would have written, had the owner not had them."""
    wanted = kit_files(choices)
    kept = [
        path for path in wanted if path not in earlier.files and files.holds_other_than(path, wanted[path])
    ]
    if kept:
        yield f"Kept your own {listed(kept)} in place of the kit's."
    for path in entry_files(choices):
        if path in kept:
            yield f"Move what your `{path}` says to where it belongs, and then give it the kit's text:"
            yield from (f"  {line}" for line in wanted[path].splitlines())


def _about_leaks(leaks: list[Finding]) -> Iterator[str]:
    if leaks:
        yield "These leak. An error blocks the commit that brings it, and a push to any remote that lacks it:"
        yield from (*collapsed(leaks, 20, "`memtend check --verbose`"), "")


def _about_the_layout(choices: Choices) -> Iterator[str]:
    yield f"Layout: {choices.layout}."
    if choices.members:
        yield f"The agents are {listed(choices.members)}, and the hooks are for {listed(choices.agents)}."
        yield "In each agent's clone, `git config memtend.agent NAME` tells the hooks whose inbox to show."


def _about_errors(findings: list[Finding]) -> Iterator[str]:
    errors = [finding for finding in findings if finding.severity == "error"]
    if new := [error for error in errors if error.new]:
        yield "These are in no commit yet, so they block the next one:"
        yield from collapsed(new, 5, "`memtend check`")
    if old := len(errors) - len(new):
        yield f"{counted(old, 'older error')} will not block. `memtend report --full` lists them."
