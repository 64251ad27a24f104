"""Turns the options of `memtend init` into the choices that a layout is made from."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from memtend.agents.facts import AGENTS
from memtend.config.load import time_zone_fault
from memtend.edit.topic_files import slug
from memtend.git.workspace import Workspace
from memtend.kit import LANGUAGES
from memtend.model.errors import UsageError
from memtend.model.wording import listed, quoted
from memtend.parse.text import nfc
from memtend.repo.loadings import agents_of
from memtend.setup.record import HOME_FOLDER, LAYOUTS, MEMBER_NAME, Choices
from memtend.setup.source import Source, next_source
from memtend.setup.survey import Survey

_MISTYPED = 0.8


class InitOptions(NamedTuple):
    topics: Sequence[str] = ()
    agents: Sequence[str] = ()
    timezone: str | None = None
    actions: bool = False
    layout: str | None = None
    folder: str | None = None
    source: str | None = None
    rev: str | None = None
    language: str | None = None

    def validate(self) -> None:
        if self.language not in (None, *LANGUAGES):
            raise UsageError(f"the kit speaks {listed(LANGUAGES)}.")
        if self.layout and self.layout not in LAYOUTS:
            raise UsageError(f"{quoted(self.layout)} is not a layout. There are {listed(LAYOUTS)}.")
        if fault := self.timezone and time_zone_fault(self.timezone):
            raise UsageError(fault)

    def home(self, workspace: Workspace) -> str:
        """Return `--folder` from the root, with its slash, or nothing."""
        path = workspace.relative(self.folder or ".")
        if path and not re.fullmatch(HOME_FOLDER, f"{path}/"):
            raise UsageError(
                f"{quoted(path)} cannot hold a layout. Name the folder with letters, digits, `-` and `_`."
            )
        return path and f"{path}/"

    def first_choices(self, survey: Survey) -> Choices:
        """Choose what was asked for, and for the rest what suits the repo."""
        version, (names, products) = survey.version, self._agents()
        own_names = [name for name in names if name not in AGENTS]
        layout = self.layout or (
            "none" if survey.has_memory else "team" if len(own_names) > 1 else "secretary"
        )
        return Choices(
            layout,
            self.home(version.workspace) or ("memory/" if survey.is_code and layout != "none" else ""),
            self.distinct_topics() or ("general",),
            _distinct(products or agents_of(version) or ["claude"]),
            self.actions,
            self._pin(None),
            _distinct(names) if own_names else (),
            self.language or version.config.language,
        )

    def added_to(self, was: Choices) -> Choices:
        """Add the agents, the workflows and any pin that a second run asks for."""
        names, products = self._agents()
        has_members = was.members or any(name not in AGENTS for name in names)
        return was._replace(
            agents=_distinct([*was.agents, *products]),
            actions=was.actions or self.actions,
            source=self._pin(was.source),
            members=_distinct([*was.names, *names]) if has_members else (),
        )

    def distinct_topics(self) -> tuple[str, ...]:
        topics: dict[str, str] = {}
        for topic in _split(self.topics):
            first = topics.setdefault(slug(topic), topic)
            if first.casefold() != topic.casefold():
                raise UsageError(f"{listed([first, topic])} would share a file name. Reword one.")
        return tuple(topics.values())

    def _agents(self) -> tuple[list[str], list[str]]:
        """Return the agents' names, and the products of those that have one."""
        pairs = list(map(_name_and_product, _split(self.agents)))
        return [name for name, _ in pairs], [product for _, product in pairs if product]

    def _pin(self, was: Source | None) -> Source | None:
        source = was if was and not (self.source or self.rev) else next_source(was, self.source, self.rev)
        if source is None and self.actions:
            raise UsageError(
                "this memtend does not know where it came from, so `--actions` needs `--source` and `--rev`."
            )
        return source


def _name_and_product(given: str) -> tuple[str, str | None]:
    """Read an agent that is given as a product, a name of the team's own, or `NAME=PRODUCT`."""
    name, equals, product = map(str.strip, given.lower().partition("="))
    if equals and product not in AGENTS:
        known = listed(list(AGENTS))
        raise UsageError(f"{quoted(product)} is not an agent that memtend knows. There are {known}.")
    if not equals and name not in AGENTS:
        within = [word for word in re.split(r"\W", name) if word in AGENTS]
        if like := within or get_close_matches(name, AGENTS, 1, _MISTYPED):
            raise UsageError(
                f"{quoted(name)} is not an agent that memtend knows. Did you mean `{like[0]}`? "
                f"If it is a name in your team, write `NAME={like[0]}`."
            )
    if not re.fullmatch(MEMBER_NAME, name):
        raise UsageError(f"{quoted(name)} cannot name an agent. Use letters, digits, `-` and `_`.")
    return name, product or (name if name in AGENTS else None)


def _split(given: Sequence[str]) -> list[str]:
    if any(not text.replace("\n", "").replace("\u3000", "").isprintable() for text in given):
        raise UsageError("a name holds a control character, or is not UTF-8.")
    names = (" ".join(nfc(name).split()) for text in given for name in re.split("[,，、]", text))
    return list(filter(None, names))


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
