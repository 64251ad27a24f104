"""Works out what an agent loads when it starts: which files, in what order, and cut where."""

import fnmatch
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from memtend.agents import cuts, facts
from memtend.agents.facts import AGENTS, Step
from memtend.agents.imports import Importer
from memtend.agents.in_use import claude_indexes, hermes_homes, is_hermes_home, openclaw_workspaces
from memtend.agents.loading import Loaded, Loading, Omitted
from memtend.agents.tree import Tree
from memtend.git.snapshot import ancestors, join
from memtend.model.wording import quoted
from memtend.parse.toml import load_toml

_CODEX_CONFIG = ".codex/config.toml"


class Loader:
    def __init__(self, name: str, tree: Tree, overrides: Mapping[str, int]) -> None:
        """`overrides` has the limits that the config sets for the agent."""
        self._name, self._agent, self._tree = name, AGENTS[name], tree
        self._omitted: list[Omitted] = []
        if name == "codex":
            stated = self._codex_settings.get("project_doc_max_bytes")
            if type(stated) is int and stated >= 0:
                overrides = {"total_bytes": stated, **overrides}
        self._limits = {
            key: limit._replace(amount=int(overrides.get(key, limit.amount)))
            for key, limit in self._agent.limits.items()
        }
        hops = self._limits.get("import_hops")
        self._importer = Importer(tree, self._agent.imports, hops.amount if hops else None)

    def load(self) -> Loading:
        files, elsewhere = self._started_in(""), []
        known = {file.path for file in files}
        for folder in self._other_starts():
            for file in self._started_in(folder):
                if file.path not in known:
                    known.add(file.path)
                    elsewhere.append(file._replace(why=f"{file.why}, for work in {quoted(f'{folder}/')}"))
        if self._name == "claude":
            indexes = self._claude_indexes(imported=known)
            files += indexes[:1]
            elsewhere += (index._replace(why="auto-memory index of another project") for index in indexes[1:])
            known |= {index.path for index in indexes}
            lazy = [Loaded(path, "") for path in self._tree.matching(facts.CLAUDE_RULES) if path not in known]
            self._omitted += (missed for missed in self._importer.expand(lazy)[1] if missed.severity)
        for step in self._agent.steps:
            if step.is_on_demand:
                elsewhere += self._cut([Loaded(path, step.why) for path in self._chosen(step, "")])
        omitted = dict.fromkeys([*self._omitted, *self._never_read()])
        return Loading(self._name, files, elsewhere, [file for file in omitted if file.path not in known])

    def _other_starts(self) -> list[str]:
        """Return the folders below the root in which the agent would load something else."""
        if self._name == "openclaw":
            return openclaw_workspaces(self._tree)
        if self._name == "hermes":
            return hermes_homes(self._tree)
        folders = {folder for name in self._agent.nested for folder in self._tree.folders_with(name)}
        return sorted(folders - {".claude", *openclaw_workspaces(self._tree)})

    def _started_in(self, folder: str) -> list[Loaded]:
        chain = ancestors(f"{folder}/")[::-1] if folder and self._agent.nested else [folder]
        roots = {file.path: file for place in chain for file in self._files_in(place)}
        files, missed = self._importer.expand(list(roots.values()))
        self._omitted += missed
        included = {
            path: Loaded(path, f"included by {quoted(file.path)}")
            for file in files
            for path in self._included_by(file.path)
            if path not in roots
        }
        return list(self._cut([*files, *included.values()]))

    def _included_by(self, source: str) -> list[str]:
        """Return the files that one pulls in by the agent's own syntax, from beside it or from the root."""
        if not self._agent.includes:
            return []
        file_at, folder = self._tree.snapshot.file_at, posixpath.dirname(source)
        names = map(str.strip, re.findall(self._agent.includes, self._tree.text(source)))
        paths = (file_at(join(folder, name)) or file_at(join("", name)) for name in names)
        return list(dict.fromkeys(filter(None, paths)))

    def _files_in(self, folder: str) -> list[Loaded]:
        found = [
            Loaded(self._tree.real(path), step.why)
            for step in self._steps(folder)
            if not step.is_on_demand
            for path in self._chosen(step, folder)
        ]
        return sorted(found, key=lambda file: file.path.endswith("CLAUDE.local.md"))

    def _steps(self, folder: str) -> Iterable[Step]:
        """Return the agent's usual steps, with those that its settings in the repo add."""
        tree, steps = self._tree, self._agent.steps
        match self._name:
            case "codex":
                listed = self._codex_settings.get("project_doc_fallback_filenames")
                names = [name for name in listed if isinstance(name, str)] if isinstance(listed, list) else []
                return [steps[0]._replace(choices=(*steps[0].choices, *map(re.escape, names)))]
            case "gemini":
                names = tree.json_strings(".gemini/settings.json", "context", "fileName")
                return [*steps, *_named_in(".gemini/settings.json", names)]
            case "opencode":
                return [*steps, *_named_in("opencode.json", _opencode_instructions(tree))]
            case "hermes" if is_hermes_home(tree, folder):
                own = Step("persona", (r"SOUL\.md",)), Step("its own memory", (facts.HERMES_MEMORY,))
                return [*own, *steps]
        return steps

    def _chosen(self, step: Step, folder: str) -> list[str]:
        """Return the files of a step's first choice that exists, and note those that it hides."""
        tree = self._tree
        choices = [paths for pattern in step.choices if (paths := tree.matching(pattern, folder))]
        if not self._agent.empty_file_hides:
            choices = [paths for paths in choices if any(tree.text(path).strip() for path in paths)]
        if not choices:
            return []
        chosen, first = choices[0], choices[0][0]
        hidden = [tree.real(path) for paths in choices[1:] for path in paths if tree.text(path).strip()]
        for path in hidden:
            if tree.text(first).strip():
                self._omitted.append(Omitted(path, f"{quoted(first)} is loaded in its place"))
            else:
                why = f"{quoted(first)} takes its place, although that is empty"
                self._omitted.append(Omitted(path, why, "error", "Delete the empty file.", (first, 0)))
        return [
            path for path in chosen if not (step.unless and re.search(step.unless, tree.front_matter(path)))
        ]

    def _cut(self, files: list[Loaded]) -> Iterable[Loaded]:
        tree, limits = self._tree, self._limits
        match self._name:
            case "claude":
                return (cuts.claude_file(tree, file, limits) for file in files)
            case "codex":
                return cuts.codex_chain(tree, files, limits)
            case "openclaw":
                return cuts.openclaw_workspace(tree, files, limits)
            case "hermes":
                dropped = {file.path: why for file in files if (why := cuts.hermes_drops(tree, file.path))}
                self._omitted += dropped.values()
                return (cuts.hermes_file(tree, file, limits) for file in files if file.path not in dropped)
            case "copilot":
                return {tree.text(file.path).strip(): file for file in files}.values()
            case "windsurf":
                return (
                    cuts.at_the_end(tree, file, limits) if "/rules/" in file.path else file for file in files
                )
            case "antigravity":
                return (cuts.at_the_end(tree, file, limits, self._included_by(file.path)) for file in files)
            case "serena":
                return (cuts.whole_or_nothing(tree, file, limits) for file in files)
            case "letta":
                return cuts.letta_memory(tree, files, limits)
        return files

    def _claude_indexes(self, imported: set[str]) -> list[Loaded]:
        # An index that is imported is loaded whole.
        paths = dict.fromkeys(map(self._tree.real, claude_indexes(self._tree)))
        return [
            cuts.claude_index(self._tree, Loaded(path, "auto-memory index"), self._limits)
            for path in paths
            if path not in imported
        ]

    def _never_read(self) -> Iterator[Omitted]:
        if self._name == "openclaw":
            for path in self._tree.matching(facts.OPENCLAW_RETIRED):
                yield Omitted(path, "that name is retired")
        if self._name == "cursor":
            remedy = "Rename it to `.mdc`, with `alwaysApply`, `globs` or `description` in its front matter."
            for path in self._tree.matching(facts.CURSOR_UNREAD):
                yield Omitted(path, "only `.mdc` files count as rules", "warning", remedy, (path, 0))

    @cached_property
    def _codex_settings(self) -> dict[str, object]:
        # Most repos set nothing that bears on loading, and are spared the parser's import.
        if "project_doc_" not in (text := self._tree.text(_CODEX_CONFIG)):
            return {}
        try:
            return load_toml(text)
        except (ValueError, RecursionError):
            place = (_CODEX_CONFIG, 0)
            self._omitted.append(Omitted(_CODEX_CONFIG, "it is not valid TOML", "error", "Mend it.", place))
            return {}


def _named_in(settings: str, paths: list[str]) -> list[Step]:
    return [Step(f"named in `{settings}`", (re.escape(path),)) for path in paths]


def _opencode_instructions(tree: Tree) -> list[str]:
    paths: set[str] = set()
    for settings in ("opencode.json", "opencode.jsonc"):
        for written in tree.json_strings(settings, "instructions"):
            glob = written.removeprefix("./")
            # To fnmatch, `**/` stands for one folder at least.
            for pattern in {glob, glob.replace("**/", "")}:
                paths.update(fnmatch.filter(tree.snapshot.nodes, pattern))
    return sorted(paths)
