"""What is noted of a conversation, so that an agent is held or told once, and not again for the same."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from memtend.model.finding import Finding
from memtend.notes.text import digest

_HELD = "held"
_SESSIONS_KEPT = 50


def hold_once(
    folder: Path | None, session: str, was_held: bool | None, look: Callable[[], tuple[str, str]]
) -> str:
    """`look` gives the reason to hold it, or nothing, and the state of the work."""
    file = folder / "stops" / digest(session) if folder else None
    noted = _read(file)
    if was_held and noted != _HELD:
        return ""
    reason, state = look()
    if noted == _HELD and was_held is not False:
        _write(file, state)
        return ""
    if not reason or noted == state:
        return ""
    # Where neither the agent nor a note would tell the next call of this one, holding could loop.
    return reason if _write(file, _HELD) or was_held is False else ""


def not_yet_told(folder: Path | None, session: str, findings: Sequence[Finding]) -> list[Finding]:
    file = folder / "told" / digest(session) if folder else None
    told = _read(file).split() if findings else []
    new = [each for each in findings if each.fingerprint not in told]
    if new:
        _write(file, " ".join([*told, *(each.fingerprint for each in new)]))
    return new


def note_start(folder: Path | None, session: str, commit: str) -> None:
    if started_at(folder, session) is None:
        _write(folder / "starts" / digest(session) if folder else None, commit)


def started_at(folder: Path | None, session: str) -> str | None:
    noted = _read(folder / "starts" / digest(session) if folder else None)
    return noted if noted.isalnum() else None


def _read(file: Path | None) -> str:
    with suppress(OSError):
        return file.read_text(encoding="ascii", errors="replace") if file else ""
    return ""


def _write(file: Path | None, note: str) -> bool:
    if file is None:
        return False
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(note, encoding="ascii")
        for old in sorted(file.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-_SESSIONS_KEPT]:
            old.unlink()
    except OSError:
        return False
    return True
