"""The files that each layout consists of."""

import json
import re
import shlex
from collections.abc import Callable, Container, Iterator, Mapping
from datetime import date

from memtend import kit
from memtend.edit.topic_files import BUNDLE_WORDS, as_text, bundle_text, slug
from memtend.git.snapshot import Snapshot
from memtend.kit import template
from memtend.setup.choices import Choices
from memtend.setup.hook_commands import EQUIP_PATH

_ENTRY_FILES = {"claude": "CLAUDE.md", "gemini": "GEMINI.md"}
_READ_AT_THE_START = {
    "secretary": ("OPERATING_RULES.md", "master_profile.md", "context_index.md"),
    "shared": ("INDEX.md",),
    "team": ("OPERATING_RULES.md", "TEAM.md"),
}
_SKILLS = ("checkup", "review")
_FIRST_HEDGING = "'(?i)should (?:be fine|work)|probably works|잘 될 (?:것|거)|たぶん大丈夫'"
_PLACEHOLDER = f"      - uses: OWNER/REPO@{'0' * 40}\n"
_MOST_OTHERS = 12

Files = dict[str, str]


def kit_files(choices: Choices) -> Files:
    """Return the files that stay the kit's, so that `upgrade` brings them up to date."""
    home, has_layout, rendered = choices.home, choices.layout != "none", _renderer(choices)
    values = {
        "home": home,
        "members": ", ".join(choices.names),
        "projects": ", ".join(map(slug, choices.topics)),
    }
    requests = {name: rendered(f"common/{name}.md", values) for name in _SKILLS}
    files = {
        f"{home if has_layout else '.memtend/'}MAINTENANCE.md": rendered("common/MAINTENANCE.md", requests)
    }
    for folder in dict.fromkeys(".claude" if agent == "claude" else ".agents" for agent in choices.agents):
        for name, request in requests.items():
            files[f"{folder}/skills/memory-{name}/SKILL.md"] = rendered(
                f"skills/{name}.md", {"request": request}
            )
    if has_layout:
        files["AGENTS.md"] = rendered(f"{choices.layout}/AGENTS.md", values)
        imports = "\n".join(f"@./{home}{name}" for name in _READ_AT_THE_START[choices.layout])
        files |= {name: rendered(f"entry/{name}", {"imports": imports}) for name in entry_files(choices)[1:]}
    if choices.layout in ("secretary", "team"):
        files[f"{home}OPERATING_RULES.md"] = rendered("common/OPERATING_RULES.md", values)
    if choices.layout == "team":
        files[f"{home}TEAM.md"] = rendered("team/TEAM.md", values)
    if choices.source:
        pin = {"source": shlex.quote(choices.source.url), "rev": shlex.quote(choices.source.rev)}
        files[EQUIP_PATH] = rendered("config/equip.sh", pin)
    return files | dict(_workflows(choices))


def seed_files(choices: Choices, today: date) -> Files:
    """Return the files that are the owner's from the first day."""
    if choices.layout == "none":
        return {}
    values, rendered = {"home": choices.home, "today": str(today)}, _renderer(choices)
    files = {"CHARTER.md": rendered("common/CHARTER.md", values), "episodes.jsonl": ""}
    if choices.layout != "shared":
        files |= {
            f"logs/{name}": rendered(f"common/{name}", values) for name in ("feedback.md", "incidents.md")
        }
    topics = {
        slug(topic): values | {"topic": as_text(topic), "slug": slug(topic)} for topic in choices.topics
    }
    own = {"secretary": _secretary, "shared": _shared, "team": _team}[choices.layout]
    return {choices.home + path: text for path, text in (*files.items(), *own(choices, values, topics))}


def missing_inboxes(choices: Choices, snapshot: Snapshot) -> list[str]:
    """Git keeps no empty folder, and `git mv` makes none. Return the files that make each inbox whole."""
    inbox = f"{choices.home}inbox"
    present = (
        each.split("/")[-2]
        for each in snapshot.folders
        if re.fullmatch(rf"{re.escape(inbox)}/[^/]+/pending", each)
    )
    names = dict.fromkeys([*choices.names, *sorted(present)]) if choices.layout == "team" else ()
    folders = (f"{inbox}/{name}/{state}" for name in names for state in ("pending", "done"))
    return [f"{each}/.gitkeep" for each in folders if each not in snapshot.folders]


