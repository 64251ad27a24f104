"""What a rule is, and what it hands to the engine."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from memtend.config.settings import Config
from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.model.finding import Edit, Severity, Skipped, Splice
from memtend.repo.roles import MEMORY, Role
from memtend.repo.version import Version


class Problem(NamedTuple):
    """A finding before the engine has given it a rule, a fingerprint and an age."""

    path: str
    line: int
    """0 for the file as a whole."""
    column: int
    message: str
    remedy: str
    key: str = ""
    """What is wrong, in a form that stays the same wherever in the file it stands."""
    subject: str = ""
    """A digest of the line, which tells apart problems that have the same key."""
    severity: Severity = "error"
    """The most that the evidence supports. The rule's own severity caps it."""
    cause: str = ""
    new: bool | None = None
    """Set by a rule that compares versions itself."""
    fingerprint: str = ""
    """Set where a problem stays the same in another file."""
    edits: tuple[Edit | Splice, ...] = ()
    is_due: bool = False
    """It is upkeep for the report, although its rule runs at gates too."""


class NotJudged(NamedTuple):
    """Why a rule passed over a file. The files with one reason are listed together under `skipped`."""

    rule: str
    reason: str


Find = Callable[[Check], Iterable[Problem | Skipped]]


class Rule(NamedTuple):
    """A check, with all that the engine needs to know of it."""

    id: str
    severity: Severity
    documentation: str
    """A summary line, then what it finds, why, and a bad and a good example."""
    find: Find = lambda _: ()
    """Looks at the memory as a whole."""
    in_file: Callable[[File], Iterable[Problem | NotJudged]] | None = None
    """Looks at one file. A gate gives it the changed files, and those that refer to what has changed."""
    survives_rewording: bool = False
    """An old problem with the same key is the same problem, however its line has changed."""
    is_for_the_report: bool = False
    """It finds upkeep that is due. Only `report` and `patrol` run it, so it never blocks."""
    judges: Literal["text", "layout", "history", "config", "remote"] = "text"
    """What it needs to see, which decides where it runs.

    `text` is what an entry says, so `add` runs the rule before it writes. `layout` is how the files fit
    together. `history` is what earlier versions had, so a push runs it against rewritten commits too.
    `config` is left out of `replay`, which judges under today's. `remote` needs the network.
    """
    adds_up: bool = False
    """Two sound changes can break it together. A push only warns of what a merge has broken in that way."""
    cannot_be_loosened: bool = False
    """The config under which it runs cannot switch it off or make it milder."""
    rules_in_config: Callable[[Config], list["Rule"]] | None = None
    """Gives the rules that the config itself defines."""
    finds_leaks: bool = False
    """Deleting what it finds does not unsend it, so every commit of a push is searched.

    The rule is also given the files that `include` and `exclude` leave out, since git sends those too.
    """
    leaked_in: Callable[[Version, str], Mapping[str, str]] = lambda _version, _path: {}
    """Gives what a file leaks, by fingerprint, wherever the fingerprint is not as exact as that.

    A leak is old if a base has the same, in whatever words. These values are never stored or shown.
    """
    reports_flaws: bool = False
    """It says where a file does not parse. A run without such a rule lists those files as skipped."""
    runs_last: bool = False
    """It looks at what the other rules found."""
    roles: tuple[Role, ...] = MEMORY
    """The roles of the files that it judges."""
    find_at_start: Find | None = None
    """Finds what belongs in the short report, which an agent gets at its start."""
    warns_after_a_write: bool = False
    """An agent is told of its warnings too right after a write, while it can still undo that."""

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0]
