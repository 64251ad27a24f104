"""Saves the memory when an agent stops. If it is not saved, the agent is held: once for each state of it."""

from collections.abc import Sequence

from memtend.agents import protocols
from memtend.git.outgoing import fork_points
from memtend.git.workspace import Workspace
from memtend.hooks.agent.after_read import end_the_turn
from memtend.hooks.agent.call import Call
from memtend.hooks.agent.conversation import Conversation
from memtend.hooks.agent.fitting import TOKENS_WITHIN_A_TURN, error_lines, within
from memtend.hooks.agent.lessons import request_for_lessons
from memtend.hooks.agent.preparing import prepare_for_a_prompt
from memtend.model.synced import Synced
from memtend.parse.text import digest
from memtend.report.render.synced import outcome_lines
from memtend.report.report import sync_state_here
from memtend.report.sections import unfinished_work
from memtend.sync.auto import auto_sync, is_auto

_HELD = "held"
_OPENING = "memtend: this memory is not saved yet. Finish that, or tell the owner what is left and why."


def answer(call: Call) -> str:
    if protocols.was_interrupted(call.hook.payload):
        return ""
    was_held, can_be_held = protocols.was_held(call.hook.payload), protocols.can_be_held(call.hook.payload)
    is_last_chance = bool(was_held) or not can_be_held
    synced = _save(call, parks=is_last_chance) if is_auto(call.version) else None
    told = _hold_once(call, was_held, synced) or ("" if is_last_chance else request_for_lessons(call))
    has_errors = synced and any(finding.severity == "error" for finding in synced.findings)
    if has_errors and not (is_last_chance or told):
        # It was told of this before, and has not mended it.
        _save(call, parks=True)
    if not (told and can_be_held):
        end_the_turn(call)
        prepare_for_a_prompt(call)
    return told


def _save(call: Call, *, parks: bool) -> Synced:
    synced = auto_sync(call.checker, pushes=True, parks=parks)
    if synced.committed or synced.received or synced.landed:
        call.look_again()
    return synced


def _hold_once(call: Call, was_held: bool | None, synced: Synced | None) -> str:
    """Return why the turn has to go on, unless the agent has been held for this state of the memory."""
    # Conversations without an id share these notes, which is better than a loop.
    notes = Conversation(call.hook, call.notes_folder)
    last_stop = "".join(notes.noted("stops")[-1:])
    if was_held and last_stop != _HELD:
        return ""
    reason = _reason_to_hold(call, synced, started_at=next(filter(str.isalnum, notes.noted("starts")), None))
    snapshot = call.version.snapshot
    state = digest(
        "" if synced else reason, *snapshot.tips, *(node.object_id for node in snapshot.nodes.values())
    )
    if last_stop == _HELD and was_held is not False:
        notes.note("stops", [state])
        return ""
    if not reason or last_stop == state:
        return ""
    # Where neither the agent nor a note would tell the next call of this one, holding could loop.
    return reason if notes.note("stops", [_HELD]) or was_held is False else ""


def _reason_to_hold(call: Call, synced: Synced | None, started_at: str | None) -> str:
    """Return what to tell an agent whose memory is not saved, or nothing."""
    if synced:
        lines = [] if synced.saved else list(outcome_lines(synced))
    else:
        lines = _what_is_unsaved(call, started_at)
    if not lines:
        return ""
    return f"{within([_OPENING, *lines], TOKENS_WITHIN_A_TURN, 'memtend check')}\n{call.whereabouts}".strip()


def _what_is_unsaved(call: Call, started_at: str | None) -> list[str]:
    """Say what keeps the memory from being saved. `started_at` is the conversation's first commit."""
    workspace, lines = call.checker.workspace, list[str]()
    if sync := sync_state_here(call.version):
        # Having no remote, or being behind it, is not this turn's doing.
        unpushed = sync.unpushed if sync.has_remote else 0
        lines += unfinished_work(sync._replace(behind=0, has_remote=True, unpushed=unpushed))
    bases = list(map(workspace.commit, _published(workspace, started_at)))
    findings = call.checker.check(call.version.snapshot, bases).findings
    lines += error_lines([finding for finding in findings if finding.severity == "error" and finding.new])
    return lines


def _published(workspace: Workspace, started_at: str | None) -> Sequence[str]:
    """Return the commits whose errors are old: the pushed ones, or else the conversation's first."""
    if len(workspace.parents) != 1:
        return workspace.parents
    had = workspace.remote_tips() or ([started_at] if started_at else [])
    forks = fork_points(workspace.required_git(), workspace.parents[0], had) if had else []
    return forks or workspace.parents
