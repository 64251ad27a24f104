"""Pages of current state that the work has gone on without."""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.git.snapshot import ancestors
from memtend.model.wording import counted
from memtend.parse.file_kinds import is_archived

_DAYS = 30
_COMMITS = 5
_REMEDY = "Bring it up to date. If its work is over, move it to an archive."


def left_behind(check: Check) -> Iterator[Problem]:
    """When nothing at all has happened since, the page is as true as it was."""
    version, config = check.version, check.config
    pages = [path for path in check.files if version.role(path) == "state" and not is_archived(path)]
    head = version.tips[:1]
    for path in pages if head and not version.workspace.shallow else ():
        is_committed = head[0].snapshot.nodes.get(path) == version.snapshot.nodes[path]
        if not (is_committed and version.text(path).content.strip().count("\n")):
            continue
        written, later = version.timeline.since_last_change(path, _work_of(path))
        days = (config.day_at(max(later)) - config.day_at(written)).days if later else 0
        if (days >= _DAYS and len(later) >= _COMMITS) or days > config.maintenance.stale_days:
            message = (
                f"this page of current state was last changed on {config.day_at(written)}, and the work has "
                f"gone on for {counted(len(later), 'commit')} since"
            )
            yield Problem(path, 0, 1, message, _REMEDY, "left behind", cause="left behind", new=False)


def _work_of(path: str) -> str:
    """A page in a folder of memory is about what lies around that folder. Any other is about its own."""
    folders = ancestors(path)
    return next(
        (each for each in folders if not any(word in each.lower() for word in ("memor", "docs", "."))), ""
    )
