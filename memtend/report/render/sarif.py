"""A result as SARIF 2.1.0."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from memtend import __version__
from memtend.engine.rule import Rule
from memtend.model.finding import Finding, Result
from memtend.report.render.as_json import dumped
from memtend.report.render.terminal import inert, without_leaks
from memtend.report.render.text import skipped_lines

_LONGEST_DESCRIPTION = 1024
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render_sarif(result: Result, rules: Sequence[Rule]) -> str:
    ids = [rule.id for rule in rules]
    notices = [
        {"level": "note", "message": _message(line)} for line in skipped_lines(result.skipped, verbose=True)
    ]
    run = {
        "tool": {"driver": {"name": "memtend", "version": __version__, "rules": list(map(_rule, rules))}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_result(finding, ids) for finding in result.findings],
    }
    return dumped({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {
            "text": " ".join(" ".join(rule.documentation.split("\n\n")[:2]).split())[:_LONGEST_DESCRIPTION]
        },
        "help": {"text": rule.documentation, "markdown": rule.documentation},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, ids: list[str]) -> dict[str, Any]:
    uri = quote(without_leaks(finding.path), errors="surrogateescape")
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": ids.index(finding.rule) if finding.rule in ids else -1,
        "level": finding.severity,
        "message": _message(f"{finding.message}. {finding.remedy}"),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"memtend/v1": finding.fingerprint},
        "baselineState": "new" if finding.new else "unchanged",
    }


def _message(text: str) -> dict[str, str]:
    """Escape brackets and braces, which in SARIF make a link and a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]]", r"\\\g<0>", inert(text)))}
