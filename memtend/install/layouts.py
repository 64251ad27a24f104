"""The files that each layout consists of."""

import json
from collections.abc import Container, Iterator
from datetime import date

from memtend.edit.topic_files import as_text, bundle_text, slug
from memtend.install.choices import Choices
from memtend.kit import rendered, template

_ENTRY_FILES = {"claude": "CLAUDE.md", "gemini": "GEMINI.md"}
_READ_AT_THE_START = {
    "secretary": ("OPERATING_RULES.md", "master_profile.md", "context_index.md"),
    "shared": ("INDEX.md",),
    "team": ("OPERATING_RULES.md", "TEAM.md"),
}
_SKILLS = {
    "checkup": "Does the monthly check-up of this memory repo. Use it when asked to, or when one is overdue.",
    "review": "Holds the quarterly review of this memory repo with its owner. Use it when asked to.",
}
_PLACEHOLDER = f"      - uses: OWNER/REPO@{'0' * 40}\n"
_MOST_OTHERS = 12

Files = dict[str, str]


def kit_files(choices: Choices) -> Files:
    """Return the files that stay the kit's, so that `upgrade` brings them up to date."""
    home, has_layout = choices.home, choices.layout != "none"
    values = {
        "home": home,
        "members": ", ".join(choices.agents),
        "projects": ", ".join(map(slug, choices.topics)),
    }
    requests = {name: rendered(f"common/{name}.md", values) for name in _SKILLS}
    files = {
        f"{home if has_layout else '.memtend/'}MAINTENANCE.md": rendered("common/MAINTENANCE.md", requests)
    }
    for folder in dict.fromkeys(".claude" if agent == "claude" else ".agents" for agent in choices.agents):
        for name, description in _SKILLS.items():
            skill = {"name": f"memory-{name}", "description": description, "request": requests[name]}
            files[f"{folder}/skills/memory-{name}/SKILL.md"] = rendered("common/SKILL.md", skill)
    if has_layout:
        files["AGENTS.md"] = rendered(f"{choices.layout}/AGENTS.md", values)
        imports = "\n".join(f"@./{home}{name}" for name in _READ_AT_THE_START[choices.layout])
        files |= {name: rendered(f"entry/{name}", {"imports": imports}) for name in entry_files(choices)[1:]}
    if choices.layout in ("secretary", "team"):
        files[f"{home}OPERATING_RULES.md"] = rendered("common/OPERATING_RULES.md", values)
    if choices.layout == "team":
        files[f"{home}TEAM.md"] = rendered("team/TEAM.md", values)
    return files | dict(_workflows(choices))


def seed_files(choices: Choices, today: date) -> Files:
    """Return the files that are the owner's from the first day."""
    if choices.layout == "none":
        return {}
    values = {"home": choices.home, "today": str(today)}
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


def bridges(choices: Choices, existing: Container[str], indexes: list[str]) -> Files:
    """Return the entry files that lead the other agents to the rules that a repo has for one."""
    rules = next(
        (name for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md") if name in existing),
        next(iter(indexes), None),
    )
    files = {"GEMINI.md": f"@./{rules}\n"} if "gemini" in choices.agents else {}
    if {"codex", "cline", "windsurf"} & {*choices.agents} or rules == "GEMINI.md":
        files["AGENTS.md"] = f"Read `{rules}` first, and follow it.\n"
    return {path: text for path, text in files.items() if rules and path not in existing}


def layout_config(choices: Choices) -> str:
    values = {"home": choices.home}
    values |= {name: rendered(f"config/{name}.yaml", values) for name in ("logs", "rule_count")}
    # The block of core memories counts against the entry file.
    tokens = 400 if choices.layout == "secretary" else 1200
    values["entry_budgets"] = "\n".join(f'  "/{name}": {{tokens: {tokens}}}' for name in entry_files(choices))
    return rendered(f"config/{choices.layout}.yaml", values)


def entry_files(choices: Choices) -> list[str]:
    return ["AGENTS.md", *(name for agent, name in _ENTRY_FILES.items() if agent in choices.agents)]


def _secretary(choices: Choices, values: Files, topics: dict[str, Files]) -> Iterator[tuple[str, str]]:
    home = choices.home
    rows = (
        f"| {each['topic']} | bundle `{name}` | `{home}domains/{name}.md` |" for name, each in topics.items()
    )
    yield "context_index.md", rendered("secretary/context_index.md", values | {"rows": "\n".join(rows)})
    yield "master_profile.md", rendered("secretary/master_profile.md", values)
    optional = [f"`{home}episodes.jsonl`, searched for the subject"]
    for topic in choices.topics:
        name = slug(topic)
        others = [f"`{home}domains/{other}.md`" for other in topics if other != name]
        if len(others) > _MOST_OTHERS:
            others = [f"The other notes in `{home}domains/`"]
        bundle = bundle_text(topic, f"{home}domains/{name}.md", optional, [*others, f"`{home}logs/`"])
        yield f"contexts/{name}.md", bundle
        yield f"domains/{name}.md", rendered("topic/note.md", topics[name])


def _shared(_: Choices, values: Files, topics: dict[str, Files]) -> Iterator[tuple[str, str]]:
    links = (f"- [{each['topic']}](notes/{name}.md)" for name, each in topics.items())
    yield "INDEX.md", rendered("shared/INDEX.md", values | {"links": "\n".join(links)})
    yield from ((f"notes/{name}.md", rendered("topic/note.md", each)) for name, each in topics.items())


def _team(choices: Choices, _: Files, topics: dict[str, Files]) -> Iterator[tuple[str, str]]:
    inboxes = (f"inbox/{agent}/{state}" for agent in choices.agents for state in ("pending", "done"))
    yield from ((f"{folder}/.gitkeep", "") for folder in (*inboxes, "results", "runs"))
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
            f"      - uses: {source.action}\n" if source.action else rendered("config/fetch_action.yml", pin)
        )
        yield f".github/workflows/{name}", template(f"workflows/{name}").replace(_PLACEHOLDER, step)
