"""Turns the options of `memtend init` into the choices that a layout is made from."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from memtend.agents.facts import AGENTS
from memtend.edit.topic_files import slug
from memtend.kit import LANGUAGES
from memtend.model.errors import UsageError
from memtend.model.wording import listed, quoted
from memtend.parse.text import nfc
from memtend.repo.loadings import agents_of
from memtend.repo.version import Version
from memtend.setup.choices import FOLDER, LAYOUTS, MEMBER, Choices, Record
from memtend.setup.source import Source, source_from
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


def choices_from(version: Version, options: InitOptions, survey: Survey, earlier: Record | None) -> Choices:
    given = [_name_and_product(each) for each in _split(options.agents)]
    names, agents = [name for name, _ in given], [product for _, product in given if product]
    own_names = [name for name in names if name not in AGENTS]
    if options.language not in (None, *LANGUAGES):
        raise UsageError(f"the kit speaks {listed(LANGUAGES)}.")
    if earlier is not None:
        was = earlier.choices
        source = was.source or _source(options)
        return was._replace(
            agents=tuple(dict.fromkeys([*was.agents, *agents])),
            actions=was.actions or options.actions,
            source=source,
            members=tuple(dict.fromkeys([*was.names, *names])) if was.members or own_names else (),
        )
    layout = options.layout or (
        "none" if survey.has_memory else "team" if len(own_names) > 1 else "secretary"
    )
    if layout not in LAYOUTS:
        raise UsageError(f"{quoted(layout)} is not a layout. There are {listed(LAYOUTS)}.")
    home = folder_from(version, options) or ("memory/" if survey.is_code and layout != "none" else "")
    agents = agents or agents_of(version) or ["claude"]
    return Choices(
        layout,
        home,
        _topics(options),
        tuple(dict.fromkeys(agents)),
        options.actions,
        _source(options),
        tuple(dict.fromkeys(names)) if own_names else (),
        options.language or version.config.language,
    )


def _name_and_product(given: str) -> tuple[str, str | None]:
    """An agent is a product, a name of the team's own, or `NAME=PRODUCT`."""
    name, has_product, product = (each.strip() for each in given.lower().partition("="))
    meant = product if has_product else name
    if meant in AGENTS and re.fullmatch(MEMBER, name):
        return name, meant
    if has_product and meant not in AGENTS:
        raise UsageError(
            f"{quoted(meant)} is not an agent that memtend knows. There are {listed(list(AGENTS))}."
        )
    like = [each for each in AGENTS if each in re.split(r"\W", name)] or get_close_matches(
        name, AGENTS, 1, _MISTYPED
    )
    if like and not has_product:
        raise UsageError(
            f"{quoted(name)} is not an agent that memtend knows. Did you mean `{like[0]}`? "
            f"If it is a name in your team, write `NAME={like[0]}`."
        )
    if not re.fullmatch(MEMBER, name):
        raise UsageError(f"{quoted(name)} cannot name an agent. Use letters, digits, `-` and `_`.")
    return name, None


def _topics(options: InitOptions) -> tuple[str, ...]:
    topics: dict[str, str] = {}
    for topic in _split(options.topics) or ["general"]:
        if topics.setdefault(slug(topic), topic).casefold() != topic.casefold():
            raise UsageError(f"{listed([topics[slug(topic)], topic])} would share a file name. Reword one.")
    return tuple(topics.values())


def _source(options: InitOptions) -> Source | None:
    source = source_from(options.source, options.rev, os.environ)
    if source is None and options.actions:
        raise UsageError(
            "this memtend does not know where it came from, so `--actions` needs `--source` and `--rev`."
        )
    return source


def folder_from(version: Version, options: InitOptions) -> str:
    path = version.workspace.relative(options.folder or ".")
    if path and not re.fullmatch(FOLDER, f"{path}/"):
        raise UsageError(
            f"{quoted(path)} cannot hold a layout. Name the folder with letters, digits, `-` and `_`."
        )
    return path and f"{path}/"


def _split(given: Sequence[str]) -> list[str]:
    names = (" ".join(nfc(name).split()) for each in given for name in re.split("[,，、]", each))
    if any(not each.replace("\n", "").replace("\u3000", "").isprintable() for each in given):
        raise UsageError("a name holds a control character, or is not UTF-8.")
    return list(filter(None, names))


def about_a_second_run(version: Version, options: InitOptions, choices: Choices) -> Iterator[str]:
    new_topics = set(map(slug, _split(options.topics))) - set(map(slug, choices.topics))
    if new_topics or options.layout not in (None, choices.layout):
        yield "This repo is set up already, so its layout and topics stay. Add a topic by hand."
    if options.language not in (None, choices.language):
        yield f"Set `language: {options.language}` in `.memtend.yaml`, and run `memtend upgrade`."
    configured = version.config.agents
    if unlisted := [agent for agent in choices.agents if configured is not None and agent not in configured]:
        yield f"Add {listed(unlisted)} to `agents` in `.memtend.yaml`."
