"""The push gate. It judges the commits that are sent, and never the disk."""

from collections.abc import Iterator
from functools import cached_property

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.dropped_entries import dropped_entries
from memtend.engine.history_leaks import leaks_in_history
from memtend.git.branches import PARKED
from memtend.git.commits import walk
from memtend.git.outgoing import commits_lacking, first_adding, fork_points, past_adoption
from memtend.git.push import Push, RemoteState, Update
from memtend.git.snapshot import NO_FILES
from memtend.model.errors import RefusedError
from memtend.model.finding import Result, combined, milder
from memtend.repo.collections import append_only_files
from memtend.repo.version import Version

_MOST_MERGES = 10


def check_push(checker: Checker, push: Push) -> Result:
    if push.updates and not any(update.pushed for update in push.updates):
        # Deleting a ref sends nothing, and is how a leak is cleaned up.
        return Result()
    gate = _PushGate(checker, push)
    for_remote = checker.with_rules(lambda rule: rule.judges == "remote")
    # What is parked waits for its errors to be mended, and meets every rule when it lands.
    refs = [update.ref.removeprefix("refs/heads/") for update in push.updates]
    is_parking = bool(refs) and all(ref.startswith(PARKED) for ref in refs)
    for_content = checker.with_rules(lambda rule: rule.finds_leaks if is_parking else rule.judges != "remote")
    result = combined(gate.judge_remote(for_remote) if for_remote else [])
    if result.blocks(strict=False) or for_content is None:
        return result
    return combined([result, *gate.judge_content(for_content)])


class _PushGate:
    def __init__(self, checker: Checker, push: Push) -> None:
        self._checker = checker
        self._workspace = checker.workspace
        self._git = checker.workspace.required_git()
        self._url = push.url
        self._remote = RemoteState(self._git, push)
        self._commits = {ref: self._git.commit_id(ref.pushed) for ref in push.updates if ref.pushed}

    def judge_remote(self, checker: Checker) -> Iterator[Result]:
        """Judge the remote under each pushed tip's config."""
        # An old tag or branch cannot be given a newer config, so the one that is checked out counts too.
        tips = [self._version(commit) for commit in self._leading] or [self._head]
        vouched = tuple(url for tip in (*tips, self._head) for url in tip.config.private_remotes)
        for tip in tips:
            config = tip.config._replace(private_remotes=vouched)
            predates_opening = config.visibility != self._head.config.visibility == "any"
            if predates_opening and self._remote.has(tip.snapshot.tips[0]):
                config = self._head.config
            yield checker.judge(Check(tip.with_config(config), remotes=(self._url,), only=frozenset()))

    def judge_content(self, checker: Checker) -> Iterator[Result]:
        at_tips = combined(result for update in self._commits for result in self._judge_tip(checker, update))
        in_history = combined(self._judge_history(checker))
        # Mending the tip is not enough while an earlier commit holds the leak, so that remedy comes first.
        yield in_history
        yield at_tips.without({finding.fingerprint for finding in in_history.findings})
        if not self._commits and self._workspace.parents:
            # A rebase that dropped the only new commit leaves nothing to send.
            yield from dropped_entries(checker, Check(self._head, (self._head.snapshot,)))
        yield Result(skipped=tuple(self._remote.skipped))

    def _judge_tip(self, checker: Checker, update: Update) -> Iterator[Result]:
        commit, replaced = self._commits[update], self._remote.replaced_by(update)
        if commit is None or (not replaced and (commit not in self._leading or self._remote.has(commit))):
            return
        base = self._git.commit_id(replaced) if replaced else None
        guards_logs = checker.with_rules(lambda rule: rule.judges == "history")
        if replaced and not base and guards_logs and append_only_files(self._version(commit)):
            # A forced push would drop entries that no rule can see.
            raise RefusedError(
                f"the remote's `{update.ref}` has commits that this clone lacks. Run `memtend sync`. "
                "If you mean to replace them, run `git fetch` first."
            )
        bases = (
            [past_adoption(self._git, commit, base, CONFIG_PATH)] if base else self._bases_of_new_ref(commit)
        )
        check = Check(self._version(commit), tuple(map(self._workspace.commit, bases)))
        result = _milder_where_a_merge_made_it(checker, check, checker.gate(check))
        yield result
        yield combined(dropped_entries(checker, check)).without(
            {finding.fingerprint for finding in result.findings}
        )

    def _bases_of_new_ref(self, commit: str) -> list[str]:
        # With neither a fork nor a config, nothing shows that an error is new, so all are old.
        forks = fork_points(self._git, commit, self._remote.likely_tips)
        return forks or first_adding(self._git, commit, CONFIG_PATH) or [commit]

    def _judge_history(self, checker: Checker) -> Iterator[Result]:
        replaced = list(filter(None, map(self._remote.replaced_by, self._commits)))
        for commit, objects in self._objects_by_leader().items():
            tip = Check(self._version(commit))
            only_updates = len(replaced) == len(self._commits)
            if only_updates and not (result := leaks_in_history(checker, tip, objects, replaced)).findings:
                yield result
            else:
                yield leaks_in_history(checker, tip, objects, [*replaced, *self._remote.tips])

    def _objects_by_leader(self) -> dict[str | None, list[str]]:
        """Group what is pushed under the tip whose config covers it."""
        groups: dict[str | None, list[str]] = {}
        for update, commit in self._commits.items():
            assert update.pushed is not None
            leaders = (
                tip for tip in self._leading if commit and not commits_lacking(self._git, [commit], [tip])
            )
            leader = commit if commit in self._leading else next(leaders, None)
            groups.setdefault(leader, []).append(update.pushed)
        return groups

    @cached_property
    def _leading(self) -> list[str]:
        """The pushed commits that no other pushed commit contains."""
        commits = list(dict.fromkeys(filter(None, self._commits.values())))
        if len(commits) < 2:
            return commits
        return self._git.output("merge-base", "--independent", *commits).split()

    @cached_property
    def _head(self) -> Version:
        parents = self._workspace.parents
        return self._checker.version(self._workspace.commit(parents[0]) if parents else NO_FILES)

    def _version(self, commit: str | None) -> Version:
        return self._checker.version(self._workspace.commit(commit)) if commit else self._head


def _milder_where_a_merge_made_it(checker: Checker, check: Check, result: Result) -> Result:
    """Only warn of what neither side of a merge broke, such as a budget that both together go over."""
    narrow, workspace = checker.with_rules(lambda rule: rule.adds_up), checker.workspace
    if narrow is None or not result.blocks(strict=False):
        return result
    sent = [check.version.snapshot.tips[0], *(f"^{base.tips[0]}" for base in check.bases)]
    made = set[str]()
    for merge in walk(workspace.required_git(), sent, "--merges", f"-{_MOST_MERGES}"):
        sides = tuple(map(workspace.commit, merge.parents))
        found = narrow.gate(Check(check.version.at_commit(merge.id), sides)).findings
        made.update(finding.fingerprint for finding in found if finding.new)
    findings = (
        finding._replace(severity=milder(finding.severity, "warning"))
        if finding.fingerprint in made
        else finding
        for finding in result.findings
    )
    return result._replace(findings=tuple(findings))
