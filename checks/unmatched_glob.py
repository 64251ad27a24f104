"""A glob in the config that matches no file.

A mistyped glob checks nothing, and looks as if it passed. A folder with only a `.gitkeep` or a README is
accepted.

Remedy: Correct the glob, or create the file.

Bad, when the logs are in `logs/`:

    budgets: {"log/*.md": {tokens: 8000}}

Good:

    budgets: {"logs/*.md": {tokens: 8000}}
"""

import re
from collections.abc import Iterator

from memtend.config.globs import Globs
from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.wording import quoted
from memtend.parse.file_kinds import is_entry_file


def find(check: Check) -> Iterator[Problem]:
    config = check.config
    for key, files, line in config.stated_globs:
        matching = files.among(check.version.snapshot)
        is_early = _awaits_files(check, files) or (key == "include" and is_entry_file(files.patterns[0]))
        if not is_early and not any(key == "exclude" or config.includes(path) for path in matching):
            glob = files.patterns[0]
            message = f"{quoted(glob)} under `{key}` matches no {'' if key == 'exclude' else 'included '}file"
            remedy = "Correct the glob, or create the file."
            # The base is read under this config, so it cannot say whether the glob is new.
            yield Problem(CONFIG_PATH, line, 1, message, remedy, f"{key} {glob}", new=_is_new(check, files))


def _awaits_files(check: Check, files: Globs) -> bool:
    """Tell whether a glob's folder is there, with only a `.gitkeep` or a README in it."""
    folder = re.split(r"[*?\[{]", files.patterns[0])[0].lstrip("/").rpartition("/")[0]
    within = check.version.snapshot.starting_with(f"{folder}/") if folder else []
    return bool(within) and all(path.endswith(("/.gitkeep", "/README.md")) for path in within)


def _is_new(check: Check, files: Globs) -> bool:
    """Tell whether each base had another config, or a file that the glob matches."""
    node = check.version.snapshot.nodes[CONFIG_PATH]
    return all(base.nodes.get(CONFIG_PATH) != node or any(files.among(base)) for base in check.bases)


RULE = Rule("unmatched-glob", "note", __doc__, find, judges="config", roles=())
