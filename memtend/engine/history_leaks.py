"""Credentials and private files in commits that a remote lacks. Deleting one later does not unsend it."""

from collections.abc import Iterator, Sequence

from memtend.config.globs import Globs
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.rule import Rule
from memtend.engine.unread import ALL_RULES
from memtend.memory.version import Version
from memtend.model.finding import Result, combined
from memtend.model.wording import quoted
from memtend.repo.commits import walk
from memtend.repo.git import Git
from memtend.repo.outgoing import commits_lacking, footholds, loose_files, messages, new_files
from memtend.repo.snapshot import NO_FILES, Snapshot

_TOO_LATE = "It is in the history, so revoke whatever it gives access to. `git filter-repo` takes it out."


def leaks_in_history(checker: Checker, tip: Check, objects: Sequence[str], had: Sequence[str]) -> Result:
    """Judge, under the tip's config, all that leads to some objects from the commits that the remote has."""
    git, narrow = checker.workspace.required_git(), checker.keeping(lambda rule: rule.finds_leaks)
    if narrow is None:
        return Result()
    commits = commits_lacking(git, objects, had)
    loose = (loose_files(git, each) for each in objects if git.commit_id(each) is None)
    results = []
    for files in checker.workspace.progress([*new_files(git, commits), *loose], "commits"):
        result = _judged(narrow, tip.version, files)
        commit = files.tips[0] if files.tips else None
        if commit and any(each.path not in tip.version.snapshot.nodes for each in result.findings):
            result = _judged(narrow, tip.version.at_commit(commit), files)
        results.append(
            _amended(narrow, result, commit, f", in commit {commit[:7]}" if commit else ", in a tag")
        )
    if for_messages := narrow.keeping(_finds_leaks_in_text):
        results += _in_messages(for_messages, tip, git, commits, objects)
    return combined(results)._replace(files=0)


def published_leaks(checker: Checker, tip: Check, had: Sequence[str]) -> Result:
    """Return the leaks in the commits that lead to a tip, where it is too late to keep those back."""
    leaks = leaks_in_history(checker, tip, tip.version.snapshot.tips[:1], had)
    leaks = without_known_credentials(checker, tip, leaks, had) if had else leaks
    return leaks._replace(findings=tuple(each._replace(remedy=_TOO_LATE) for each in leaks.findings))


def without_known_credentials(checker: Checker, tip: Check, leaks: Result, had: Sequence[str]) -> Result:
    """A credential that the remote holds already is not leaked by the commits before its redaction."""
    narrow = checker.keeping(_finds_leaks_in_text)
    if narrow is None or not (leaks.findings and tip.version.snapshot.tips):
        return leaks
    paths = frozenset(finding.path for finding in leaks.findings)
    workspace = checker.workspace
    forks = map(tip.version.at_commit, footholds(workspace.required_git(), tip.version.snapshot.tips[0], had))
    known = combined(narrow.judge(Check(each, only=paths)) for each in forks)
    return leaks.without({finding.fingerprint for finding in known.findings})


def _in_messages(
    checker: Checker, tip: Check, git: Git, commits: Sequence[str], objects: Sequence[str]
) -> Iterator[Result]:
    # `exclude` and the roles are about files, and no message is one.
    as_prose = tip.config.including_everything()._replace(roles={"memory": Globs(["?*"])})
    version = tip.version.with_config(as_prose)
    for owner, commit, text in messages(git, commits, objects):
        files = NO_FILES.with_files({owner: text.encode()})
        result = _judged(checker, version, files)
        yield _amended(checker, result, commit, ", in its message")


def _judged(checker: Checker, whole: Version, files: Snapshot) -> Result:
    """A role depends on a file's neighbours, so the roles come from a whole version."""
    version = whole.at(files)
    version.roles = whole.roles
    result = checker.judge(Check(version, only=frozenset(version.snapshot.nodes)))
    return result._replace(skipped=tuple(each for each in result.skipped if each.rule == ALL_RULES))


def _finds_leaks_in_text(rule: Rule) -> bool:
    """Such a leak is a value, which can stand in a message too."""
    return rule.finds_leaks and rule.judges == "text"


def _amended(checker: Checker, result: Result, commit: str | None, where: str) -> Result:
    """Say where each leak is, and how to keep that commit from being sent."""
    if not result.findings:
        return result
    git = checker.workspace.required_git()
    # What gives access blocks even when it is old. A personal id does not, and cannot be revoked.
    values = {rule.id for rule in checker.rules if _finds_leaks_in_text(rule) and rule.blocks_when_old}
    undo = _undoing(git, commit) if commit else "Delete the tag, and make it again without that."
    placed = (
        each._replace(message=each.message + where, remedy=undo + " Revoke it too." * (each.rule in values))
        for each in result.findings
    )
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
    if any(len(each.parents) > 1 for each in later):
        steps += " It undoes a merge, so pull again before you push."
    return f"A later commit does not unsend it. {steps}"
