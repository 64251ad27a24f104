"""Leaks in commits that a remote lacks. Deleting one later does not unsend it."""

from collections.abc import Iterator, Sequence
from functools import cache

from memtend.config.globs import Globs
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.git.commits import walk
from memtend.git.git import Git
from memtend.git.outgoing import boundary_commits, commits_lacking, loose_files, messages, new_files
from memtend.git.snapshot import NO_FILES, Snapshot
from memtend.model.finding import Finding, Result, combined
from memtend.model.wording import quoted
from memtend.repo.version import Version

_TOO_LATE = "It is in the history, so revoke whatever it gives access to. `git filter-repo` takes it out."


def leaks_in_history(checker: Checker, tip: Check, objects: Sequence[str], had: Sequence[str]) -> Result:
    """Judge, under the tip's config, all that leads to some objects from the commits that the remote has."""
    git, narrow = checker.workspace.required_git(), checker.with_rules(lambda rule: rule.finds_leaks)
    if narrow is None:
        return Result()
    commits = commits_lacking(git, objects, had)
    loose = (loose_files(git, pushed) for pushed in objects if git.commit_id(pushed) is None)
    held = cache(lambda: _held_already(narrow, tip.version, had))
    results = []
    for files in checker.workspace.progress([*new_files(git, commits), *loose], "commits"):
        result = _judged(narrow, tip.version, files)
        commit = files.tips[0] if files.tips else None
        if commit and any(leak.path not in tip.version.snapshot.nodes for leak in result.findings):
            result = _judged(narrow, tip.version.at_commit(commit), files)
        values = _values(narrow, tip.version.at(files), result)
        result = result._replace(findings=tuple(leak for leak, value in values if value not in held()))
        results.append(
            _with_place_and_remedy(
                git, result, commit, f", in commit {commit[:7]}" if commit else ", in a tag"
            )
        )
    if for_messages := narrow.with_rules(lambda rule: rule.judges == "text"):
        results += _in_messages(for_messages, tip, git, commits, objects)
    return combined(results)._replace(files=0)


def published_leaks(checker: Checker, tip: Check, had: Sequence[str], up_to: str = "") -> Result:
    """Return the leaks in the commits that lead to a tip, where it is too late to keep those back."""
    leaks = leaks_in_history(checker, tip, [up_to] if up_to else tip.version.snapshot.tips[:1], had)
    return leaks._replace(findings=tuple(leak._replace(remedy=_TOO_LATE) for leak in leaks.findings))


def _held_already(checker: Checker, tip: Version, had: Sequence[str]) -> set[str]:
    """Return what the remote's files leak where the tip's history leaves them. No later commit brings it."""
    git, commits = checker.workspace.required_git(), tip.snapshot.tips
    unallowed = tip.with_config(tip.config._replace(allowed={}))
    forks = map(unallowed.at_commit, boundary_commits(git, commits[0], had) if commits and had else ())
    return {value for fork in forks for _, value in _values(checker, fork, checker.judge(Check(fork)))}


def _values(checker: Checker, version: Version, leaks: Result) -> Iterator[tuple[Finding, str]]:
    rules = {rule.id: rule for rule in checker.rules}
    leaked_in = cache(lambda rule, path: rules[rule].leaked_in(version, path))
    for leak in leaks.findings:
        yield leak, leaked_in(leak.rule, leak.path).get(leak.fingerprint, leak.fingerprint)


def _in_messages(
    checker: Checker, tip: Check, git: Git, commits: Sequence[str], objects: Sequence[str]
) -> Iterator[Result]:
    # `exclude` and the roles are about files, and no message is one.
    as_prose = tip.config.including_everything()._replace(roles={"memory": Globs(["?*"])})
    version = tip.version.with_config(as_prose)
    for owner, commit, text in messages(git, commits, objects):
        files = NO_FILES.with_files({owner: text.encode()})
        result = _judged(checker, version, files)
        yield _with_place_and_remedy(git, result, commit, ", in its message")


def _judged(checker: Checker, whole: Version, files: Snapshot) -> Result:
    """Judge some files, in the roles that they have in a whole version."""
    version = whole.at(files)
    version.roles = whole.roles
    result = checker.judge(Check(version, only=frozenset(version.snapshot.nodes)))
    return result._replace(skipped=tuple(gap for gap in result.skipped if gap.rule != "config"))


def _with_place_and_remedy(git: Git, result: Result, commit: str | None, where: str) -> Result:
    """Say where each leak is, and how to keep that commit from being sent."""
    if not result.findings:
        return result
    undo = _undoing(git, commit) if commit else "Delete the tag, and make it again without that."
    placed = []
    for leak in result.findings:
        remedy = f"{undo} Revoke it too." if "revoke" in leak.remedy.lower() else undo
        placed.append(leak._replace(message=leak.message + where, remedy=remedy))
    return result._replace(findings=tuple(placed))


def _undoing(git: Git, commit: str) -> str:
    holders = git.output("branch", "--contains", commit, "--sort=-HEAD", "--format=%(refname:short)")
    branch = holders.partition("\n")[0]
    if not git.commit_id(f"refs/heads/{branch}"):
        return "No branch has that commit. Leave the ref that has it out of the push, or make it again."
    parent = git.commit_id(f"{commit}^")
    reset = f"git reset --soft {parent[:12]}" if parent else "git update-ref -d HEAD"
    steps = f"On the branch {quoted(branch)} run `{reset}`, take it out, and commit again."
    later = list(walk(git, [f"refs/heads/{branch}", f"^{commit}"]))
    if later:
        steps += f" That folds {len(later) + 1:,} commits into one; `git filter-repo` would keep them apart."
    if any(len(commit.parents) > 1 for commit in later):
        steps += " It undoes a merge, so pull again before you push."
    return f"A later commit does not unsend it. {steps}"
