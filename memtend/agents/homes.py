"""The folders in which the agents keep their own state on this machine."""

import os
import re
from pathlib import Path


def home_folder(variable: str, usual: str) -> Path:
    """Return the folder that a variable names, or else the usual one in the user's home."""
    return Path(os.path.expanduser(os.environ.get(variable) or Path.home() / usual))


def claudes_home() -> Path:
    return home_folder("CLAUDE_CONFIG_DIR", ".claude")


def claudes_name_for(project: object) -> str:
    """Return the name of the folder in which Claude keeps what it has of the project at a path."""
    return re.sub("[^A-Za-z0-9]", "-", str(project))


def hermes_home(repo: Path | None = None) -> Path:
    """Return Hermes's home. A repo in which Hermes has run is one, whichever profile is the usual."""
    return (
        repo
        if repo and (repo / "state.db").exists() and (repo / "memories").is_dir()
        else home_folder("HERMES_HOME", ".hermes")
    )


def openclaw_home() -> Path:
    return home_folder("OPENCLAW_STATE_DIR", ".openclaw")


def openclaw_config() -> Path:
    return Path(os.environ.get("OPENCLAW_CONFIG_PATH") or openclaw_home() / "openclaw.json")
