"""Credentials and private files in commits that a remote lacks. Deleting one later does not unsend it."""

from collections.abc import Iterator, Sequence

from memtend.engine.run import Checker
from memtend.engine.unread import ALL_RULES
from memtend.memory.version import Context
from memtend.model.finding import Finding, Result, combined
from memtend.model.wording import quoted
from memtend.repo.git import Git
from memtend.repo.outgoing import commits_lacking, footholds, loose_files, messages, new_files
from memtend.repo.snapshot import NO_FILES

_RULES = ("credential", "private-file")
_TOO_LATE = "It is in the history, so revoke whatever it gives access to. `git filter-repo` takes it out."


def leaks_in_history(checker: Checker, tip: Context, objects: Sequence[str], had: Sequence[str]) -> Result:
    """Judge, under the tip's config, all that leads to some objects from the commits that the remote has."""
    git, narrow = checker.workspace.required_git(), checker.narrowed_to(_RULES)
    if narrow is None:
        return Result()
    commits = commits_lacking(git, objects, had)
    loose = (loose_files(git, each) for each in objects if git.commit_id(each) is None)
    results = []
    for files in checker.workspace.progress([*new_files(git, commits), *loose], "commits"):
        result = _judged(narrow, tip.but(snapshot=files, bases=()))
        commit = files.tips[0] if files.tips else None
        results.append(_amended(result, git, commit, f", in commit {commit[:7]}" if commit else ", in a tag"))
    if for_messages := narrow.narrowed_to(["credential"]):
        results += _in_messages(for_messages, tip, git, commits, objects)
    return combined(results)._replace(files=0)


def published_leaks(checker: Checker, tip: Context, had: Sequence[str]) -> Result:
    """Return the leaks in the commits that lead to a tip, where it is too late to keep those back."""
    leaks = leaks_in_history(checker, tip, tip.snapshot.tips[:1], had)
    leaks = without_known_credentials(checker, tip, leaks, had) if had else leaks
    return leaks._replace(findings=tuple(each._replace(remedy=_TOO_LATE) for each in leaks.findings))


def without_known_credentials(checker: Checker, tip: Context, leaks: Result, had: Sequence[str]) -> Result:
    """A credential that the remote holds already is not leaked by the commits before its redaction."""
    narrow = checker.narrowed_to(["credential"])
    if narrow is None or not (leaks.findings and tip.snapshot.tips):
        return leaks
    paths = frozenset(finding.path for finding in leaks.findings)
    workspace = checker.workspace
    forks = map(workspace.commit, footholds(workspace.required_git(), tip.snapshot.tips[0], had))
    known = combined(narrow.judge(tip.but(snapshot=each, only=paths)) for each in forks)
    return leaks.without({finding.fingerprint for finding in known.findings})


def _in_messages(
    checker: Checker, tip: Context, git: Git, commits: Sequence[str], objects: Sequence[str]
) -> Iterator[Result]:
    # `exclude` is about files, and no message is one.
    config = tip.config.including_everything()
    for owner, commit, text in messages(git, commits, objects):
        files = NO_FILES.with_files({owner: text.encode()})
        result = _judged(checker, tip.but(snapshot=files, bases=(), config=config))
        yield _amended(result, git, commit, ", in its message")


def _judged(checker: Checker, context: Context) -> Result:
    result = checker.judge(context.but(only=frozenset(context.snapshot.nodes)))
    return result._replace(skipped=tuple(each for each in result.skipped if each.rule == ALL_RULES))


def _amended(result: Result, git: Git, commit: str | None, where: str) -> Result:
    """Say where each leak is, and how to keep that commit from being sent."""
    if not result.findings:
        return result
    undo = _undoing(git, commit) if commit else "Delete the tag, and make it again without that."
    return result._replace(findings=tuple(_placed(each, where, undo) for each in result.findings))


def _undoing(git: Git, commit: str) -> str:
    holders = git.output("branch", "--contains", commit, "--sort=-HEAD", "--format=%(refname:short)")
    branch = holders.partition("\n")[0]
    if not git.commit_id(f"refs/heads/{branch}"):
        return "No branch has that commit. Leave the ref that has it out of the push, or make it again."
    parent = git.commit_id(f"{commit}^")
    reset = f"git reset --soft {parent[:12]}" if parent else "git update-ref -d HEAD"
    steps = f"On the branch {quoted(branch)} run `{reset}`, take it out, and commit again."
    later = git.output("rev-list", "--parents", f"refs/heads/{branch}", f"^{commit}").splitlines()
    if later:
        steps += f" That folds {len(later) + 1:,} commits into one; `git filter-repo` would keep them apart."
    if any(len(line.split()) > 2 for line in later):
        steps += " It undoes a merge, so pull again before you push."
    return f"A later commit does not unsend it. {steps}"


def _placed(finding: Finding, where: str, undo: str) -> Finding:
    revoke = " Revoke it too." if finding.rule == "credential" else ""
    return finding._replace(message=finding.message + where, remedy=undo + revoke)
