"""Used against allowed, as a table or as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from memtend.agents.facts import AGENTS
from memtend.agents.loading import Loaded
from memtend.model.wording import lines_named
from memtend.repo.budgets import Startup, Usage
from memtend.report.render.as_json import versioned
from memtend.report.render.terminal import inert_lines


def render_budget_text(files: Sequence[Usage], startups: Sequence[Startup]) -> str:
    lines = [f"{'used':>9} {'allowed':>9}"]
    for usage in sorted(files, key=_fullness, reverse=True):
        lines += _rows(usage, usage.name)
    for startup in startups:
        lines += _startup_rows(startup)
    if not any(usage.limits for usage in (*files, *(startup.usage for startup in startups))):
        hint = "No budget applies to any file. Set `budgets` or `startup` in `.memtend.yaml`."
        lines = [*lines, hint] if startups else [hint]
    return inert_lines(lines)


def render_budget_json(files: Sequence[Usage], startups: Sequence[Startup]) -> str:
    return versioned(
        files=[_fields("path", usage) for usage in files], startup=list(map(_startup_fields, startups))
    )


def _startup_rows(startup: Startup) -> Iterator[str]:
    usage, loading, sizes = startup
    yield from _rows(usage, f"{usage.name} at start-up")
    for file in (*loading.files, *loading.elsewhere):
        counted = "" if file in loading.files else "; not in the sum"
        yield _row(sizes[file.path].size.tokens, None, "tokens", f"  {file.path} ({file.why}{counted})")
        for use in file.uses:
            yield _row(use.used, use.allowed, use.unit, f"    {use.limit}")
        if file.lost:
            yield _remark(f"    lost: {lines_named(*file.lost)}")
    yield from (_remark(f"  not loaded: {file.path} ({file.why})") for file in loading.omitted)


def _startup_fields(startup: Startup) -> dict[str, Any]:
    usage, loading, sizes = startup

    def fields(file: Loaded) -> dict[str, Any]:
        limits = [use._asdict() for use in file.uses]
        return _fields("path", sizes[file.path]) | {
            "why": file.why,
            "limits": limits,
            "lost": file.lost and file.lost._asdict(),
        }

    return _fields("agent", usage) | {
        "files": list(map(fields, loading.files)),
        "elsewhere": list(map(fields, loading.elsewhere)),
        "not_loaded": [{"path": file.path, "why": file.why} for file in loading.omitted],
        "source": AGENTS[usage.name].source,
    }


def _fields(name: str, usage: Usage) -> dict[str, Any]:
    return {
        name: usage.name,
        "used": usage.size._asdict(),
        "allowed": dict(usage.limits),
        "over": bool(usage.exceeded),
    }


def _rows(usage: Usage, name: str) -> Iterator[str]:
    for unit in usage.limits or ["tokens"]:
        yield _row(getattr(usage.size, unit), usage.limits.get(unit), unit, name)


def _row(used: int, limit: int | None, unit: str, name: str) -> str:
    allowed, share = (f"{limit:,}", f"{used / limit:.0%}") if limit else ("", "")
    over = "  (over)" if limit and used > limit else ""
    return f"{used:>9,} {allowed:>9} {unit:<12} {share:>5}  {name}{over}"


def _remark(text: str) -> str:
    return " " * len(_row(0, None, "", "")) + text


def _fullness(usage: Usage) -> float:
    return float(max(getattr(usage.size, unit) / limit for unit, limit in usage.limits.items()))
