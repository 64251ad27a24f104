"""The files that each layout consists of."""

import json
import re
import shlex
from collections.abc import Callable, Container, Sequence
from datetime import date

from memtend import kit
from memtend.edit.topic_files import BUNDLE_WORDS, as_text, bundle_text, slug
from memtend.git.snapshot import Snapshot
from memtend.setup.hook_commands import EQUIP_PATH
from memtend.setup.record import Choices
from memtend.setup.source import Source

_ENTRY_FILES = {"claude": "CLAUDE.md", "gemini": "GEMINI.md"}
_READ_AT_THE_START = {
    "secretary": ("OPERATING_RULES.md", "master_profile.md", "context_index.md"),
    "shared": ("INDEX.md",),
    "team": ("OPERATING_RULES.md", "TEAM.md"),
}
_SKILLS = ("checkup", "review")
_PLACEHOLDER = f"      - uses: OWNER/REPO@{'0' * 40}\n"
_MOST_OTHERS = 12

Files = dict[str, str]


def kit_files(choices: Choices) -> Files:
    """Return the files that stay the kit's, so that `upgrade` brings them up to date."""
    home, layout, source = choices.home, choices.layout, choices.source
    projects = ", ".join(map(slug, choices.topics))
    rendered = _renderer(choices, members=", ".join(choices.names), projects=projects)
    requests = {name: rendered(f"common/{name}.md") for name in _SKILLS}
    maintenance = ".memtend/MAINTENANCE.md" if layout == "none" else f"{home}MAINTENANCE.md"
    files = {maintenance: rendered("common/MAINTENANCE.md", **requests)}
    for folder in dict.fromkeys(".claude" if agent == "claude" else ".agents" for agent in choices.agents):
        for name, request in requests.items():
            files[f"{folder}/skills/memory-{name}/SKILL.md"] = rendered(f"skills/{name}.md", request=request)
    if layout != "none":
        files["AGENTS.md"] = rendered(f"{layout}/AGENTS.md")
        imports = "\n".join(f"@./{home}{name}" for name in _READ_AT_THE_START[layout])
        files |= {name: rendered(f"entry/{name}", imports=imports) for name in entry_files(choices)[1:]}
    if layout in ("secretary", "team"):
        files[f"{home}OPERATING_RULES.md"] = rendered("common/OPERATING_RULES.md")
    if layout == "team":
        files[f"{home}TEAM.md"] = rendered("team/TEAM.md")
    if source:
        url, rev = map(shlex.quote, source)
        files[EQUIP_PATH] = rendered("config/equip.sh", source=url, rev=rev)
    if source and choices.actions:
        files |= _workflows(source, choices.lands)
    return files


def seed_files(choices: Choices, today: date) -> Files:
    """Return the notes and logs that are the owner's from the first day."""
    if choices.layout == "none":
        return {}
    rendered, topics = _renderer(choices, today=str(today)), {slug(topic): topic for topic in choices.topics}
    files = {"CHARTER.md": rendered("common/CHARTER.md"), "episodes.jsonl": ""}
    if choices.layout != "shared":
        files |= {f"logs/{name}": rendered(f"common/{name}") for name in ("feedback.md", "incidents.md")}
    if choices.layout == "secretary":
        files |= _map_and_bundles(choices, topics)
        files["master_profile.md"] = rendered("secretary/master_profile.md")
        note, note_template = "domains/{}.md", "topic/note.md"
    elif choices.layout == "shared":
        links = "\n".join(f"- [{as_text(topic)}](notes/{name}.md)" for name, topic in topics.items())
        files["INDEX.md"] = rendered("shared/INDEX.md", links=links)
        note, note_template = "notes/{}.md", "topic/note.md"
    else:
        files |= dict.fromkeys(("results/.gitkeep", "runs/.gitkeep", "logs/ledger.jsonl"), "")
        note, note_template = "memories/{}/README.md", "topic/project.md"
    for name, topic in topics.items():
        files[note.format(name)] = rendered(note_template, topic=as_text(topic))
    return {choices.home + path: text for path, text in files.items()}


