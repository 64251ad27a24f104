"""Plans the edits that findings carry."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from memtend.edit.saved_text import SavedText
from memtend.edit.writing import read_file
from memtend.model.finding import Edit, Finding, Splice
from memtend.model.plan import FileChange, Plan
from memtend.notes.text import decode
from memtend.repo.snapshot import Snapshot


def plan_fixes(root: Path, snapshot: Snapshot, findings: Iterable[Finding]) -> Plan:
    """The findings are about a snapshot. A file whose text on the disk is another is left alone."""
    by_path: dict[str, list[Edit | Splice]] = defaultdict(list)
    # The findings for the entries that one file lost all carry the same, possibly long, edits.
    for finding in {(each.path, id(each.edits)): each for each in findings if each.edits}.values():
        by_path[finding.path] += finding.edits
    changes = []
    for path, edits in by_path.items():
        content = read_file(root, path)
        checked = snapshot.read(path) if snapshot.is_file(path) else b""
        if decode(content or b"", "replace") == decode(checked, "replace"):
            changes.append(FileChange(path, content, SavedText.of(content or b"").edited(edits).encoded()))
    return tuple(change for change in changes if change.content != change.expected)
