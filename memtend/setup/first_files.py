"""The files that `init` writes or adds to once. From then on they are the owner's."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

from memtend.config.settings import AUTO_SYNC, CONFIG_PATH, FORGOTTEN_PATH, KIT_RECORD_PATH, Config
from memtend.engine.checker import Checker
from memtend.git.workspace import Workspace
from memtend.kit import template
from memtend.model.errors import RefusedError
from memtend.model.message import Message, translated
from memtend.model.wording import listed
from memtend.parse.strict_yaml import YamlError, load_yaml
from memtend.parse.text import decode
from memtend.repo.collections import files_of
from memtend.repo.version import Version
from memtend.setup.layouts import bridges, kit_files, layout_config, seed_files
from memtend.setup.planned_files import PlannedFiles, appended, with_missing_lines
from memtend.setup.pre_commit import PRE_COMMIT_PATH, with_memtend
from memtend.setup.record import Choices
from memtend.setup.survey import OWN_MAINTENANCE_LOG, Survey
from memtend.setup.yaml_editing import edited

_SECTION = r"(?m)^(?:#.*\n)*(\w+):.*\n(?:(?: .*)?\n)*"
"""A top-level key of the kit's config, with the comments above it."""


def plan_first_files(
    checker: Checker, files: PlannedFiles, survey: Survey, choices: Choices, timezone: str | None
) -> list[str]:
    """Plan the config, the first notes and logs, and git's files. Return what the owner should know."""
    version, remarks = survey.version, []
    content, differing = with_missing_sections(files.read(CONFIG_PATH), _config(survey, choices, timezone))
    files.write(CONFIG_PATH, content)
    if differing:
        remarks.append(f"`{CONFIG_PATH}` keeps its own {listed(differing)}.")
    configured = checker.version(version.snapshot.with_files({CONFIG_PATH: content}))
    today = configured.config.now(checker.today).date()

    seeds = seed_files(choices, today) or bridges(choices, version.snapshot.nodes, survey.indexes)
    for path, text in seeds.items():
        files.create(path, text)
    if kept := [path for path, text in seeds.items() if text and files.holds_other_than(path, text)]:
        remarks.append(f"Kept your own {listed(kept)} in place of the layout's.")
    if not _record_checkup(files, configured, today, choices.language):
        remarks.append("No check-up is recorded. Run `memtend add maintenance agent=NAME summary=TEXT`.")
    if logs := survey.unguarded_logs(configured.config):
        remarks.append(
            f"Rows of {listed(logs, limit=5)} can be edited. To guard a log that only grows, add "
            f"`NAME: {{files: PATH, append_only: true}}` under `collections` in `{CONFIG_PATH}`."
        )
    _extend_gits_files(files, configured, choices)
    if extended := with_memtend(files.read(PRE_COMMIT_PATH), choices.source):
        files.write(PRE_COMMIT_PATH, extended)
    else:
        remarks.append(f"`{PRE_COMMIT_PATH}` could not be added to. The git hooks work without it.")
    return remarks


def with_missing_sections(content: bytes | None, config: str) -> tuple[bytes, list[str]]:
    """Return the owner's config with the kit's sections that it lacks, and the keys in which they differ."""
    if content is None:
        return config.encode(), []
    own, kits = load_yaml(decode(content)).value or {}, load_yaml(config).value
    missing = {key: value for key, value in kits.items() if key not in own}
    differing = [key for key in kits if key in own and own[key] != kits[key]]
    # Appended as text, each section keeps its comment.
    sections = "".join(section[0] for section in re.finditer(_SECTION, config) if section[1] in missing)
    extended = appended(content, sections.splitlines())
    with suppress(YamlError):
        if load_yaml(decode(extended)).value == own | missing:
            return extended, differing
    if merged := edited(content, lambda document: document.update(missing)):
        return merged, differing
    raise RefusedError(
        f"`{CONFIG_PATH}` is written in a way that cannot be added to. Give each key its own line."
    )


