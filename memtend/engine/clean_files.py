"""Remembers which files a full check had nothing to say about, so that the next one need not open them.

A file stays settled while it, the config and whatever its references lead to are unchanged. Rules that judge
a file by itself go through `Context.unsettled`, and the others through `Context.files`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from memtend.memory.references.resolve import LINKS, Resolver
from memtend.memory.version import Context
from memtend.notes.file_kinds import format_of
from memtend.notes.text import digest
from memtend.repo.snapshot import ancestors

_ANY_PATH = "/"
"""Stands for the whole tree: a file that is added can be a nearer match for a name."""


class _Record(NamedTuple):
    commit: str
    uncommitted: list[str]
    """Where the checked snapshot differed from that commit."""
    unsettled: list[str]
    dependents: dict[str, list[str]]
    gateways: str
    """A digest of the symlinks and submodules, any of which can change where a path leads."""


class Settled:
    def __init__(self, context: Context) -> None:
        config, snapshot = context.config, context.snapshot
        schemas = (each.schema.digest for each in config.collections if each.schema)
        self._key = f"settled {digest(config.identity, *schemas, *context.require)}"
        self._context = context
        self._dependents: dict[str, list[str]] = {}
        self._gateways = digest(
            *(f"{path} {snapshot.nodes[path].object_id}" for path in sorted(snapshot.gateways))
        )
        self._uncommitted = snapshot.differences(context.workspace.commit(snapshot.tips[0]))

    def unsettled(self) -> list[str] | None:
        """Return None if that is all of them."""
        context = self._context
        stored = context.facts.kept(self._key)
        record = _Record(*stored) if stored else None
        between = record and context.history.paths_changed_since(record.commit)
        if record is None or between is None:
            return None
        changed = {*self._uncommitted, *record.uncommitted, *between}
        if record.gateways != self._gateways:
            return None
        causes = {
            *changed,
            *(folder for path in changed for folder in ancestors(path)),
            *[_ANY_PATH] * bool(changed),
        }
        due = {
            *changed,
            *record.unsettled,
            *(path for cause in causes for path in record.dependents.get(cause, ())),
        }
        for target, paths in record.dependents.items():
            if kept := paths if due.isdisjoint(paths) else [each for each in paths if each not in due]:
                self._dependents[target] = [*kept]
        return sorted(
            path for path in due if context.snapshot.is_file(path) and context.config.includes(path)
        )

    def note(self, judged: Context, troubled: Iterable[str]) -> None:
        unsettled = {*troubled, *judged.unreadable}
        for path in judged.unsettled:
            targets = None if path in unsettled else _what_it_rests_on(judged, path)
            if targets is None:
                unsettled.add(path)
            for target in targets or ():
                self._dependents.setdefault(target, []).append(path)
        record = _Record(
            judged.snapshot.tips[0], self._uncommitted, sorted(unsettled), self._dependents, self._gateways
        )
        judged.facts.keep(self._key, record)


def _what_it_rests_on(context: Context, path: str) -> set[str] | None:
    """Return None for a file whose verdict can change with history, or that a check has to mention."""
    if format_of(path) == "other":
        return None if context.config.collections_of(path) and not path.endswith(".gitkeep") else set()
    content = context.content(path)
    if content.flaws or content.directives or content.lacks_entries or path in context.unparsed:
        return None
    targets = set()
    for reference in content.references:
        target = context.shared(Resolver).target(path, reference)
        if target is None or (reference.syntax == "wikilink" and not context.snapshot.is_file(target)):
            return None
        targets.add(target)
        if reference.syntax not in LINKS and (reference.fragment or context.config.has_scopes):
            targets.add(_ANY_PATH)
    return targets
