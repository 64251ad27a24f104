"""A result as JSON, in the shape of schemas/output.json."""

import json
from typing import Any

from memtend.model.finding import Finding, Result
from memtend.report.render.terminal import without_leaks

_FIELDS = ("rule", "severity", "path", "line", "column", "message", "remedy", "fingerprint", "new")


def render_json(result: Result) -> str:
    return versioned(
        findings=list(map(finding_fields, result.findings)),
        skipped=[skipped._asdict() for skipped in result.skipped],
        suppressed=result.suppressed,
    )


def finding_fields(finding: Finding) -> dict[str, Any]:
    return {name: getattr(finding, name) for name in _FIELDS}


def versioned(**fields: Any) -> str:
    return dumped({"version": 1, **fields})


def dumped(value: Any) -> str:
    """Return JSON with leaks masked, in which a GitHub runner finds no command."""
    # All ASCII, so that it reads the same under any locale.
    return json.dumps(_masked(value), indent=2).replace("##[", "#\\u0023[") + "\n"


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {_masked(key): _masked(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_masked, value))
    return without_leaks(value) if isinstance(value, str) else value
