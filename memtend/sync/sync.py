"""One sync from start to end: fetch, commit, merge, land and push. It never forces, rebases or stashes."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from memtend.edit.lock import writing_lock
from memtend.edit.merging.commits import merge_commits
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.git.branches import branch_of, default_branch, remote_of, side_branches
from memtend.git.commits import FILES, reachable, walk
from memtend.git.git import Git
from memtend.model.errors import RefusedError, UsageError
from memtend.model.synced import Synced
from memtend.model.wording import listed, quoted
from memtend.repo.version import Version
from memtend.sync.account import Account
from memtend.sync.landing import Landing, is_among, land, may_land_by_itself
from memtend.sync.local import Clone
from memtend.sync.own_files import beyond_memory, own_files
from memtend.sync.parking import PARKING_SETTING, clear_parking, park
from memtend.sync.recovery import journal_of
from memtend.sync.remote import Remote, RemoteError

_TRIES = 6


class Options(NamedTuple):
    land: tuple[str, ...] = ()
    dry_run: bool = False
    is_asked: bool = True
    """A person or a model asked for it, and not a hook."""
    pushes: bool = True
    parks: bool = False
    """What the gates refuse is parked, since nobody is going to mend it now."""
    seconds: float = 60
    """The longest wait for the remote."""
    log_in: Callable[[Git], Git] = lambda git: git


def sync(checker: Checker, options: Options) -> Synced:
    git = checker.workspace.git
    if git is None:
        raise UsageError(f"{checker.workspace.root} is not in a git repo. Run `git init` first.")
    try:
        with journal_of(checker.workspace) as journal:
            return _Sync(checker, Clone(checker, journal), options).run()
    except RefusedError as refusal:
        return Synced(False, "", (str(refusal),), refusal.findings, dry_run=options.dry_run)


class _RaceLostError(Exception):
    """Another clone pushed first."""


class _Sync:
    def __init__(self, checker: Checker, clone: Clone, options: Options) -> None:
        self._checker, self._clone, self._options = checker, clone, options
        self._git = git = checker.workspace.required_git()
        self._branch = branch_of(git)
        name = remote_of(git, self._branch)
        self._remote = (
            Remote(checker, options.log_in(git), name, self._branch, options.seconds) if name else None
        )
        self._account = Account(options.dry_run)
        self._head: str | None = None
        """This clone's work, with as much of the remote's as could be merged."""
        self._refused: str | None = None
        """A commit of the files that could not be committed."""
        self._version: Version
        """The working tree, as each round finds it."""

    @property
    def _guards_code(self) -> bool:
        """Tell whether this is a hook's sync in a repo that holds more than memory."""
        return not self._options.is_asked and self._version.config.include is not None

    def run(self) -> Synced:
        self._clone.refuse_if_busy()
        remote = self._remote
        if remote is None:
            return self._without_a_remote()
        is_reached = False
        with self._account.telling():
            remote.fetch()
            is_reached = True
        for tries_left in reversed(range(_TRIES)):
            with suppress(_RaceLostError):
                self._round(remote, is_reached=is_reached, may_retry=tries_left > 0)
                break
            self._account.note(problems=())
        is_pushed = self._head is None or bool(remote.tip and self._git.is_ancestor(self._head, remote.tip))
        saved = is_pushed and self._refused is None and not self._clone.is_merging
        if saved and is_reached and self._options.pushes and not self._options.dry_run:
            clear_parking(self._version, remote)
        elif not saved and is_reached and self._options.parks:
            self._park(remote)
        return self._account.synced._replace(saved=saved, target=remote.target)

    def _without_a_remote(self) -> Synced:
        with writing_lock(self._checker.workspace):
            self._commit(None)
            default = default_branch(self._git, None, self._branch)
            if self._head and default and default.name == self._branch and not self._clone.is_merging:
                landing = self._land(None, self._head)
                self._account.note(landed=tuple(landing.landed))
                self._move_to(landing.tip)
            elif self._options.land:
                raise UsageError("with no remote, a branch lands only where the default one is checked out.")
        return self._account.synced._replace(saved=self._refused is None and not self._clone.is_merging)

    def _round(self, remote: Remote, *, is_reached: bool, may_retry: bool) -> None:
        with writing_lock(self._checker.workspace):
            self._commit(remote.tip)
            if not is_reached or self._clone.is_merging or not self._take_in(remote):
                return
        if not self._options.pushes or self._head is None:
            return
        with self._account.telling():
            is_for_the_default = self._is_for_the_default_branch(remote, self._head)
            if not is_for_the_default:
                self._push_aside(remote, self._head)
            if tip := self._head if is_for_the_default else remote.tip:
                self._land_and_push(remote, tip, may_retry=may_retry)

    def _commit(self, pushed: str | None) -> None:
        """Commit the memory's files, or note why that was refused."""
        clone, dry_run = self._clone, self._options.dry_run
        self._checker.workspace.look_again()
        self._head, self._refused, self._version = clone.head, None, self._checker.worktree()
        with self._account.telling():
            if clone.is_merging and (dry_run or self._guards_code):
                raise RefusedError("A merge is under way. `memtend sync` finishes it.")
            if clone.is_merging:
                self._account.found(clone.finish_the_merge())
                self._head, self._version = clone.head, self._checker.worktree()
            if pushed and not dry_run:
                self._version = clone.mend_pulled_merges(self._version, pushed)
            files = clone.uncommitted(self._version)
            self._told, self._refused = (
                self._account.synced._replace(left_alone=tuple(files.others)),
                files.commit,
            )
            if files.commit:
                draft = self._checker.workspace.commit(files.commit)
                self._account.found(clone.judge(draft, self._checker.workspace.parents))
                if not dry_run:
                    clone.commit(files.own)
                self._head, self._refused = files.commit if dry_run else clone.head, None
                self._account.note(committed=(*self._account.synced.committed, *files.own))

    def _take_in(self, remote: Remote) -> bool:
        """Merge the default branch into this clone's. Tell whether there can be a push."""
        head, tip = self._head, remote.tip
        if tip is None or tip == head or (self._guards_code and self._branch != remote.default):
            return True
        try:
            merge = self._merged(remote, head, tip) if head else tip
        except (RefusedError, RemoteError, UsageError) as error:
            self._account.tell_of(error)
            return False
        if merge != head:
            received = len(reachable(self._git, [tip], filter(None, [head])))
            self._head = merge
            if self._move_to(merge):
                self._account.note(received=self._account.synced.received + received)
        return True

    def _merged(self, remote: Remote, head: str, tip: str) -> str:
        workspace, pull = (
            self._checker.workspace,
            f"git pull --no-rebase {shlex.join([remote.name, remote.default])}",
        )
        if workspace.shallow and workspace.fork_point(head, tip) is None:
            remote.fetch_all_history()
        if remote.was_rewritten_under(head):
            # Either it took out a leak, which a merge would bring back, or it lost memories by accident.
            raise RefusedError(
                f"A forced push took commits of this clone off {quoted(remote.target)}. If that was meant, "
                f"run `git rebase --fork-point {shlex.quote(remote.target)}`. If not, run `{pull}` and "
                "`git push`."
            )
        try:
            merge = merge_commits(self._checker, head, tip, f"Merge {remote.target}")
            if merge not in (head, tip):
                self._require_no_loss(merge, head, tip)
        except RefusedError as refusal:
            if self._options.pushes:
                self._park(remote)
            message = f"This clone and {quoted(remote.target)} were not merged: {refusal}."
            raise RefusedError(
                f"{message} Run `{pull}`, settle that, and run `memtend sync`.", refusal.findings
            ) from None
        return merge

    def _require_no_loss(self, merge: str, *sides: str) -> None:
        """Have the rules judge a merge too. Its other errors can be mended, and wait for the push."""
        workspace = self._checker.workspace
        if checker := self._checker.with_rules(lambda rule: rule.judges == "history"):
            check = Check(checker.version(workspace.commit(merge)), tuple(map(workspace.commit, sides)))
            if (result := checker.gate(check)).blocks(strict=False):
                raise RefusedError("that would lose a memory", (each for each in result.findings if each.new))

    def _is_for_the_default_branch(self, remote: Remote, head: str) -> bool:
        """Tell whether this clone's commits go straight to the default branch."""
        tip, branch = remote.tip, self._branch or ""
        if tip and self._git.is_ancestor(head, tip):
            return branch == remote.default or head == tip
        if self._guards_code:
            self._refuse_to_push_code(head, tip)
        if tip is None or branch == remote.default or branch in self._options.land:
            return True
        default = self._checker.version(self._checker.workspace.commit(tip))
        is_up_to_date = self._git.is_ancestor(tip, head)
        return is_up_to_date and may_land_by_itself(default, branch) and not beyond_memory(default, head)

    def _refuse_to_push_code(self, head: str, tip: str | None) -> None:
        commits = walk(self._git, [head, *([f"^{tip}"] if tip else [])], *FILES, "--no-renames")
        changed = sorted({file.path for commit in commits for file in commit.changed_files()})
        own = own_files(self._version, self._version, changed)
        if code := [path for path in changed if path not in own]:
            raise RefusedError(
                f"A push would also send {listed(code, limit=3)}. To do so, run `memtend sync`."
            )

    def _push_aside(self, remote: Remote, head: str) -> None:
        """Push work that may not land by itself to its own branch."""
        if remote.tip and self._git.is_ancestor(head, remote.tip):
            return
        if self._branch is None:
            self._account.tell("HEAD is on no branch. Make one with `git switch -c NAME`.")
            self._park(remote)
            return
        if not self._git.is_ancestor(head, remote.tip_of(self._branch) or remote.tip or head):
            self._push(remote, head, self._branch)
        command = f"`memtend sync --land {shlex.quote(self._branch)}`"
        where = f"The work is on {quoted(self._branch)}, and not yet on {quoted(remote.target)}."
        self._account.tell(f"{where} To land it, run {command}.")

    def _land_and_push(self, remote: Remote, tip: str, *, may_retry: bool) -> None:
        landing, was = self._land(remote.name, tip), remote.tip
        if landing.tip == was:
            return
        try:
            self._push(remote, landing.tip, remote.default)
        except RemoteError:
            remote.fetch()
            if remote.tip != was and may_retry:
                raise _RaceLostError from None
            if tip != was:
                self._keep_elsewhere(remote, tip)
            raise
        remote.tip = landing.tip
        self._account.note(pushed=True, landed=tuple(landing.landed))
        if tip == self._head == self._clone.head != landing.tip:
            with writing_lock(self._checker.workspace):
                self._move_to(landing.tip)

    def _keep_elsewhere(self, remote: Remote, commit: str) -> None:
        """Push what the default branch would not take to where a clone that may push will find it."""
        if self._branch in (None, remote.default):
            self._park(remote)
        elif self._branch and commit != remote.tip_of(self._branch):
            with self._account.telling():
                self._push(remote, commit, self._branch)
                self._account.tell(f"The work is on {quoted(f'{remote.name}/{self._branch}')}.")

    def _land(self, remote: str | None, tip: str) -> Landing:
        named, git = self._options.land, self._git
        prefixes = ("refs/heads/", "refs/remotes/", f"refs/remotes/{remote}/")
        for name in named:
            if not any(git.commit_id(prefix + name) for prefix in prefixes):
                raise UsageError(f"{quoted(name)} is not a branch.")
        own = git.answer("config", "--local", PARKING_SETTING)
        branches = [
            branch
            for branch in side_branches(git, remote, tip)
            if is_among(branch, named) or not (branch.name == own or branch[:2] == (self._branch, self._head))
        ]
        landing = land(self._checker, tip, branches, named)
        refused = {branch.shown for branch in branches if is_among(branch, named)}
        self._account.note(waiting=tuple(each for each in landing.waiting if each.branch not in refused))
        for branch, reason in landing.waiting:
            if branch in refused:
                self._account.tell(f"{quoted(branch)} cannot land: {reason}.", landing.findings)
        return landing

    def _push(self, remote: Remote, commit: str, branch: str) -> None:
        self._account.found(remote.judge(commit, branch))
        if not self._options.dry_run:
            remote.push(commit, branch)

    def _park(self, remote: Remote) -> None:
        """Park this clone's work, unless the remote has it already or it would leak."""
        commit, pushed = (
            self._refused if self._options.parks and self._refused else self._head,
            remote.tip_of(self._branch or "HEAD"),
        )
        if (
            commit is None
            or self._account.synced.parked
            or (pushed and self._git.is_ancestor(commit, pushed))
        ):
            return
        with suppress(RefusedError, RemoteError):
            if self._guards_code:
                self._refuse_to_push_code(commit, remote.tip)
            if not remote.was_rewritten_under(commit):
                self._account.note(parked=park(self._git, remote, commit, dry_run=self._options.dry_run))

    def _move_to(self, commit: str) -> bool:
        with self._account.telling():
            if not self._options.dry_run:
                self._clone.move_to(commit)
            return True
        return False
