"""The code repo in which a fact was learnt, and where such a fact is wanted."""

import re
from typing import NamedTuple

from memtend.model.fact import Fact
from memtend.model.regex import regex

DIGITS = 8
"""How much of a commit's id is written."""
PROFILES = ("master_profile.md", "USER.md")
"""The names of the notes about the owner."""
WRITTEN = regex(
    r"(?P<name>[\w.-]+(?:/[\w.-]+)?)"
    r"(?:@(?:(?P<root>[0-9a-f]{8})\.\.)?(?P<commit>[0-9a-f]{8})?(?P<more>\+)?)?"
)


class CodeRepo(NamedTuple):
    """A code repo at a commit. It is written as `NAME@ROOT..COMMIT`, which holds no host, path or login."""

    name: str
    """`OWNER/NAME` as its remote has it, or without one its folder's name."""
    root: str = ""
    """Its first commit, which outlasts a new name and a fork. A shallow clone does not know it."""
    commit: str = ""
    """The commit that was checked out."""
    is_ahead: bool = False
    """What the fact names had been changed, but not committed yet. That is written as a last `+`."""

    @classmethod
    def read(cls, written: str) -> "CodeRepo":
        parts = WRITTEN.fullmatch(written)
        if parts is None:
            return cls(written)
        return cls(parts["name"].lower(), parts["root"] or "", parts["commit"] or "", bool(parts["more"]))

    def __str__(self) -> str:
        span = f"{self.root}..{self.commit}" if self.root else self.commit
        return f"{self.name}@{span}{'+' if self.is_ahead else ''}" if span else self.name

    @property
    def short_name(self) -> str:
        return self.name.rpartition("/")[2]

    def is_same(self, other: "CodeRepo") -> bool:
        """Tell whether two are one repo. A folder's name counts only where nothing better is known."""
        has_the_same_root = bool(self.root) and self.root == other.root
        if has_the_same_root or ("/" in self.name and "/" in other.name):
            return has_the_same_root or self.name == other.name
        return not (self.root and other.root) and self.short_name == other.short_name

    def is_home_of(self, fact: Fact) -> bool:
        return bool(fact.linked_repo) and self.is_same(CodeRepo.read(fact.linked_repo))


def is_wanted_in(here: CodeRepo | None, fact: Fact, prompt: str = "") -> bool:
    """Tell whether a fact may be shown unasked in a linked repo. Where there is none, every fact may."""
    if here is None or not fact.linked_repo or here.is_home_of(fact):
        return True
    if fact.pinned or fact.kind == "preference" or fact.path.rpartition("/")[2] in PROFILES:
        return True
    home = CodeRepo.read(fact.linked_repo)
    # Where two repos have one short name, it means the one that the agent is in.
    name = home.name if home.short_name == here.short_name else home.short_name
    if name == here.short_name:
        return False
    return bool(re.search(rf"(?<![a-z0-9_-]){re.escape(name)}(?![a-z0-9_-])", prompt.lower()))
