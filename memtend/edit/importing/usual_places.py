"""Where each program keeps its memory on this machine."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from memtend.agents.homes import claudes_home, claudes_name_for, hermes_home, home_folder, openclaw_home


def usual_places(here: Path) -> list[tuple[str, Path]]:
    """Return the kind and the path of each that exists. `here` is the repo that the owner works in."""
    home, gemini = Path.home(), home_folder("GEMINI_CLI_HOME", "") / ".gemini"
    codex = home_folder("CODEX_HOME", ".codex")
    graph = os.environ.get("MEMORY_FILE_PATH", "")
    places = {
        "claude": [*_claudes_own_folders(here), *sorted(claudes_home().glob("projects/*/memory"))],
        "codex": [codex / "memories"],
        "gemini": [gemini / "GEMINI.md", *sorted(gemini.glob("tmp/*/memory"))],
        "openclaw": sorted(openclaw_home().glob("workspace*")),
        "hermes": [hermes_home() / "memories"],
        "knowledge-graph": [
            *([Path(graph)] if os.path.isabs(graph) else []),
            *sorted(
                home.glob(".npm/_npx/*/node_modules/@modelcontextprotocol/server-memory/dist/memory.json*")
            ),
        ],
        "basic-memory": [*_basic_memory_projects(), home_folder("BASIC_MEMORY_HOME", "basic-memory")],
        "markdown": [
            claudes_home() / "CLAUDE.md",
            codex / "AGENTS.md",
            *(here / name for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md")),
        ],
    }
    found = {
        path.resolve(): (kind, path) for kind, paths in places.items() for path in paths if path.exists()
    }
    return list(found.values())


def project_of(kind: str, path: Path) -> str:
    """Name the project whose memory Claude or Gemini keeps at a path, or nothing."""
    known, own = project_folder(kind, path), _folder_for_a_project(kind, path)
    return PureWindowsPath(known).name if known else own.name.strip("-") if own else ""


def project_folder(kind: str, path: Path) -> Path | None:
    """Return where that project lies, if its agent has noted that."""
    if (own := _folder_for_a_project(kind, path)) is None:
        return None
    if kind == "gemini":
        noted = own / ".project_root"
        return Path(noted.read_text("utf-8", "replace").strip()) if noted.is_file() else None
    # Claude's name for the folder cannot be turned back into a path, so the paths that it knows are tried.
    paths = _value_in(home_folder("CLAUDE_CONFIG_DIR", "") / ".claude.json", "projects")
    known = [path for path in paths or () if claudes_name_for(path) == own.name]
    return Path(known[0]) if len(known) == 1 else None


def _folder_for_a_project(kind: str, path: Path) -> Path | None:
    folder = path if path.is_dir() else path.parent
    above = {"claude": "projects", "gemini": "tmp"}.get(kind)
    return folder.parent if folder.name == "memory" and folder.parent.parent.name == above else None


def _claudes_own_folders(here: Path) -> Iterator[Path]:
    for settings in (claudes_home() / "settings.json", here / ".claude/settings.local.json"):
        if isinstance(named := _value_in(settings, "autoMemoryDirectory"), str):
            yield Path(os.path.expanduser(named))


def _basic_memory_projects() -> Iterator[Path]:
    shared = os.environ.get("XDG_CONFIG_HOME")
    folders = [
        home_folder("BASIC_MEMORY_CONFIG_DIR", ".basic-memory"),
        *([Path(shared, "basic-memory")] if shared else []),
    ]
    for projects in (_value_in(folder / "config.json", "projects") for folder in folders):
        for project in projects.values() if isinstance(projects, dict) else ():
            if isinstance(path := project.get("path") if isinstance(project, dict) else project, str):
                yield Path(os.path.expanduser(path))


def _value_in(file: Path, key: str) -> Any:
    with suppress(OSError, ValueError, AttributeError):
        return json.loads(file.read_bytes()).get(key)
    return None
