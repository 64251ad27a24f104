"""The facts that a branch holds, and that the default branch has never had."""

from functools import cache

from memtend.facts.diff import diff
from memtend.git.commits import walk
from memtend.git.drafts import changed_files
from memtend.git.trees import node_of, stored_files
from memtend.model.fact import Fact
from memtend.repo.facts import holds_facts
from memtend.repo.log import Log, log_of
from memtend.repo.logs.forgotten import Forgotten
from memtend.repo.version import Version


def unsaved_facts(version: Version, branch: str, default: str) -> list[Fact]:
    """Return what a branch has written or retired since it left the default branch. Both are commits."""
    git = version.workspace.required_git()
    fork = version.workspace.fork_point(branch, default)
    changes = changed_files(git, fork, branch).values() if fork else ()
    files = [(old, new) for old, new in changes if new and holds_facts(version, new.path)]
    if not files:
        return []
    before, after = (
        version.at(stored_files(git, {file.path: node_of(file.mode, file.blob) for file in side if file}))
        for side in zip(*files, strict=True)
    )
    paths = list(after.snapshot.nodes)
    changed = diff(*([fact for log in _logs(side) for fact, _ in log.facts] for side in (before, after)))
    # A squash or a pick has brought the lines over, although they may have been changed or removed since.
    commits = walk(git, [default, f"^{fork}"], "-U0", "--no-renames", paths=paths)
    had = {line[1:].strip() for commit in commits for line in commit.diff.split("\n") if line[:1] == "+"}
    forgotten = cache(version.shared(Forgotten).lines_in)

    def is_lacking(fact: Fact) -> bool:
        log = log_of(after, fact.path)
        lines = log.text.lines[fact.line - 1 : fact.last_line]
        return not had.issuperset(map(str.strip, lines)) and fact.line not in forgotten(log)

    return list(filter(is_lacking, [*changed.added, *(new for _, new in changed.changed)]))


def _logs(version: Version) -> list[Log]:
    return [log_of(version, path) for path in version.snapshot.nodes if version.snapshot.is_file(path)]
