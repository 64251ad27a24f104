"""Turns the options of `memtend init` into the choices that a layout is made from."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend.agents.facts import AGENTS
from memtend.edit.topic_files import slug
from memtend.install.choices import FOLDER, LAYOUTS, Choices, Record
from memtend.install.source import Source, source_from
from memtend.install.survey import Survey
from memtend.memory.loadings import agents_of
from memtend.memory.version import Version
from memtend.model.errors import UsageError
from memtend.model.wording import did_you_mean, listed, quoted
from memtend.notes.text import nfc


class InitOptions(NamedTuple):
    topics: Sequence[str] = ()
    agents: Sequence[str] = ()
    timezone: str | None = None
    actions: bool = False
    layout: str | None = None
    folder: str | None = None
    source: str | None = None
    rev: str | None = None


def choices_from(version: Version, options: InitOptions, survey: Survey, earlier: Record | None) -> Choices:
    agents = [name.lower() for name in _split(options.agents)]
    if unknown := next((name for name in agents if name not in AGENTS), None):
        hint = did_you_mean(unknown, AGENTS) or f" There are {listed(list(AGENTS))}."
        raise UsageError(f"{quoted(unknown)} is not an agent that memtend knows.{hint}")
    if earlier is not None:
        was = earlier.choices
        source = was.source or _source(options)
        return was._replace(
            agents=tuple(dict.fromkeys([*was.agents, *agents])),
            actions=was.actions or options.actions,
            source=source,
        )
    layout = options.layout or ("none" if survey.has_memory else "secretary")
    if layout not in LAYOUTS:
        raise UsageError(f"{quoted(layout)} is not a layout. There are {listed(LAYOUTS)}.")
    home = folder_from(version, options) or ("memory/" if survey.is_code and layout != "none" else "")
    agents = agents or agents_of(version) or ["claude"]
    return Choices(
        layout, home, _topics(options), tuple(dict.fromkeys(agents)), options.actions, _source(options)
    )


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
    configured = version.config.agents
    if unlisted := [agent for agent in choices.agents if configured is not None and agent not in configured]:
        yield f"Add {listed(unlisted)} to `agents` in `.memtend.yaml`."
