"""What a run could not look at."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.model.finding import Skipped
from memtend.model.wording import listed
from memtend.repo.version import Version

ALL_RULES = "all"

_CONFIG_NAMES = (CONFIG_PATH, ".memtend.yml", "memtend.yaml", "memtend.yml")


def unread(check: Check) -> Iterator[Skipped]:
    """Yield the configs and the files that a check did not read."""
    yield from _unread_configs(check.version)
    yield from _unread_files(check)


def _unread_files(check: Check) -> Iterator[Skipped]:
    """Yield, for each reason, the files that a check could not read."""
    version, snapshot = check.version, check.version.snapshot
    by_reason: dict[str, list[str]] = defaultdict(list)
    for path in snapshot.links_and_submodules if check.only is None else ():
        if snapshot.nodes[path].kind == "submodule":
            by_reason["a repo of its own"].append(path)
        elif snapshot.symlink_target(path) is None:
            by_reason["a symlink that leaves the repo"].append(path)
    for path, reason in version.unreadable.items():
        by_reason[reason].append(path)
    if not check.run.reports_flaws:
        by_reason["not UTF-8"] += version.unparsed
    for reason, paths in sorted(by_reason.items()):
        # A file that the config leaves out was still to be searched for leaks.
        if wanted := sorted(
            path for path in paths if path in version.unreadable or version.config.includes(path)
        ):
            yield Skipped(ALL_RULES, f"did not read {listed(wanted, limit=5)}: {reason}")


def _unread_configs(version: Version) -> Iterator[Skipped]:
    """Point out a config that has the wrong name or place, or is not staged."""
    snapshot = version.snapshot
    if CONFIG_PATH in snapshot.nodes:
        return
    strays = [
        path for path in snapshot.paths_containing("memtend") if posixpath.basename(path) in _CONFIG_NAMES
    ]
    if strays := [path for path in strays if ".github/" not in path]:
        reason = f"{listed(strays, limit=3)} is not read: the config is `{CONFIG_PATH}` at the repo's root"
        yield Skipped("config", reason)
    if snapshot.source != "commit" and version.workspace.is_on_disk(CONFIG_PATH):
        yield Skipped("config", f"`{CONFIG_PATH}` is not staged, so it was not applied. `git add` it")
