"""memtend for programs. `docs/api.md` describes it, and the commands and hooks are adapters over it.

Each method loads only the code that it needs, since a hook's start-up time is felt at every commit.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from memtend.checks import RULES
from memtend.config.settings import FORGOTTEN_PATH
from memtend.engine.check import Check
from memtend.engine.checker import Checker, rule_named
from memtend.engine.request import Request, is_within
from memtend.engine.rule import Rule
from memtend.git.link import is_linked, linked_memory
from memtend.git.workspace import open_workspace
from memtend.model.errors import MemtendError, RefusedError, UsageError
from memtend.model.fact import Fact, Recalled
from memtend.model.finding import Finding, Result
from memtend.model.plan import Outcome
from memtend.model.progress import Progress, no_progress
from memtend.reading.reader import Reader
from memtend.repo.roles import FileRole

if TYPE_CHECKING:
    from memtend.model.report_parts import Awaiting, Report
    from memtend.model.stories import Stories
    from memtend.model.synced import Synced
    from memtend.repo.budgets import Budgets
    from memtend.repo.version import Version
    from memtend.report.patrol import Round
    from memtend.report.replay import Replay
    from memtend.search.recall import Recollection
    from memtend.setup.trial_copy import Verdict

__all__ = [
    "Fact",
    "Finding",
    "Memory",
    "MemtendError",
    "Outcome",
    "Recalled",
    "RefusedError",
    "Result",
    "UsageError",
]

Names = str | Iterable[str]
"""One name or path, or several."""
Day = date | str | None
"""A date, `"today"` or `"yesterday"`."""


class Memory:
    """A memory repo, or a plain folder. Each call sees the files as they are at that moment."""

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        today: date | None = None,
        cache: bool = True,
        progress: Progress = no_progress,
    ) -> None:
        """`path` is any folder of the repo, and other paths count from it. `today` replaces the clock's."""
        self.path = Path(os.path.expanduser(path)).absolute()
        if not self.path.is_dir():
            raise UsageError(f"`{path}` is not a folder.")
        self.today, self._cache, self._progress = _day(today), cache, progress
        self._called_from: Path | None = None

    def linked(self) -> Memory:
        """Return the memory that `install_hooks(memory=...)` has linked this clone to, or else this one."""
        folder = linked_memory(self.path, os.environ)
        if folder is None:
            return self
        memory = Memory(folder, today=self.today, cache=self._cache, progress=self._progress)
        memory._called_from = self.path
        return memory

    def check(
        self,
        paths: Names = (),
        *,
        staged: bool = False,
        rev: str | None = None,
        base: str | None = None,
        select: Names = (),
        require: Names = (),
    ) -> Result:
        """Judge the working tree, the index or a commit. With a `base`, only what that lacks is new."""
        with self.checker(select, require) as checker:
            return Request(_listed(paths), staged, rev, base).run(checker)[1]

    def fix(
        self,
        paths: Names = (),
        *,
        staged: bool = False,
        base: str | None = None,
        select: Names = (),
        require: Names = (),
        dry_run: bool = False,
    ) -> Outcome:
        """Make the edits that are sure, on the disk, and check again."""
        from memtend.edit.fix import fix

        with self.checker(select, require) as checker:
            return fix(checker, Request(_listed(paths), staged, None, base), dry_run=dry_run)

    def files(self, paths: Names = (), *, staged: bool = False, rev: str | None = None) -> list[FileRole]:
        """List the files that `check` judges, each with its role and the reason for that."""
        with self.checker() as checker:
            version, places = Request(_listed(paths), staged, rev).version_and_paths(checker)
            return [
                FileRole(path, *version.roles.of(path)) for path in version.files if is_within(path, places)
            ]

    def facts(self, paths: Names = (), *, staged: bool = False, rev: str | None = None) -> list[Fact]:
        """Return every fact, or those of some files and folders. Archived and retired ones are included."""
        from memtend.repo.facts import facts_of, memory_files

        with self.checker() as checker:
            version, places = Request(_listed(paths), staged, rev).version_and_paths(checker)
            wanted = [path for path in memory_files(version) if is_within(path, places)]
            return [fact for fact, _ in facts_of(version, wanted, self._today_in(version))]

    def recall(
        self,
        query: Names = (),
        *,
        limit: int = 10,
        agent: str | None = None,
        kind: str | None = None,
        since: Day = None,
        until: Day = None,
        as_of: Day = None,
        within: Names = (),
        all: bool = False,
        half_life: float | None = None,
        semantic: bool | None = None,
        wait: bool = True,
    ) -> Recollection:
        """Search the facts, archives included, and return the best first. `within` takes globs.

        `query` is one wording or several. With none, it lists what the filters take, the newest first.
        Unless `semantic` is given, it turns to meaning if words find nothing good and the model is there.
        Without `wait`, a search by meaning makes do with the model and the vectors that are ready.
        """
        from memtend.search.recall import Wanted, globs_within, recall

        # An earlier state is indexed in memory, so that the stored index stays that of the working tree.
        with (Memory(self.path, cache=False) if as_of else self).checker() as checker:
            version, globs = checker.worktree(), globs_within(checker.workspace, _listed(within))
            today = self._today_in(version)
            first, last = _dated(since, today), _dated(until, today)
            wanted = Wanted(limit, agent, kind, first, last, globs, all, half_life, semantic, wait)
            if day := _dated(as_of, today):
                from memtend.repo.as_of import held_on

                version, places = held_on(version, day, today)
                return recall(
                    version, _listed(query), wanted._replace(places=places, retired_too=True), today
                )
            return _with_outdated(version, recall(version, _listed(query), wanted, today))

    def embed(self, *, download: bool = True) -> int:
        """Get the model for search by meaning, embed the facts that are new, and return how many they are."""
        from memtend.search.recall import embed

        with self.checker() as checker:
            version = checker.worktree()
            return embed(version, self._today_in(version), downloads=download)

    def recall_for_prompt(self, prompt: str, *, agent: str | None = None) -> Recollection:
        """Return the few live facts that are worth showing with a prompt, unasked. Often there are none.

        With the name of the `agent` that is asked, the notes that are scoped to another are left out.
        """
        from memtend.repo.code.notes import linked_repo
        from memtend.search.building import with_index
        from memtend.search.prompt import recall_for_prompt
        from memtend.search.recall import Recollection

        with self.checker() as checker:
            version = checker.worktree()
            today = self._today_in(version)
            here = linked_repo(version)
            found = with_index(version, today, lambda index: recall_for_prompt(index, prompt, agent, here))
            return _with_outdated(version, Recollection(found))

    def read(self, path: str, *, first: int = 1, last: int | None = None) -> str:
        """Return some lines of a note or a log, with credentials masked. No other file can be read."""
        from memtend.repo.served import served_lines

        with self.checker() as checker:
            return served_lines(
                checker.worktree(), checker.workspace.relative(os.fspath(path)), _count(first, "first"), last
            )

    def add(
        self, collection: str, fields: Mapping[str, object], *, file: str | None = None, dry_run: bool = False
    ) -> Outcome:
        """Append one entry to a collection, dated today. One that a rule refuses raises `RefusedError`."""
        from memtend.edit.add import add

        named = file and os.fspath(file)
        return self._written(
            lambda checker: add(checker, collection, fields, named, dry_run=dry_run), dry_run
        )

    def remember(
        self,
        text: str,
        *,
        agent: str,
        topic: str | None = None,
        file: str | None = None,
        heading: str | None = None,
        kind: str | None = None,
        expires: date | None = None,
        pin: bool = False,
        supersedes: str | None = None,
        reason: str | None = None,
        when: Names = (),
        source: str | None = None,
        everywhere: bool = False,
        dry_run: bool = False,
    ) -> Outcome:
        """Write one signed and dated fact where it belongs. One that a rule refuses raises `RefusedError`."""
        from memtend.edit.remembering.new_fact import NewFact
        from memtend.edit.remembering.remember import remember

        new = NewFact(
            text,
            agent,
            topic,
            kind,
            heading,
            _day(expires),
            pin,
            reason,
            _listed(when),
            source,
            everywhere=everywhere,
        )
        named = file and os.fspath(file)
        return self._written(
            lambda checker: remember(checker, new, named, supersedes, dry_run=dry_run), dry_run
        )

    def retract(self, place: str, *, reason: str, agent: str | None = None, dry_run: bool = False) -> Outcome:
        """Say that a fact no longer holds. `place` is its place, its id, or words that only it has."""
        from memtend.edit.remembering.retract import retract

        return self._written(lambda checker: retract(checker, place, reason, agent, dry_run=dry_run), dry_run)

    def forget(
        self, place: str, *, reason: str, lost: bool = False, base: str | None = None, dry_run: bool = False
    ) -> Outcome:
        """Remove a fact on purpose, and record that it was. `place` names it as for `retract`.

        With `lost`, only record that what has left the file at `PATH` since `base` was meant to.
        """
        from memtend.edit.forget import forget, forget_lost

        if base and not lost:
            raise UsageError("`--base` goes with `--lost`.")
        if lost:
            path = os.fspath(place)
            return self._written(
                lambda checker: forget_lost(checker, path, base, reason, dry_run=dry_run), dry_run
            )
        return self._written(lambda checker: forget(checker, place, reason, dry_run=dry_run), dry_run)

    def undo(
        self, name: str | None = None, *, agent: str | None = None, since: Day = None, dry_run: bool = False
    ) -> Outcome:
        """Take back a fact's last change, a commit, or with no `name` what an agent did since a day."""
        from memtend.edit.undoing.undo import undo

        def write(checker: Checker) -> Outcome:
            first = _dated(since, self._today_in(checker.worktree())) if since else None
            return undo(checker, name, agent, first, dry_run=dry_run)

        return self._written(write, dry_run)

    def review(self) -> tuple[Awaiting, ...]:
        """List candidates, requests, conflicts, and the changes to core memory since the last check-up."""
        from memtend.report.review import CONFLICTS, review_of

        with self.checker(CONFLICTS) as checker:
            check = checker.check_on_day(checker.workspace.worktree(), self.today)
            assert check.today is not None
            return review_of(check.version, checker.judge(check).findings, check.today)

    def decide(self, place: str, *, accepts: bool, dry_run: bool = False) -> Outcome:
        """Accept or reject something that awaits review. This is the owner's act."""
        from memtend.edit.review import decide

        return self._written(
            lambda checker: decide(checker, place, accepts=accepts, dry_run=dry_run), dry_run
        )

    def import_from(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        kind: str | None = None,
        topic: str | None = None,
        dry_run: bool = False,
    ) -> Outcome:
        """Bring in what is new of a memory that was kept elsewhere. With no path, only list those nearby."""
        from memtend.edit.importing.importing import import_memory, list_importable

        if path is None:
            if kind or topic:
                raise UsageError("`--from` and `--topic` go with a path. `memtend import` lists some.")
            with self.checker() as checker:
                return list_importable(checker.workspace)
        source = (self._called_from or self.path) / os.path.expanduser(path)
        return self._written(
            lambda checker: import_memory(checker, source, kind, topic, dry_run=dry_run), dry_run
        )

    def rotate(
        self, collection: str | None = None, *, before: date | None = None, dry_run: bool = False
    ) -> Outcome:
        """Move old, closed entries to quarterly archives."""
        from memtend.edit.rotation.rotate import rotate

        return self._written(
            lambda checker: rotate(checker, collection, _day(before), dry_run=dry_run), dry_run
        )

    def sync(self, *, land: Names = (), dry_run: bool = False) -> Synced:
        """Commit the memory's files, merge the remote's, land side branches and push. `land` names more."""
        from memtend.sync.run import Options
        from memtend.sync.sync import sync

        with self.checker() as checker:
            return sync(checker, Options(_listed(land), dry_run))

    def budget(self, agent: str | None = None) -> Budgets:
        """Measure the files that have a budget, and what each agent reads at start-up."""
        from memtend.repo.budgets import budgets_of

        with self.checker() as checker:
            return budgets_of(checker.worktree(), agent)

    def report(
        self, *, full: bool = False, since: Day = None, select: Names = (), require: Names = ()
    ) -> Report:
        """Tell what is unsaved, unpushed and due. `full` adds all that the monthly check-up looks at."""
        with self.checker(select, require) as checker:
            check = checker.check_on_day(checker.workspace.worktree(), self.today)
            return _report(checker, check, since, full=full)

    def page(self, *, since: Day = None, select: Names = (), require: Names = ()) -> str:
        """Return the full report as one HTML page."""
        from memtend.config.settings import CONFIG_PATH
        from memtend.report.changes import recent_changes
        from memtend.report.growth import size_over_time
        from memtend.report.render.page.render import report_page
        from memtend.setup.git_hooks import with_gates

        with self.checker(select, require) as checker:
            check = checker.check_on_day(checker.workspace.worktree(), self.today)
            report = _report(checker, check, since, full=True)
            version, day, facts = check.version, report.day, report.checkup.entries if report.checkup else ()
            if CONFIG_PATH in version.snapshot.nodes:
                report = with_gates(report, checker.workspace, if_never_armed=True)
            changes = recent_changes(version, facts, day, report.since)
            return report_page(checker.workspace.root.name, report, size_over_time(version, day), changes)

    def log(
        self,
        place: str = "",
        *,
        agent: str | None = None,
        kind: str | None = None,
        since: date | None = None,
        last: int = 50,
    ) -> Stories:
        """Tell where the newest memories under `PATH`, or the one at a place, came from."""
        from memtend.report.log import Wanted, stories_of

        with self.checker() as checker:
            version = checker.worktree()
            return stories_of(
                version,
                os.fspath(place),
                Wanted(agent, kind, _day(since)),
                _count(last, "last"),
                self._today_in(version),
            )

    def replay(
        self, last: int = 100, *, strict: bool = False, select: Names = (), require: Names = ()
    ) -> Replay:
        """Tell what the commit gate would have said to the newest commits."""
        from memtend.report.replay import replay_last

        with self.checker(select, require) as checker:
            return replay_last(checker, _count(last, "last"), strict=strict)

    def patrol(self, *, select: Names = (), require: Names = (), dry_run: bool = False) -> Round:
        """Keep one GitHub Issue open while upkeep is due. The `GITHUB_*` variables say where."""
        from memtend.github.job import Job
        from memtend.report.patrol import patrol

        with self.checker(select, require) as checker:
            return patrol(checker, Job(os.environ), self.today, dry_run=dry_run)

    def init(
        self,
        *,
        topics: Names = (),
        agents: Names = (),
        timezone: str | None = None,
        actions: bool = False,
        layout: str | None = None,
        folder: str | None = None,
        source: str | None = None,
        rev: str | None = None,
        language: str | None = None,
        dry_run: bool = False,
    ) -> Outcome:
        """Set the repo up: a layout, the config and every gate. It overwrites nothing."""
        from memtend.setup.init import init
        from memtend.setup.init_options import InitOptions

        options = InitOptions(
            _listed(topics), _listed(agents), timezone, actions, layout, folder, source, rev, language
        )
        with self.checker() as checker:
            return init(checker, options, dry_run=dry_run)

    def upgrade(
        self, *, keep: Names = (), source: str | None = None, rev: str | None = None, dry_run: bool = False
    ) -> Outcome:
        """Bring the kit's files up to this version, and keep the owner's edits."""
        from memtend.setup.upgrade import upgrade

        with self.checker() as checker:
            return upgrade(checker, _listed(keep), source, rev, dry_run=dry_run)

    def install_hooks(
        self,
        agents: Names = (),
        *,
        uninstall: bool = False,
        memory: str | None = None,
        auto_memory: bool = False,
        dry_run: bool = False,
    ) -> Outcome:
        """Guard this clone's commits, merges and pushes, and some agents' own loops.

        With `memory`, this is a working repo, and its agents are linked to the memory in that folder.
        """
        from memtend.setup import install_hooks

        with self.checker() as checker:
            if uninstall and (memory or (checker.workspace.git and is_linked(checker.workspace.git))):
                return install_hooks.unlink(checker.workspace, _listed(agents), dry_run=dry_run)
            if memory is not None:
                with Memory(self.path / os.path.expanduser(memory)).checker() as other:
                    return install_hooks.link(
                        checker.worktree(),
                        other.worktree(),
                        _listed(agents),
                        auto_memory=auto_memory,
                        dry_run=dry_run,
                    )
            if uninstall:
                return install_hooks.uninstall(checker.workspace, _listed(agents), dry_run=dry_run)
            if auto_memory and checker.workspace.git and is_linked(checker.workspace.git):
                raise UsageError("in a linked repo, `--auto-memory` goes with `--memory DIR`.")
            return install_hooks.install(
                checker.workspace, _listed(agents), auto_memory=auto_memory, dry_run=dry_run
            )

    def doctor(self) -> list[Verdict]:
        """Try each gate, by planting faults in a throw-away copy."""
        from memtend.setup.doctor import examine

        memory = self.linked()
        with self.checker() as own, memory.checker() as checker:
            return examine(checker, own.workspace if memory is not self else None)

    @staticmethod
    def explain(rule: str | None = None) -> list[Rule]:
        """Return every rule, or only one, with its documentation."""
        return list(RULES) if rule is None else [rule_named(rule, RULES)]

    @contextmanager
    def checker(self, select: Names = (), require: Names = ()) -> Iterator[Checker]:
        """Open the repo and its cache. This is for memtend's own hooks, and can change with a release."""
        with closing(open_workspace(self.path, os.environ)) as workspace:
            workspace.progress, workspace.called_from = self._progress, self._called_from
            record = workspace.root / FORGOTTEN_PATH
            forgotten = record.read_bytes() if record.is_file() else b""
            with closing(Reader(workspace.cache_folder if self._cache else None, forgotten)) as reader:
                yield Checker(workspace, RULES, reader, _listed(select), _listed(require), self.today)

    def _today_in(self, version: Version) -> date:
        return version.config.now(self.today).date()

    def _written(self, write: Callable[[Checker], Outcome], dry_run: bool) -> Outcome:
        """Run a command that writes, and run it again if a commit's hooks have undone that."""
        from memtend.edit.lock import retry_if_stashed

        def once() -> Outcome:
            with self.checker() as checker:
                return write(checker)

        if dry_run:
            return once()
        with closing(open_workspace(self.path, os.environ)) as workspace:
            return retry_if_stashed(workspace.root, once)


def _report(checker: Checker, check: Check, since: Day, *, full: bool) -> Report:
    from memtend.report.report import build_report
    from memtend.setup.git_hooks import with_gates

    assert check.today is not None
    report = build_report(checker, check, "full" if full else "short", _dated(since, check.today))
    return with_gates(report, checker.workspace)


def _with_outdated(version: Version, found: Recollection) -> Recollection:
    from memtend.repo.code.notes import mark_outdated

    mark_outdated(version, found)
    return found


def _listed(names: Names) -> tuple[str, ...]:
    return tuple(map(os.fspath, [names] if isinstance(names, str | os.PathLike) else names))


def _day(day: Day) -> date | None:
    if not isinstance(day, date | None):
        raise UsageError(f"`{day}` is not a `datetime.date`.")
    return day and date.fromordinal(day.toordinal())


def _dated(day: Day, today: date) -> date | None:
    return today - timedelta(day == "yesterday") if day in ("today", "yesterday") else _day(day)


def _count(number: int, name: str) -> int:
    if number < 1:
        raise UsageError(f"`{name}` has to be 1 or more.")
    return number
