"""Works out what an agent loads when it starts: which files, in what order, and cut where."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

from memtend.agents import cuts, facts, own_settings
from memtend.agents.facts import AGENTS, Step
from memtend.agents.imports import Importer
from memtend.agents.in_use import claude_indexes, is_hermes_home, openclaw_workspaces
from memtend.agents.loading import Loaded, Loading, Omitted
from memtend.agents.tree import Tree
from memtend.git.snapshot import ancestors, join
from memtend.model.wording import quoted

_NESTED_ENTRY_FILES = {
    "claude": ["CLAUDE.md"],
    "codex": ["AGENTS.md", "AGENTS.override.md"],
    "gemini": ["GEMINI.md"],
}


def loading_of(name: str, tree: Tree, overrides: Mapping[str, int]) -> Loading:
    return _Loader(name, tree, overrides).load()


class _Loader:
    def __init__(self, name: str, tree: Tree, overrides: Mapping[str, int]) -> None:
        self._name, self._agent, self._tree = name, AGENTS[name], tree
        if name == "codex" and (stated := own_settings.codex_limit(tree)) is not None:
            overrides = {"total_bytes": stated, **overrides}
        self._limits = {
            key: limit._replace(amount=int(overrides.get(key, limit.amount)))
            for key, limit in self._agent.limits.items()
        }
        hops = self._limits.get("import_hops")
        self._importer = Importer(tree, self._agent.imports, hops.amount if hops else None)
        self._omitted: list[Omitted] = []

    def load(self) -> Loading:
        loading = Loading(self._name, self._started_in(""), [], [])
        known = {each.path for each in loading.files}
        for folder in self._other_starts():
            for each in self._started_in(folder):
                if each.path not in known:
                    known.add(each.path)
                    loading.elsewhere.append(
                        each._replace(why=f"{each.why}, for work in {quoted(f'{folder}/')}")
                    )
        if self._name == "claude":
            self._add_indexes(loading, known)
            on_demand = [
                Loaded(path, "") for path in self._tree.matching(facts.CLAUDE_RULES) if path not in known
            ]
            self._omitted += [each for each in self._importer.expand(on_demand)[1] if each.severity]
        for step in (each for each in self._agent.steps if each.is_on_demand):
            loading.elsewhere.extend(self._cut([Loaded(path, step.why) for path in self._chosen(step, "")]))
        missed = dict.fromkeys([*self._omitted, *self._never_read()])
        loading.omitted.extend(each for each in missed if each.path not in known)
        return loading

    def _other_starts(self) -> list[str]:
        if self._name == "openclaw":
            return openclaw_workspaces(self._tree)
        if self._name == "hermes":
            return [each for each in self._tree.folders_with("SOUL.md") if is_hermes_home(self._tree, each)]
        names = _NESTED_ENTRY_FILES.get(self._name, [])
        folders = {folder for name in names for folder in self._tree.folders_with(name)}
        return sorted(folders - {".claude", *openclaw_workspaces(self._tree)})

    def _started_in(self, folder: str) -> list[Loaded]:
        chain = (
            [folder] if self._name in ("openclaw", "hermes") or not folder else ancestors(f"{folder}/")[::-1]
        )
        roots = {each.path: each for step in chain for each in self._files_in(step)}
        files, missed = self._importer.expand(list(roots.values()))
        self._omitted += missed
        included = [each for file in files for each in self._included_by(file.path)]
        return list(
            self._cut([*files, *{each.path: each for each in included if each.path not in roots}.values()])
        )

    def _included_by(self, source: str) -> list[Loaded]:
        named = re.findall(self._agent.includes, self._tree.text(source)) if self._agent.includes else []
        places = (
            [join(folder, each.strip()) for folder in (posixpath.dirname(source), "")] for each in named
        )
        found = (next(filter(None, map(self._tree.snapshot.file_at, each)), None) for each in places)
        return [Loaded(path, f"included by {quoted(source)}") for path in dict.fromkeys(found) if path]

    def _files_in(self, folder: str) -> list[Loaded]:
        found = [
            Loaded(self._tree.real(path), step.why)
            for step in self._steps(folder)
            if not step.is_on_demand
            for path in self._chosen(step, folder)
        ]
        return sorted(found, key=lambda each: each.path.endswith("CLAUDE.local.md"))

    def _steps(self, folder: str) -> Iterable[Step]:
        steps = self._agent.steps
        if self._name == "codex":
            fallbacks = map(re.escape, own_settings.codex_fallbacks(self._tree))
            return [steps[0]._replace(choices=(*steps[0].choices, *fallbacks))]
        if self._name == "gemini":
            names = own_settings.gemini_names(self._tree)
            return [*steps, *(Step("named in `.gemini/settings.json`", (re.escape(each),)) for each in names)]
        if self._name == "opencode":
            named = own_settings.opencode_instructions(self._tree)
            return [*steps, *(Step("named in `opencode.json`", (re.escape(each),)) for each in named)]
        if self._name == "hermes" and is_hermes_home(self._tree, folder):
            return [Step("persona", (r"SOUL\.md",)), Step("its own memory", (facts.HERMES_MEMORY,)), *steps]
        return steps

    def _chosen(self, step: Step, folder: str) -> list[str]:
        tree = self._tree
        choices = [found for pattern in step.choices if (found := tree.matching(pattern, folder))]
        if not self._agent.empty_file_hides:
            choices = [found for found in choices if any(tree.text(path).strip() for path in found)]
        if not choices:
            return []
        hider = choices[0][0]
        for path in (path for found in choices[1:] for path in found if tree.text(path).strip()):
            if tree.text(hider).strip():
                self._omitted.append(Omitted(tree.real(path), f"{quoted(hider)} is loaded in its place"))
            else:
                why = f"{quoted(hider)} takes its place, although that is empty"
                self._omitted.append(
                    Omitted(tree.real(path), why, "error", "Delete the empty file.", (hider, 0))
                )
        return [
            path
            for path in choices[0]
            if not (step.unless and re.search(step.unless, tree.front_matter(path)))
        ]

    def _cut(self, files: list[Loaded]) -> Iterable[Loaded]:
        tree, limits = self._tree, self._limits
        match self._name:
            case "claude":
                return (cuts.claude_file(tree, each, limits) for each in files)
            case "codex":
                return cuts.codex_chain(tree, files, limits)
            case "openclaw":
                return cuts.openclaw_workspace(tree, files, limits)
            case "hermes":
                return (
                    cuts.hermes_file(tree, each, limits) for each in files if not self._is_dropped(each.path)
                )
            case "copilot":
                return {tree.text(each.path).strip(): each for each in files}.values()
            case "windsurf":
                return (
                    cuts.at_the_end(tree, each, limits) if "/rules/" in each.path else each for each in files
                )
            case "antigravity":
                return (
                    cuts.at_the_end(tree, each, limits, [one.path for one in self._included_by(each.path)])
                    for each in files
                )
            case "serena":
                return (cuts.whole_or_nothing(tree, each, limits) for each in files)
            case "letta":
                return cuts.letta_memory(tree, files, limits)
        return files

    def _is_dropped(self, path: str) -> bool:
        text = self._tree.text(path)
        match = (
            None if re.search(f"{facts.HERMES_MEMORY}$", path) else re.search(facts.HERMES_DROPS_FOR, text)
        )
        if match:
            what, remedy = (
                f"the character U+{ord(match[0][0]):04X}",
                "Delete it, or the emoji that it is a part of.",
            )
            if match[0].startswith("<"):
                what = "a comment that says ignore, override, system, secret or hidden"
                remedy = "Reword the comment."
            place = (path, text.count("\n", 0, match.start()) + 1)
            self._omitted.append(Omitted(path, f"it drops a whole file for {what}", "error", remedy, place))
        return bool(match)

    def _add_indexes(self, loading: Loading, imported: set[str]) -> None:
        """An index that is imported is loaded whole. Of several, each belongs to a project of its own."""
        paths = dict.fromkeys(map(self._tree.real, claude_indexes(self._tree)))
        indexes = [Loaded(path, "auto-memory index") for path in paths if path not in imported]
        cut = [cuts.claude_index(self._tree, each, self._limits) for each in indexes]
        loading.files.extend(cut[:1])
        loading.elsewhere.extend(
            each._replace(why="auto-memory index of another project") for each in cut[1:]
        )
        imported.update(paths)

    def _never_read(self) -> Iterator[Omitted]:
        if self._name == "openclaw":
            yield from (
                Omitted(path, "that name is retired") for path in self._tree.matching(facts.OPENCLAW_RETIRED)
            )
        if self._name == "codex" and own_settings.codex_settings(self._tree) is None:
            config = own_settings.CODEX_CONFIG
            yield Omitted(config, "it is not valid TOML", "error", "Mend it.", (config, 0))
        for path in self._tree.matching(facts.CURSOR_UNREAD) if self._name == "cursor" else ():
            remedy = "Rename it to `.mdc`, with `alwaysApply`, `globs` or `description` in its front matter."
            yield Omitted(path, "only `.mdc` files count as rules", "warning", remedy, (path, 0))
