"""Whether a repo's pre-commit config runs memtend."""

from pathlib import Path
from typing import Any

from memtend.model.regex import regex

_COMMIT_HOOK_ID = regex(r"memtend(?:-(?:references|episodes|fields|budgets|secrets))?")
_OWN_ENTRY = regex(r"\bmemtend (?:hook pre-commit|check)\b")


def runs_memtend(root: Path, stage: str) -> bool:
    return any(_runs(config, repo, hook, stage) for config, repo, hook in _hooks(root))


def other_hook_ids(root: Path) -> list[str]:
    return [
        str(hook["id"]) for _, _, hook in _hooks(root) if "memtend" not in f"{hook['id']} {hook.get('entry')}"
    ]


def _hooks(root: Path) -> list[tuple[Any, Any, Any]]:
    """A config that cannot be read runs nothing."""
    import yaml

    try:
        config = yaml.safe_load((root / ".pre-commit-config.yaml").read_bytes())
        return [
            (config, repo, hook)
            for repo in config["repos"]
            for hook in repo["hooks"]
            if hook["id"] and repo["repo"]
        ]
    except (OSError, yaml.YAMLError, TypeError, KeyError, AttributeError):
        return []


def _runs(config: Any, repo: Any, hook: Any, stage: str) -> bool:
    if repo["repo"] == "local":
        is_memtend, usual_stages = _OWN_ENTRY.search(str(hook.get("entry"))), config.get("default_stages")
    else:
        is_memtend, usual_stages = _COMMIT_HOOK_ID.fullmatch(str(hook["id"])), None
    stages = hook.get("stages") or usual_stages or [stage]
    return bool(is_memtend) and (stage in stages or stage.removeprefix("pre-") in stages)
