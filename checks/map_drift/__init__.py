"""A map, its bundles and the notes, where they disagree.

The map tells an agent what to read and where to write. When it is wrong, facts scatter and notes go unread.

With `map` in the config, it finds a topic with no place to write or with two, a bundle that is missing or
that no topic uses, a note that is on no map, and a file that one bundle both requires and forbids. A bundle
is a file, or a section, with lists under labels such as `Required`, `Optional` and `Do not read`.

Bad:

    | Topic | Read | Write to |
    |---|---|---|
    | Health | bundle `health` | `domains/health.md` or `diary.md` |

Good:

    | Topic | Read | Write to |
    |---|---|---|
    | Health | bundle `health` | `domains/health.md` |
"""

from collections.abc import Iterator

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import quoted


def find(check: Check) -> Iterator[Problem | Skipped]:
    settings = check.config.map
    if settings is None:
        yield Unset(RULE.id, "no `map` is set")
    elif (index := check.version.snapshot.file_at(settings.path)) is None:
        message = f"the map, {quoted(settings.path)}, does not exist"
        yield Problem(CONFIG_PATH, settings.line, 1, message, "Restore it, or correct `map`.", "no map")
    else:
        from memtend.checks.map_drift.faults import TopicMap

        yield from TopicMap(check.version, settings, index).problems(RULE.id)


RULE = Rule("map-drift", "error", __doc__, find, judges="layout", survives_rewording=True)
