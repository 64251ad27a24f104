"""A file name that Windows or macOS cannot check out.

One such name stops `git clone` and `git pull` on Windows. Of two paths that differ only in letter case or
Unicode form, macOS and Windows show one, and the next commit there can overwrite the other.

Remedy: Rename it with `git mv`, and run `memtend check --fix` to repoint the links.

Bad:

    notes/plan:budget.md

Good:

    notes/plan-budget.md
"""

from collections import defaultdict
from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.git.snapshot import ancestors
from memtend.model.regex import regex
from memtend.model.wording import quoted
from memtend.parse.text import nfc
from memtend.repo.roles import EVERY_ROLE

_FORBIDDEN = regex(r'[<>:"\\|?*\x01-\x1f]')
_DEVICE = regex(r"(?i)(?:con|prn|aux|nul|com[1-9]|lpt[1-9]|conin\$|conout\$) *(?:\..*)?")
_NOT_UTF8 = regex(r"[\udc80-\udcff]")
_REMEDY = "Rename it with `git mv`, and run `memtend check --fix`."


def find(check: Check) -> Iterator[Problem]:
    snapshot = check.version.snapshot
    paths = [path for path in check.included if _is_new(check, path) or not check.is_at_a_gate]
    for path in paths:
        if fault := next(filter(None, map(_fault, path.split("/"))), None):
            yield Problem(path, 0, 1, fault, _REMEDY, "name", new=_is_new(check, path))
    spellings: dict[str, list[str]] = defaultdict(list)
    for name in (*snapshot.nodes, *snapshot.folders) if paths else ():
        spellings[nfc(name).lower()].append(name)
    for path in paths:
        # Two folders of one name become one, which harms no file.
        steps = [step for step in (path, *ancestors(path)) if len(spellings[nfc(step).lower()]) > 1]
        others = (other for step in steps for other in sorted(spellings[nfc(step).lower()]) if other != step)
        if twin := next((other for other in others if other in snapshot.nodes), None):
            message = f"on macOS and Windows, this name clashes with {quoted(twin)}"
            yield Problem(path, 0, 1, message, _REMEDY, "twin", new=_is_new(check, path))


def _fault(name: str) -> str | None:
    if sign := _FORBIDDEN.search(name):
        return f"Windows cannot check out a name with {quoted(sign[0])} in it"
    if name.endswith((".", " ")):
        return "Windows cannot check out a name that ends in a dot or a space"
    if _DEVICE.fullmatch(name):
        return f"Windows cannot check out {quoted(name)}, which is the name of a device there"
    return "macOS cannot check out a name that is not UTF-8" if _NOT_UTF8.search(name) else None


def _is_new(check: Check, path: str) -> bool:
    return not any(path in base.nodes for base in check.bases)


RULE = Rule("portable-name", "warning", __doc__, find, judges="layout", roles=EVERY_ROLE)
