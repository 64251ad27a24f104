"""The one way in which memories are written: lock, draft, judge, write."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date

from memtend.config.settings import RECORD_PATHS
from memtend.edit.draft import Draft
from memtend.edit.lock import writing_lock
from memtend.edit.outside_turns import has_read_outside
from memtend.edit.writing import apply_plan, remove_temporary_files
from memtend.engine.checker import Checker
from memtend.facts.diff import Diff, diff
from memtend.model.errors import MemtendError, RefusedError
from memtend.model.fact import Fact
from memtend.model.finding import Finding
from memtend.model.plan import Plan
from memtend.model.wording import listed
from memtend.repo.core_memory import block_holders, outdated_blocks
from memtend.repo.facts import facts_in_families, with_rows_about
from memtend.repo.version import Version
from memtend.search.building import erase_from_caches, with_index
from memtend.search.nearest import nearest_facts

NOT_IN_THIS_TURN = (
    "this turn has read text from outside, so it may not change what is pinned or accept anything. "
    "Tell the owner, who can ask for it in the next turn. A turn that was killed counts for six hours."
)


class Transaction:
    """One command's write. `transaction` begins it, and holds the lock for as long as it lasts."""

    def __init__(self, checker: Checker, today: date | None, *, dry_run: bool) -> None:
        self.checker, self.dry_run = checker, dry_run
        self.draft = Draft(checker.worktree())
        self.now = self.draft.before.config.now(today)
        self.today = self.now.date()
        self.has_read_outside = has_read_outside(checker.workspace)
        """An agent is in a turn in which it has read the web, so no pin may change unreviewed."""
        self._synced: list[str] = []
        """The entry files whose core memories it has brought up to date."""
        self.subjects: list[str] = []
        """The words of all facts that it adds or retires, if it is sure to touch no others in a log."""

    def facts_in(self, version: Version, paths: list[str]) -> list[Fact]:
        """Return the facts of some notes and logs. Of a long log, only those that bear on the subjects."""
        relevant = with_rows_about(version, paths, self.subjects) if self.subjects else version
        return facts_in_families(relevant, paths, self.today)

    def start_over(self, *, look_again: bool = False) -> Draft:
        """Begin a new draft. `look_again` reads the files anew, which is needed after a write."""
        self.draft = Draft(self.checker.worktree() if look_again else self.draft.before)
        return self.draft

    def diff(self) -> Diff:
        """Return what the draft does to the facts of the notes and logs that it changes."""
        draft = self.draft
        paths = [change.path for change in draft.plan if change.path not in RECORD_PATHS]
        return diff(self.facts_in(draft.before, paths), self.facts_in(draft.version, paths))

    def sync_core_memory(self, holders: Iterable[str] = (), also_from: Iterable[str] = ()) -> None:
        """Bring the blocks up to date, and start one in each of the `holders` that has none.

        New pins are looked for in the files that are changed, and in those of `also_from`.
        """
        draft = self.draft
        paths = list(dict.fromkeys([*block_holders(draft.version), *holders]))
        if not paths:
            return
        for block in list(outdated_blocks(draft.version, paths, [*draft.paths, *also_from], self.today)):
            if block.edit:
                draft.edit(block.path, [block.edit])
                self._synced.append(block.path)

    def judge(self) -> list[Finding]:
        """Refuse the draft if the commit gate would, and else return the warnings that it causes."""
        draft = self.draft
        if not draft.plan:
            return []
        findings = self._gate_findings(draft.version)
        earlier = (
            {finding.fingerprint for finding in self._gate_findings(draft.before)} if findings else set()
        )
        own = [finding for finding in findings if finding.fingerprint not in earlier]
        refusing = {rule.id for rule in self.checker.rules if rule.reports_flaws or rule.finds_leaks}
        if any(finding.severity == "error" or finding.rule in refusing for finding in own):
            raise RefusedError("the commit gate would refuse that, so nothing was written.", own)
        return own

    def write(self) -> Plan:
        """Carry the draft out, unless this is a dry run. What only adds to a file may be appended."""
        plan, root = self.draft.plan, self.checker.workspace.root
        if plan and self.has_read_outside and _changes_a_pin(self.diff()):
            raise RefusedError(NOT_IN_THIS_TURN)
        if not self.dry_run:
            remove_temporary_files(root, self.draft.before.snapshot.nodes)
            apply_plan(root, plan, may_append=True)
        return plan

    def apply(self, plan: Plan) -> Plan:
        """Carry a plan out, unless this is a dry run. Each file is replaced whole."""
        if not self.dry_run:
            apply_plan(self.checker.workspace.root, plan)
        return plan

    def erase_the_forgotten(self) -> None:
        """Clear the caches of what has been forgotten. Call it after `write`."""
        if not self.dry_run:
            erase_from_caches(self.draft.version, self.today)

    def core_memory_notice(self) -> list[str]:
        """Return the sentence that names the blocks which were written, if any were."""
        if self.dry_run or not self._synced:
            return []
        return [f"The core memories in {listed(list(dict.fromkeys(self._synced)))} are up to date again."]

    def nearest_to(self, facts: Sequence[Fact], agent: str | None) -> list[Fact]:
        """Return the live facts that the write may have made untrue. Call it once the lock is released."""
        version = self.draft.before if self.dry_run else self.draft.version
        # The write has been made by now, so a search that fails must not fail it.
        with suppress(MemtendError):
            return with_index(version, self.today, lambda index: nearest_facts(index, facts, agent))
        return []

    def _gate_findings(self, version: Version) -> list[Finding]:
        workspace = self.checker.workspace
        result = self.checker.check(version.snapshot, list(map(workspace.commit, workspace.parents)))
        return [finding for finding in result.findings if finding.new and finding.severity != "note"]


def _changes_a_pin(changes: Diff) -> bool:
    def is_core(fact: Fact) -> bool:
        return fact.pinned and fact.status == "live"

    facts = [*changes.added, *changes.removed, *(fact for pair in changes.changed for fact in pair)]
    return any(map(is_core, facts))


@contextmanager
def transaction(
    checker: Checker, today: date | None = None, *, dry_run: bool = False
) -> Iterator[Transaction]:
    """Take the lock and begin a write, which is dated as the checker says unless `today` is given."""
    with writing_lock(checker.workspace):
        yield Transaction(checker, today or checker.today, dry_run=dry_run)