def _config(survey: Survey, choices: Choices, timezone: str | None) -> str:
    lines = ["version: 1", f"agents: [{', '.join(choices.agents)}]"]
    if timezone:
        lines.append(f"timezone: {timezone}")
    if choices.language != "en":
        lines.append(f"language: {choices.language}")
    if include := survey.include(choices.home):
        lines += ["# Only the memory is checked, and not the code around it.", f"include: {_flow(include)}"]
    elif survey.version.config.include is None:
        lines += ["# The agents' hooks fetch and save by themselves. These branches land unasked.", AUTO_SYNC]
    if choices.layout != "none":
        return "\n".join([*lines, layout_config(choices)])
    lines.append("# What each agent reads at every start. `memtend budget` shows the figures.")
    lines.append(f"startup: {{tokens: {survey.startup_tokens()}}}")
    for key, members in (("budgets", survey.budgets()), ("collections", survey.collections())):
        if members:
            lines += [f"{key}:", *(f"  {_flow(name)}: {_flow(value)}" for name, value in members.items())]
    return "\n".join([*lines, ""])


def _flow(value: object) -> str:
    """Write a value as YAML on one line: JSON, with bare keys."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(member)}" for key, member in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def _record_checkup(files: PlannedFiles, version: Version, today: date, language: str) -> bool:
    """Start the log of check-ups if there is none. Return False if the config names no one file for it."""
    if files_of(version, "maintenance"):
        return True
    log = version.config.collection_named("maintenance")
    path = OWN_MAINTENANCE_LOG if log.holds(OWN_MAINTENANCE_LOG) else log.files.patterns[0].lstrip("/")
    if not path.endswith(".jsonl") or set(path) & set("*?[{"):
        return False
    row = {
        "date": str(today),
        "agent": "memtend",
        "summary": translated(Message("setup.summary"), language),
        "setup": True,
    }
    files.create(path, f"{json.dumps(row, ensure_ascii=False)}\n")
    return True


def _extend_gits_files(files: PlannedFiles, version: Version, choices: Choices) -> None:
    workspace, home = version.workspace, choices.home
    if home and choices.layout != "none" and workspace.is_ignored(home):
        raise RefusedError(f"git ignores `{home}`, so nothing was written. Choose another `--folder`.")
    # The agents' own folders may well be ignored on purpose.
    paths = [*kit_files(choices), *(change.path for change in files.plan), KIT_RECORD_PATH]
    memory = (path for path in paths if not path.startswith(".") or path.startswith(".memtend"))
    exceptions = _ignore_exceptions(workspace, (path for path in memory if not files.is_on_disk(path)))
    ignored = [*template("config/gitignore.in").split(), *exceptions]
    for path, title, lines in (
        (".gitattributes", "Two clones can append to a log at once.", _union_merges(version.config)),
        (".gitignore", "Logins, transcripts and agents' state stay out of memory.", ignored),
    ):
        files.write(path, with_missing_lines(files.read(path), title, lines))


def _ignore_exceptions(workspace: Workspace, paths: Iterable[str]) -> Iterator[str]:
    """Yield the rules that let some files into git, and nothing beside them. Code repos ignore `logs/`."""
    for path in filter(workspace.is_ignored, paths):
        folder = posixpath.dirname(path)
        if folder and workspace.is_ignored(f"{folder}/"):
            yield from (f"!/{folder}/", f"/{folder}/*")
            if folder.endswith("logs") and not (workspace.root / folder / "archive").exists():
                yield f"!/{folder}/archive/"
        yield f"!/{path}"


def _union_merges(config: Config) -> list[str]:
    """Return the attributes for a clone that lacks the merge driver. A union would mix up two sections."""
    logs = [log for log in config.all_collections if log.append_only or log.name == "maintenance"]
    logs = [log for log in logs if log.entry != "section"]
    globs = [*(glob for log in logs for glob in log.files.patterns if glob[0] != "!"), f"/{FORGOTTEN_PATH}"]
    return [f"{glob.replace(' ', '[[:space:]]')} merge=union" for glob in globs if not set(glob) & set("{}")]
