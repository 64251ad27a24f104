"""The remote that a clone saves to. Nothing here waits for a password, or for longer than it is given."""

import re

from memtend.engine.checker import Checker
from memtend.engine.push_gate import check_push
from memtend.git.branches import USUAL_NAMES, default_branch
from memtend.git.git import Attempt, Git
from memtend.git.push import Push, Update
from memtend.leaks.credentials import without_credentials
from memtend.model.errors import MemtendError, RefusedError
from memtend.model.finding import Finding, combined
from memtend.model.wording import quoted

_SECONDS_FOR_HOOKS = 30
_REJECTED = re.compile(r"(?m)^!\t.*\t\[(remote )?(?:rejected|failure)\] \((.*)\)")
_SAID_BY_THE_HOST = re.compile(r"(?m)^remote: (?:error: )?(\S.*?)[.\s]*$")
_PROTECTED = re.compile(r"(?i)protected branch|GH0(?:06|13)|rule violations|TF402455")


class RemoteError(MemtendError):
    """The remote gave no answer, or would not take a push."""


class Remote:
    def __init__(self, checker: Checker, git: Git, name: str, current: str | None, seconds: float) -> None:
        """`git` may have a login that the workspace's lacks."""
        self._checker, self._git, self._seconds = checker, git, seconds
        self.name, self._current = name, current
        self.default: str
        self.tip: str | None
        """Where the default branch is, as far as this clone has seen."""
        self._look_at_the_default_branch()

    @property
    def target(self) -> str:
        return f"{self.name}/{self.default}"

    def tip_of(self, branch: str) -> str | None:
        """Return where a branch was at the last fetch or push."""
        return self._git.commit_id(self._tracking(branch))

    def has(self, commit: str, branch: str) -> bool:
        tip = self.tip if branch == self.default else self.tip_of(branch)
        return tip is not None and self._git.is_ancestor(commit, tip)

    def is_the_default(self, local: str | None) -> bool:
        """Tell whether a branch of the clone stands for the default one, as `master` may for `main`."""
        if local == self.default:
            return True
        if local not in USUAL_NAMES:
            return False
        return not (self.tip_of(local) or self._git.commit_id(f"refs/heads/{self.default}"))

    def fetch(self) -> None:
        """Fetch every branch, with the contents that a partial clone would lack for a merge."""
        # Git does not notice a new default branch. A pattern fetches HEAD even where there may be none.
        their_head = f"refs/memtend/{self.name}/HEAD"
        refspecs = (f"+refs/heads/*:{self._tracking('*')}", f"+HEAD*:{their_head}*")
        options = ("--prune", "--no-filter", "--", self.name)
        self._require(self._git.fetch(*options, *refspecs, seconds=self._seconds))
        if self.tip_of("HEAD") != self._git.commit_id(their_head):
            self._git.unattended("remote", "set-head", "--auto", "--", self.name, seconds=self._seconds)
        self._look_at_the_default_branch()

    def fetch_all_history(self) -> None:
        self._require(self._git.fetch("--unshallow", "--", self.name, seconds=self._seconds))
        self._checker.workspace.shallow = False

    def was_rewritten_under(self, commit: str, branch: str) -> bool:
        """Tell whether a commit builds on what a branch once had, and a forced push took away."""
        fork = self._git.answer("merge-base", "--fork-point", self._tracking(branch), commit)
        return fork is not None and not self.has(fork, branch)

    def judge(self, commit: str, branch: str) -> list[Finding]:
        """Put a push through the gate, whether or not this clone has the hook, and return its warnings."""
        update = Update(f"refs/heads/{branch}", commit, self.tip_of(branch))
        urls = self._git.output("remote", "get-url", "--push", "--all", "--", self.name).splitlines()
        result = combined(check_push(self._checker, Push(self.name, url, (update,))) for url in urls)
        findings = [finding for finding in result.findings if finding.new and finding.severity != "note"]
        if result.blocks(strict=False):
            raise RefusedError("The push is refused. Mend that, and run `memtend sync` again.", findings)
        return findings

    def push(self, commit: str, branch: str) -> None:
        attempt = self._push(f"{commit}:refs/heads/{branch}")
        if not attempt.passed:
            raise RemoteError(without_credentials(self._why_refused(attempt, branch)))
        self._git.output("update-ref", "-m", "update by push", self._tracking(branch), commit)
        if branch == self._current and self._git.answer("config", f"branch.{branch}.remote") is None:
            self._git.answer("branch", f"--set-upstream-to={self._tracking(branch)}")
        if branch == self.default:
            self.tip = commit

    def delete(self, branch: str) -> None:
        if self._push(f":refs/heads/{branch}").passed:
            self._git.answer("update-ref", "-d", self._tracking(branch))

    def _look_at_the_default_branch(self) -> None:
        branch = default_branch(self._git, self.name, self._current)
        self.default = branch.name if branch else self._current or "main"
        self.tip = branch.commit if branch else None

    def _tracking(self, branch: str) -> str:
        return f"refs/remotes/{self.name}/{branch}"

    def _push(self, refspec: str) -> Attempt:
        options = ("--porcelain", "--no-follow-tags", "--recurse-submodules=no")
        seconds = self._seconds + _SECONDS_FOR_HOOKS
        return self._git.unattended("push", *options, "--", self.name, refspec, seconds=seconds)

    def _require(self, attempt: Attempt) -> None:
        if not attempt.passed:
            raise RemoteError(without_credentials(f"{quoted(self.name)} was not reached: {attempt.reason}."))

    def _why_refused(self, attempt: Attempt, branch: str) -> str:
        rejected, target = _REJECTED.search(attempt.output), quoted(f"{self.name}/{branch}")
        if rejected and _PROTECTED.search(attempt.output):
            return (
                f"{target} is protected, and takes no push from here. "
                "Allow pushes to it in the host's settings, or merge the work there by a pull request."
            )
        said = _SAID_BY_THE_HOST.search(attempt.output)
        reason = said[1] if said else rejected[2] if rejected else attempt.reason
        return f"The push to {target} failed: {reason}."
