"""What a rule is, and what it hands to the engine."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from memtend.config.settings import Config
from memtend.memory.version import Context
from memtend.model.finding import Edit, Severity, Skipped, Splice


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
    """It is care that is due, although its rule is a gate's."""


class Rule(NamedTuple):
    id: str
    severity: Severity
    documentation: str
    """A summary line, then what it finds, why, and a bad and a good example."""
    find: Callable[[Context], Iterable[Problem | Skipped]]
    blocks_when_old: bool = False
    survives_rewording: bool = False
    """An old problem with the same key is the same problem, however its line has changed."""
    is_care: bool = False
    """It finds care that is due. Only `report` and `patrol` run it, so it never blocks."""
    judges_files: bool = True
    """If not, a run without it can still tell which files are settled."""
    watches_the_config: bool = False
    """The config under which it runs cannot switch it off or make it milder."""
    spawns: Callable[[Config], list["Rule"]] | None = None
    """Gives the rules that the config itself defines."""

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0]
