"""Plans what `init` writes. It replaces nothing, and a second run finds nothing left to do."""

import json
import posixpath
from collections.abc import Iterator
from datetime import date

from memtend.checks import RULES
from memtend.checks._upkeep import MAINTENANCE
from memtend.config.load import load_config
from memtend.config.settings import CONFIG_PATH, FORGOTTEN_PATH, Config
from memtend.edit.writing import read_file
from memtend.kit import template
from memtend.model.errors import RefusedError
from memtend.model.plan import FileChange
from memtend.model.wording import listed
from memtend.repo.collections import files_of
from memtend.repo.version import Version
from memtend.report.render.language import speaking
from memtend.setup.choices import Choices, Record
from memtend.setup.extending import PRE_COMMIT_PATH, with_lines, with_missing_keys, with_pre_commit_hooks
from memtend.setup.layouts import bridges, kit_files, layout_config, missing_inboxes, seed_files
from memtend.setup.survey import OWN_MAINTENANCE_LOG, Survey, as_flow


class Setup:
    def __init__(self, version: Version, choices: Choices, earlier: Record | None) -> None:
        self._version, self._choices = version, choices
        self.changes: dict[str, FileChange] = {}
        self.kept: list[str] = []
        """The files that the kit has too, and that were there."""
        self.remarks: list[str] = []
        self.kit_files = dict(earlier.files) if earlier else {}

    def add_kit_files(self) -> None:
        """One that an earlier run wrote is left to `upgrade`, and stays away if the owner has deleted it."""
        for path, text in kit_files(self._choices).items():
            if path not in self.kit_files and self._create(path, text):
                self.kit_files[path] = text

    def add_the_rest(self, survey: Survey, timezone: str | None, today: date) -> None:
        seeds = seed_files(self._choices, today) or bridges(
            self._choices, self._version.snapshot.nodes, survey.indexes
        )
        for path, text in seeds.items():
            self._create(path, text)
        config = self._add_config(survey, timezone)
        self._record_checkup(config, today)
        self._add_pre_commit()
        self._extend(".gitattributes", "Two clones can append to a log at once.", _union_lines(config))
        lines = [*template("config/gitignore.in").split(), *self._exceptions([*seeds, *self._layouts_own()])]
        self._extend(".gitignore", "Logins, transcripts and agents' state stay out of memory.", lines)

    def add_inboxes(self) -> None:
        for path in missing_inboxes(self._choices, self._version.snapshot):
            self._create(path, "")

    def _create(self, path: str, text: str) -> bool:
        file = self._version.workspace.root / path
        if not (file.exists() or file.is_symlink()):
            self.changes[path] = FileChange(path, None, text.encode())
        elif text and (not file.is_file() or file.read_bytes() != text.encode()):
            self.kept.append(path)
        return path not in self.kept

    def _add_config(self, survey: Survey, timezone: str | None) -> Config:
        version, choices = self._version, self._choices
        head = [
            "version: 1",
            f"agents: [{', '.join(choices.agents)}]",
            *[f"timezone: {timezone}"] * bool(timezone),
            *[f"language: {choices.language}"] * (choices.language != "en"),
        ]
        if include := survey.include(choices.home):
            head.append(
                f"# Only the memory is checked, and not the code around it.\ninclude: {as_flow(include)}"
            )
        body = _fitted_config(survey) if choices.layout == "none" else layout_config(choices)
        existing = read_file(version.workspace.root, CONFIG_PATH)
        content, differing = with_missing_keys(existing, "\n".join(head) + f"\n{body}")
        if differing:
            self.remarks.append(f"`{CONFIG_PATH}` keeps its own {listed(differing)}.")
        self.changes[CONFIG_PATH] = FileChange(CONFIG_PATH, existing, content)
        return load_config(
            version.snapshot.with_files({CONFIG_PATH: content}), [each.id for each in RULES], version.reader
        )

    def _record_checkup(self, config: Config, today: date) -> None:
        """A log that is there is one of the owner's records, and is not added to."""
        if files_of(self._version.with_config(config), MAINTENANCE):
            return
        collection = config.collection_named(MAINTENANCE)
        path = (
            OWN_MAINTENANCE_LOG
            if collection.holds(OWN_MAINTENANCE_LOG)
            else collection.files.patterns[0].lstrip("/")
        )
        row = {
            "date": str(today),
            "agent": "memtend",
            "summary": speaking(self._choices.language)("Set memtend up"),
            "setup": True,
        }
        if path.endswith(".jsonl") and not set(path) & set("*?[{"):
            self._create(path, f"{json.dumps(row, ensure_ascii=False)}\n")
        else:
            self.remarks.append(
                "No check-up is recorded. Run `memtend add maintenance agent=NAME summary=TEXT`."
            )

    def _add_pre_commit(self) -> None:
        existing = read_file(self._version.workspace.root, PRE_COMMIT_PATH)
        if extended := with_pre_commit_hooks(existing, self._choices.source):
            self.changes[PRE_COMMIT_PATH] = FileChange(PRE_COMMIT_PATH, existing, extended)
        else:
            self.remarks.append(f"`{PRE_COMMIT_PATH}` could not be added to. The git hooks work without it.")

    def _extend(self, path: str, title: str, lines: list[str]) -> None:
        existing = read_file(self._version.workspace.root, path)
        self.changes[path] = FileChange(path, existing, with_lines(existing, f"memtend: {title}", lines))

    def _layouts_own(self) -> list[str]:
        return [path for path in self.changes if not path.startswith(".") or path.startswith(".memtend")]

    def _exceptions(self, paths: list[str]) -> Iterator[str]:
        """A code repo often ignores `logs/`. Only the kit's files are let in, and none of the owner's."""
        workspace, home = self._version.workspace, self._choices.home
        if home and self._choices.layout != "none" and workspace.is_ignored(home):
            raise RefusedError(f"git ignores `{home}`, so nothing was written. Choose another `--folder`.")
        for path in filter(self._version.is_left_out_by_git, paths):
            folder = posixpath.dirname(path)
            if folder and workspace.is_ignored(f"{folder}/"):
                yield from (f"!/{folder}/", f"/{folder}/*")
                if folder.endswith("logs") and not workspace.lies_on_disk(f"{folder}/archive"):
                    yield f"!/{folder}/archive/"
            yield f"!/{path}"


def _fitted_config(survey: Survey) -> str:
    lines = [
        "# What each agent reads at every start. `memtend budget` shows the figures.",
        f"startup: {{tokens: {survey.startup_tokens()}}}",
    ]
    for key, values in (("budgets", survey.budgets()), ("collections", survey.collections())):
        lines += [f"{key}:"] * bool(values)
        lines += [f"  {as_flow(name)}: {as_flow(each)}" for name, each in values.items()]
    return "".join(f"{line}\n" for line in lines)


def _union_lines(config: Config) -> list[str]:
    logs = (each for each in config.all_collections if each.append_only or each.name == MAINTENANCE)
    globs = [*(glob for each in logs for glob in each.files.patterns if glob[0] != "!"), f"/{FORGOTTEN_PATH}"]
    return [f"{glob.replace(' ', '[[:space:]]')} merge=union" for glob in globs if not set(glob) & set("{}")]
