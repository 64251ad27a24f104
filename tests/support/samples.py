"""Small pieces of memory that many tests need."""

import json
import os
import shutil
import sys

import pytest

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs symlinks, signals or names that Windows lacks")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="needs a file system that keeps names as given"
)

FEEDBACK_CONFIG = {".memtend.yaml": "collections: {feedback: {files: feedback.md, entry: row}}\n"}
HOSTILE_TEXTS = (
    "<script>document.title='hacked'</script>",
    "<img src=x onerror=document.title='hacked'>",
    "`</code></div><h1>big</h1>`` [click](https://example.invalid) **bold** www.example.invalid",
    "@octocat @org/team fixes #12 ##[error]planted",
)


def upkeep(day, kind=None):
    fields = {"date": day, "agent": "claude", "summary": "Weeded"}
    return json.dumps(fields | ({"kind": kind} if kind else {})) + "\n"


def feedback_table(*rows):
    """Each row is a date, a category, a correction and a status."""
    lines = ["| date | category | correction | status |", "|---|---|---|---|"]
    return "".join(f"{line}\n" for line in [*lines, *(f"| {' | '.join(row)} |" for row in rows)])


def episode(learning="Connect the VPN first", **changes):
    """Return one JSONL row. A field that is given as `...` is left out."""
    fields = {"date": "2026-05-02", "agent": "codex", "kind": "gotcha", "context": "nightly export"}
    fields |= {"learning": learning, **changes}
    return (
        json.dumps({key: value for key, value in fields.items() if value is not ...}, ensure_ascii=False)
        + "\n"
    )


def body(topic):
    """Return a note that is long enough for git to follow through a rename with an edit."""
    return f"# {topic}\n\n" + "".join(f"Fact {number} about {topic} still holds.\n" for number in range(12))


def as_windows_saves(text):
    return "\ufeff" + text.replace("\n", "\r\n")
