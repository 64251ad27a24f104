"""One pass of some rules over one version."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from memtend.engine.file import File, NotJudged
from memtend.engine.impact import LAYOUT, Impact
from memtend.engine.rule import Problem, Rule
from memtend.engine.verdicts import Verdict, Verdicts

if TYPE_CHECKING:
    from memtend.engine.check import Check

Judge = Callable[[File], Iterable[Problem | NotJudged]]

_LINKS = Rule("links", "note", "", lambda _: ())
"""Under this stand-in, what a note's links depend on is recorded when no rule has judged the note."""


class Run:
    def __init__(
        self,
        rules: Sequence[Rule],
        running: Sequence[Rule],
        impacts: Iterable[Impact] | None = None,
        kept: Verdicts | None = None,
    ) -> None:
        """`impacts` are the changes since the versions that this one is compared with, if those are known."""
        self.rules = {rule.id: rule for rule in rules}
        """Every built-in rule, running or not."""
        self.running = {rule.id: rule for rule in running}
        self.reports_flaws = any(rule.reports_flaws for rule in running)
        self.used_directives: set[tuple[str, int, int]] = set()
        """The places of the comments that have silenced a problem."""
        self._impacts, self._kept = impacts, kept

    def verdicts(self, check: "Check", judge: Judge) -> list[tuple[str, Verdict]]:
        """Return the files in which a rule finds something. What the change cannot have caused is old."""
        kept, rule = self._kept if check.rule else None, check.rule or _LINKS
        verdicts, touched = kept.known_to(rule) if kept else {}, set()
        for path in filter(check.judges, kept.due_for(rule)) if kept else check.files:
            file = File(check, path)
            if verdict := list(judge(file)):
                verdicts[path] = verdict
            if (verdict or file.needs_everything or file.keys or file.folders) and self._noted(rule, file):
                touched.add(path)
        if kept:
            kept.finish(rule, verdicts)
        return [
            (path, list(map(_as_old, each)) if check.bases and path not in touched else each)
            for path, each in sorted(verdicts.items())
        ]

    def finish(self, check: "Check") -> None:
        if self._kept is None:
            return
        files = [File(check, path) for path in self._kept.unsaved_targets()]
        for file in files:
            list(file.links())
        self._kept.save(
            [each.path for each in files if not (self._noted(_LINKS, each) and LAYOUT in each.keys)]
        )

    def _noted(self, rule: Rule, file: File) -> bool:
        """Tell whether the change can have altered the file's verdict."""
        is_touched = self._impacts is None or any(
            each.touches(file.path, file.keys) for each in self._impacts
        )
        if self._kept:
            self._kept.note(
                rule, file, is_unsure=file.needs_everything or (is_touched and LAYOUT in file.keys)
            )
        return is_touched or file.needs_everything


def _as_old(outcome: Problem | NotJudged) -> Problem | NotJudged:
    return outcome._replace(new=False) if isinstance(outcome, Problem) and outcome.new is None else outcome
