"""What a run could not look at."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from memtend.config.settings import CONFIG_PATH
from memtend.memory.version import Context
from memtend.model.finding import Skipped
from memtend.model.wording import listed

ALL_RULES = "all"

_CONFIG_NAMES = (CONFIG_PATH, ".memtend.yml", "memtend.yaml", "memtend.yml")


def gaps(context: Context) -> Iterator[Skipped]:
    yield from _unread_configs(context)
    yield from unread_files(context)


def unread_files(context: Context) -> Iterator[Skipped]:
    snapshot = context.snapshot
    by_reason: dict[str, list[str]] = defaultdict(list)
    for path in snapshot.gateways if context.only is None else ():
        if snapshot.nodes[path].kind == "submodule":
            by_reason["a repo of its own"].append(path)
        elif snapshot.symlink_target(path) is None:
            by_reason["a symlink that leaves the repo"].append(path)
    for path, reason in context.unreadable.items():
        by_reason[reason].append(path)
    if "syntax" not in context.running:
        by_reason["not UTF-8"] += context.unparsed
    for reason, paths in sorted(by_reason.items()):
        if included := sorted(filter(context.config.includes, paths)):
            yield Skipped(ALL_RULES, f"did not read {listed(included, limit=5)}: {reason}")


def _unread_configs(context: Context) -> Iterator[Skipped]:
    snapshot = context.snapshot
    if CONFIG_PATH in snapshot.nodes:
        return
    strays = [path for path in snapshot.holding("memtend") if posixpath.basename(path) in _CONFIG_NAMES]
    if strays := [path for path in strays if ".github/" not in path]:
        reason = f"{listed(strays, limit=3)} is not read: the config is `{CONFIG_PATH}` at the repo's root"
        yield Skipped("config", reason)
    if snapshot.source != "commit" and context.workspace.lies_on_disk(CONFIG_PATH):
        yield Skipped("config", f"`{CONFIG_PATH}` is not staged, so it was not applied. `git add` it")
