"""The two things that a sync does to a clone: it commits the memory's files, and it moves HEAD forward."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.config.settings import FORGOTTEN_PATH
from memtend.edit.merging.mending import mended
from memtend.edit.merging.unfinished import settled_conflicts
from memtend.edit.writing import apply_plan, read_file
from memtend.engine.checker import Checker
from memtend.git.commits import reachable
from memtend.git.drafts import PATHS_ON_STDIN, as_pathspecs, commit_of, tree_from_disk, with_an_identity
from memtend.git.git import Attempt
from memtend.git.snapshot import NO_FILES, Snapshot
from memtend.leaks.credentials import without_credentials
from memtend.model.errors import RefusedError
from memtend.model.finding import Finding
from memtend.model.plan import FileChange
from memtend.model.wording import listed
from memtend.parse.conflicts import find_conflicts
from memtend.parse.text import Text, decode
from memtend.repo.edits import fork_of
from memtend.repo.version import Version
from memtend.search.building import erase_from_caches
from memtend.sync.own_files import own_files
from memtend.sync.recovery import Journal

_SECONDS_FOR_HOOKS = 120
_LAST_LINES = 8
_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class TrialCommit(NamedTuple):
    """HEAD with some files as they are on the disk. No ref points at it."""

    commit: str
    paths: Sequence[str]


class Clone:
    def __init__(self, checker: Checker, journal: Journal) -> None:
        self._checker, self._workspace, self._journal = checker, checker.workspace, journal
        self._git = checker.workspace.required_git()

    @property
    def head(self) -> str | None:
        return next(iter(self._workspace.parents), None)

    @property
    def is_merging(self) -> bool:
        return (self._workspace.git_folder / "MERGE_HEAD").exists()

    def refuse_if_busy(self) -> None:
        for name, command in _UNFINISHED.items():
            if (self._workspace.git_folder / name).exists():
                raise RefusedError(
                    f"A {command} is under way. Finish it with `git {command} --continue`, or give it up."
                )

    def changed_files(self, version: Version) -> tuple[list[str], list[str]]:
        """Return the uncommitted files that are the memory's, and the others."""
        head, nodes = self._head_snapshot(), version.snapshot.nodes
        changed = version.snapshot.differences(head)
        # A file that is on the disk and not in the snapshot is one that its owner has taken out of git.
        wanted = [path for path in changed if path in nodes or not self._workspace.is_on_disk(path)]
        own = own_files(version, version.earlier(head), wanted) if wanted else []
        return own, [path for path in changed if path not in own]

    def trial_commit(self, paths: Sequence[str]) -> TrialCommit | None:
        """Return HEAD with these files from the disk, or None if git would store them as it has them."""
        tree = tree_from_disk(self._git, self.head, paths) if paths else None
        if tree is None or tree == self._git.answer("rev-parse", "--verify", "--quiet", "HEAD^{tree}"):
            return None
        commit = commit_of(self._git, tree, self._workspace.parents[:1], _subject(paths), may_sign=False)
        return TrialCommit(commit, self._workspace.commit(commit).differences(self._head_snapshot()))

    def judge_trial(self, trial: TrialCommit) -> list[Finding]:
        return self._judge(self._workspace.commit(trial.commit))

    def commit(self, trial: TrialCommit) -> str:
        """Commit a trial's files alone, through the clone's own hooks, and return the new HEAD."""
        paths = trial.paths
        attempt = self._commit_only(paths)
        if not attempt.passed and self._workspace.edited_since_staging(paths):
            # A formatter's hook fails once it has tidied a file, and passes the second time.
            attempt = self._commit_only(paths)
        if not attempt.passed or self.head is None:
            self._git.attempt("reset", "--quiet", *PATHS_ON_STDIN, stdin=as_pathspecs(paths))
            raise RefusedError(_told("Git refused the commit:", attempt))
        return self.head

    def settle_conflicts(self, version: Version) -> Version:
        """Merge the notes in which git has left markers, and return the working tree as it then is."""
        if plan := tuple(settled_conflicts(version)):
            apply_plan(self._workspace.root, plan)
            return self._checker.worktree()
        return version

    def finish_the_merge(self) -> list[Finding]:
        """Settle and commit a merge that git stopped at, and return the gate's warnings."""
        version = self.settle_conflicts(self._checker.worktree())
        self._write(mended(version, version.tips, fork_of(version.tips)))
        version = self._checker.worktree()
        unstaged = self._git.records("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        unmerged = self._git.records("diff-files", "-z", "--name-only", "--diff-filter=U")
        own = own_files(version, version.tips[0], list(dict.fromkeys([*unstaged, *unmerged])))
        if left := [
            path for path in dict.fromkeys(unmerged) if path not in own or _may_be_unsettled(version, path)
        ]:
            raise RefusedError(
                f"A merge has conflicts in {listed(left, limit=3)}. "
                "Settle them, `git add` the files, and run `memtend sync` again."
            )
        self._stage(own)
        warnings = self._judge(self._workspace.index())
        if not (attempt := self._commit("--no-edit", "--cleanup=strip")).passed:
            raise RefusedError(_told("Git refused to commit the merge:", attempt))
        return warnings

    def mend_pulled_merges(self, version: Version, pushed: str) -> Version:
        """Mend what a plain pull has left across files, and return the working tree as it then is."""
        merges = reachable(self._git, [self.head], [pushed], "--merges") if self.head else []
        for merge in merges:
            sides = list(map(version.at_commit, self._git.output("rev-parse", f"{merge}^@").split()))
            if files := mended(version, sides, fork_of(sides)):
                self._write(files)
                version = self._checker.worktree()
        return version

    def move_to(self, commit: str) -> None:
        """Fast-forward, unless that would overwrite an uncommitted change."""
        if commit == self.head:
            return
        forgotten = read_file(self._workspace.root, FORGOTTEN_PATH)
        options = ("--ff-only", "--quiet", "--no-autostash", "--no-overwrite-ignore")
        self._stage(self._only_rewritten())
        with self._journal.checking_out(self.head, commit):
            attempt = self._git.unattended("merge", *options, commit, seconds=_SECONDS_FOR_HOOKS)
        self._workspace.look_again()
        if forgotten != read_file(self._workspace.root, FORGOTTEN_PATH):
            version = self._checker.worktree()
            erase_from_caches(version, version.config.now(self._checker.today).date())
        if not attempt.passed:
            raise RefusedError(_told("This clone could not be brought up to date:", attempt))

    def _judge(self, snapshot: Snapshot) -> list[Finding]:
        """Put a change through the commit gate, even in a clone with no hook. Return its warnings."""
        result = self._checker.check(snapshot, list(map(self._workspace.commit, self._workspace.parents)))
        findings = [finding for finding in result.findings if finding.new and finding.severity != "note"]
        if result.blocks(strict=False):
            raise RefusedError("The commit is refused. Mend that, and run `memtend sync` again.", findings)
        return findings

    def _head_snapshot(self) -> Snapshot:
        return self._workspace.commit(self.head) if self.head else NO_FILES

    def _only_rewritten(self) -> list[str]:
        """Return the files that differ only in line ends which git converts. It takes them for changed."""
        touched = self._git.records("ls-files", "-z", "--modified")
        changed = self._git.records("diff", "-z", "--numstat", "--no-renames") if touched else []
        return sorted(set(touched).difference(record.split("\t", 2)[2] for record in changed))

    def _commit_only(self, paths: Sequence[str]) -> Attempt:
        self._stage(paths)
        return self._commit("--only", f"--message={_subject(paths)}", *PATHS_ON_STDIN, paths=paths)

    def _write(self, files: dict[str, bytes]) -> None:
        root = self._workspace.root
        apply_plan(root, tuple(FileChange(path, read_file(root, path), new) for path, new in files.items()))

    def _stage(self, paths: Sequence[str]) -> None:
        # `git add` would refuse a path that is gone from both the disk and the index.
        listing = "".join(f"{path}\0" for path in paths)
        if listing:
            self._git.output("update-index", "--add", "--remove", "-z", "--stdin", stdin=listing)

    def _commit(self, *options: str, paths: Sequence[str] = ()) -> Attempt:
        attempt = with_an_identity(self._git).unattended(
            "commit", "--quiet", *options, seconds=_SECONDS_FOR_HOOKS, stdin=as_pathspecs(paths)
        )
        self._workspace.look_again()
        return attempt


def _may_be_unsettled(version: Version, path: str) -> bool:
    """Tell whether an unmerged file has markers, or is one like a picture, in which git puts none."""
    if not version.snapshot.is_file(path):
        return False
    content = version.snapshot.read(path)
    return b"\0" in content or bool(find_conflicts(Text(decode(content, "surrogateescape"))))


def _subject(paths: Sequence[str]) -> str:
    shown = [path for path in paths if not path.startswith(".")] or paths
    return f"Save {shown[0]}" + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")


def _told(opening: str, attempt: Attempt) -> str:
    lines = [f"  {line.strip()}" for line in without_credentials(attempt.output).splitlines() if line.strip()]
    return "\n".join([opening, *lines[-_LAST_LINES:]])
