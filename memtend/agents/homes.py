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
    """Return the home of Hermes's profile: the one that a repo is, or else the one that is in use."""
    local = os.environ.get("LOCALAPPDATA") if os.name == "nt" else None
    home = home_folder("HERMES_HOME", f"{local}/hermes" if local else ".hermes")
    if repo and home.resolve() / "profiles" == repo.parent:
        return repo
    chosen = home / "active_profile"
    profile = home / "profiles" / chosen.read_text(errors="replace").strip() if chosen.is_file() else home
    return profile if profile.parent.name == "profiles" and profile.is_dir() else home


def openclaw_home() -> Path:
    profile = os.environ.get("OPENCLAW_PROFILE", "default")
    name = ".openclaw" if profile in ("", "default") else f".openclaw-{profile}"
    return home_folder("OPENCLAW_STATE_DIR", str(home_folder("OPENCLAW_HOME", "") / name))


def openclaw_config() -> Path:
    return Path(os.environ.get("OPENCLAW_CONFIG_PATH") or openclaw_home() / "openclaw.json")