def with_current_hedging(config: bytes) -> bytes:
    """The config is the owner's, so the pattern is renewed only where it stands as the kit wrote it."""
    return config.replace(_FIRST_HEDGING.encode(), template("config/hedging.in").strip().encode())


def bridges(choices: Choices, existing: Container[str], indexes: list[str]) -> Files:
    """Return the entry files that lead the other agents to the rules that a repo has for one."""
    rules = next(
        (name for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md") if name in existing),
        next(iter(indexes), None),
    )
    files = {"GEMINI.md": f"@./{rules}\n"} if "gemini" in choices.agents else {}
    if {"codex", "cline", "windsurf", "kiro"} & {*choices.agents} or rules == "GEMINI.md":
        files["AGENTS.md"] = f"Read `{rules}` first, and follow it.\n"
    return {path: text for path, text in files.items() if rules and path not in existing}


def layout_config(choices: Choices) -> str:
    values = {"home": choices.home, "hedging": template("config/hedging.in")}
    values |= {name: kit.rendered(f"config/{name}.yaml", values) for name in ("logs", "rule_count")}
    # The block of core memories counts against the entry file.
    tokens = 400 if choices.layout == "secretary" else 1200
    values["entry_budgets"] = "\n".join(f'  "/{name}": {{tokens: {tokens}}}' for name in entry_files(choices))
    return kit.rendered(f"config/{choices.layout}.yaml", values)


def entry_files(choices: Choices) -> list[str]:
    return ["AGENTS.md", *(name for agent, name in _ENTRY_FILES.items() if agent in choices.agents)]


def _renderer(choices: Choices) -> Callable[[str, Mapping[str, str]], str]:
    return lambda name, values: kit.rendered(name, values, choices.language)


def _secretary(choices: Choices, values: Files, topics: dict[str, Files]) -> Iterator[tuple[str, str]]:
    home, rendered, words = choices.home, _renderer(choices), BUNDLE_WORDS[choices.language]
    rows = (
        f"| {each['topic']} | {words.bundle.format(name)} | `{home}domains/{name}.md` |"
        for name, each in topics.items()
    )
    yield "context_index.md", rendered("secretary/context_index.md", values | {"rows": "\n".join(rows)})
    yield "master_profile.md", rendered("secretary/master_profile.md", values)
    optional = [words.searched.format(f"{home}episodes.jsonl")]
    for topic in choices.topics:
        name = slug(topic)
        others = [f"`{home}domains/{other}.md`" for other in topics if other != name]
        if len(others) > _MOST_OTHERS:
            others = [words.other_notes.format(f"{home}domains/")]
        bundle = bundle_text(topic, f"{home}domains/{name}.md", optional, [*others, f"`{home}logs/`"], words)
        yield f"contexts/{name}.md", bundle
        yield f"domains/{name}.md", rendered("topic/note.md", topics[name])


def _shared(choices: Choices, values: Files, topics: dict[str, Files]) -> Iterator[tuple[str, str]]:
    rendered = _renderer(choices)
    links = (f"- [{each['topic']}](notes/{name}.md)" for name, each in topics.items())
    yield "INDEX.md", rendered("shared/INDEX.md", values | {"links": "\n".join(links)})
    yield from ((f"notes/{name}.md", rendered("topic/note.md", each)) for name, each in topics.items())


def _team(choices: Choices, _: Files, topics: dict[str, Files]) -> Iterator[tuple[str, str]]:
    rendered = _renderer(choices)
    yield from ((f"{folder}/.gitkeep", "") for folder in ("results", "runs"))
    yield "logs/ledger.jsonl", ""
    yield from (
        (f"memories/{name}/README.md", rendered("topic/project.md", each)) for name, each in topics.items()
    )


def _workflows(choices: Choices) -> Iterator[tuple[str, str]]:
    source = choices.source
    for name in ("memtend-check.yml", "memtend-patrol.yml") if choices.actions and source else ():
        assert source is not None
        pin = {"source": json.dumps(source.url), "rev": json.dumps(source.rev)}
        step = (
            f"      - uses: {source.action}\n"
            if source.action
            else kit.rendered("config/fetch_action.yml", pin)
        )
        yield f".github/workflows/{name}", template(f"workflows/{name}").replace(_PLACEHOLDER, step)