def missing_inboxes(choices: Choices, snapshot: Snapshot) -> list[str]:
    """Return the files that make each of a team's inboxes whole. Git keeps no empty folder."""
    if choices.layout != "team":
        return []
    inbox = f"{choices.home}inbox"
    pending = (re.fullmatch(rf"{re.escape(inbox)}/([^/]+)/pending", folder) for folder in snapshot.folders)
    names = dict.fromkeys([*choices.names, *sorted(match[1] for match in pending if match)])
    folders = (f"{inbox}/{name}/{state}" for name in names for state in ("pending", "done"))
    return [f"{folder}/.gitkeep" for folder in folders if folder not in snapshot.folders]


def bridges(choices: Choices, existing: Container[str], indexes: list[str]) -> Files:
    """Return the entry files that lead the other agents to the rules that a repo has for one."""
    present = [name for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md") if name in existing]
    if not (present or indexes):
        return {}
    rules = (present or indexes)[0]
    files = {"GEMINI.md": f"@./{rules}\n"} if "gemini" in choices.agents else {}
    if {"codex", "cline", "windsurf", "kiro"} & {*choices.agents} or rules == "GEMINI.md":
        files["AGENTS.md"] = f"Read `{rules}` first, and follow it.\n"
    return {path: text for path, text in files.items() if path not in existing}


def layout_config(choices: Choices) -> str:
    rendered = _renderer(choices)
    # The block of core memories counts against the entry file.
    tokens = 400 if choices.layout == "secretary" else 1200
    return rendered(
        f"config/{choices.layout}.yaml",
        entry_budgets="\n".join(f'  "/{name}": {{tokens: {tokens}}}' for name in entry_files(choices)),
        logs=rendered("config/logs.yaml"),
        rule_count=rendered("config/rule_count.yaml"),
        hedging=rendered("config/hedging"),
    )


def entry_files(choices: Choices) -> list[str]:
    return ["AGENTS.md", *(name for agent, name in _ENTRY_FILES.items() if agent in choices.agents)]


def _renderer(choices: Choices, **common: str) -> Callable[..., str]:
    """Return a function that fills a template's slots, in the chosen language."""
    common["home"] = choices.home
    return lambda name, **values: kit.rendered(name, common | values, choices.language)


def _map_and_bundles(choices: Choices, topics: dict[str, str]) -> Files:
    home, words = choices.home, BUNDLE_WORDS[choices.language]
    files, rows = {}, []
    optional = [words.searched.format(f"{home}episodes.jsonl")]
    for name, topic in topics.items():
        note = f"{home}domains/{name}.md"
        others = [f"`{home}domains/{other}.md`" for other in topics if other != name]
        if len(others) > _MOST_OTHERS:
            others = [words.other_notes.format(f"{home}domains/")]
        files[f"contexts/{name}.md"] = bundle_text(topic, note, optional, [*others, f"`{home}logs/`"], words)
        rows.append(f"| {as_text(topic)} | {words.bundle.format(name)} | `{note}` |")
    files["context_index.md"] = _renderer(choices)("secretary/context_index.md", rows="\n".join(rows))
    return files


def _workflows(source: Source, lands: Sequence[str]) -> Files:
    if source.action:
        step = f"      - uses: {source.action}\n"
    else:
        pin = {"source": json.dumps(source.url), "rev": json.dumps(source.rev)}
        step = kit.rendered("config/fetch_action.yml", pin)
    # To GitHub, one star stops at a slash.
    branches = json.dumps([re.sub(r"\*+", "**", pattern) for pattern in lands]).replace("${{", "")
    workflows = {}
    for name in ("check", "patrol", "land") if lands else ("check", "patrol"):
        text = kit.template(f"workflows/memtend-{name}.yml").replace(_PLACEHOLDER, step)
        workflows[f".github/workflows/memtend-{name}.yml"] = text.replace('["claude/**"]', branches)
    return workflows
