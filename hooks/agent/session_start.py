"""What an agent is told at its start."""

import os
import shlex
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from memtend.agents.protocols import PLUGINS
from memtend.edit.expired_pins import drop_expired_pins
from memtend.engine.check import Check
from memtend.facts.wording import under
from memtend.git.sync_state import remote_has_new_commits
from memtend.git.workspace import Workspace
from memtend.hooks.agent import before_compact
from memtend.hooks.agent.call import Call
from memtend.hooks.agent.conversation import Conversation
from memtend.hooks.agent.fitting import within
from memtend.hooks.agent.lessons import note_the_memory
from memtend.hooks.agent.preparing import prepare_for_a_prompt
from memtend.model.code_repo import is_wanted_in
from memtend.model.errors import MemtendError
from memtend.model.wording import counted, excerpt, listed
from memtend.repo.handoffs import pending_tasks
from memtend.repo.upkeep import last_checkup_commit
from memtend.report.render.report import report_text
from memtend.report.report import build_report
from memtend.search.building import with_index
from memtend.search.index import Index
from memtend.setup.claude_settings import keep_claudes_notes
from memtend.setup.git_hooks import arm_a_new_clone, missing_hooks
from memtend.setup.hook_commands import installed_events, own_command
from memtend.sync.auto import auto_sync, is_auto

_TOKENS = 500
_MOST_FILES_JUDGED = 500
"""With no check-up to compare with, a larger repo is judged only for what is not yet committed."""
_MOST_NAMED = 2


def answer(call: Call) -> str:
    if call.hook.payload.get("source") == "clear":
        call.conversation.drop("shown")
    # At a resume, Gemini drops a message that starts with this hook's text, and the user's prompt with it.
    can_wait = call.hook.agent == "gemini" and "prompt" in installed_events(call.working.root, "gemini")
    return "" if can_wait and call.conversation.note("to-brief") else brief(call)


def brief(call: Call) -> str:
    """Bring the clone up to date, and return what the agent should know of the memory."""
    if call.hook.payload.get("source") == "compact":
        _note_the_start(call)
        before_compact.answer(call)
        return before_compact.after_a_compaction(call)
    about_the_set_up = list(_about_the_set_up(call.checker.workspace))
    if is_auto(call.version):
        # Claude has read its settings by now, so this holds from its next start.
        if call.hook.agent == "claude" and not call.is_linked:
            keep_claudes_notes(call.version)
        about_the_set_up += _catch_up(call)
    _note_the_start(call)
    if dropped := drop_expired_pins(call.checker, call.version, call.today):
        call.look_again()
    lines = [_briefing(call, about_the_set_up), *dropped]
    if call.is_elsewhere:
        lines[:0] = [before_compact.essentials(call, "memtend:"), "The rest is about the memory's repo."]
    elif call.hook.agent in PLUGINS:
        # Their own instructions say nothing of memtend.
        lines.append(before_compact.how_to_reach_it(call))
    if call.hook.event == "session-start":
        prepare_for_a_prompt(call)
    return "\n".join(lines)


def _note_the_start(call: Call) -> None:
    Conversation(call.hook, call.notes_folder).note("starts", call.checker.workspace.parents[:1])
    note_the_memory(call)


def _catch_up(call: Call) -> Iterator[str]:
    """Fetch and merge, and say what kept that from being done."""
    synced = auto_sync(call.checker, pushes=False)
    if synced.committed or synced.received:
        call.look_again()
    if synced.received:
        yield "The memory has just been brought up to date. What was loaded from it before may be older."
    yield from synced.problems


def _briefing(call: Call, about_the_set_up: list[str]) -> str:
    checker, workspace = call.checker, call.checker.workspace
    check = Check(call.version, today=call.today)
    report = build_report(checker, check, "upkeep")._replace(language="en")
    headline, *rest = report_text(report).splitlines()
    lines = [f"memtend: {headline}", *about_the_set_up]
    may_be_behind = report.sync and not (report.sync.behind or is_auto(call.version))
    if workspace.git and may_be_behind and remote_has_new_commits(workspace.git):
        lines.append("This clone is behind the remote. Run `memtend sync` before you read or write.")
    news = [*_errors(call), *_inbox(call), *_expiring(call)]
    return within([*lines, *news, *rest], _TOKENS, "memtend report")


def _about_the_set_up(workspace: Workspace) -> Iterator[str]:
    """Arm a new clone, and say what is still missing."""
    if workspace.git is None:
        return
    if missing := missing_hooks(workspace):
        if arm_a_new_clone(workspace):
            yield "This clone had no git hooks, and has them now."
        else:
            yield f"This clone's git hooks are missing ({listed(missing)}). Run `memtend install-hooks`."
    if not (shutil.which("memtend") or _put_on_claudes_path(workspace)):
        yield f"`memtend` is not on the PATH. Run it as `{own_command()}`."


def _put_on_claudes_path(workspace: Workspace) -> bool:
    """Add memtend, and not its Python, to the file that Claude reads before each shell command."""
    script = os.environ.get("CLAUDE_ENV_FILE")
    if not (script and workspace.cache_folder):
        return False
    link = workspace.cache_folder / "path" / "memtend"
    try:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(own_command())
        with open(script, "a", encoding="utf-8") as file:
            file.write(f'export PATH="$PATH":{shlex.quote(str(link.parent))}\n')
    except OSError:
        return False
    return True


def _errors(call: Call) -> Iterator[str]:
    """Name the leaks, and the other errors that have come since the last check-up."""
    since: tuple[str, ...] = ()
    if checkup := last_checkup_commit(call.version, call.today):
        since = (checkup,)
    elif len(call.version.files) > _MOST_FILES_JUDGED:
        since = call.version.snapshot.tips
    bases = list(map(call.checker.workspace.commit, since))
    findings = call.checker.check(call.version.snapshot, bases).findings
    errors = [found for found in findings if found.severity == "error" and (found.new or found.is_leak)]
    if errors:
        errors.sort(key=lambda error: not error.is_leak)
        named = [f"{error.rule} at {excerpt(f'{error.path}:{error.line}')}" for error in errors[:_MOST_NAMED]]
        more = ", …" if len(errors) > _MOST_NAMED else ""
        count = counted(len(errors), "error")
        yield f"The memory has {count}: {', '.join(named)}{more}. Run `memtend check`."


def _inbox(call: Call) -> Iterator[str]:
    tasks = list(pending_tasks(call.version))
    if own := [task.path for task in tasks if task.owner in (call.name, None)]:
        yield f"Your inbox has {counted(len(own), 'task')}: {listed(own, limit=3)}."
    elif tasks and not any(folder.endswith(f"inbox/{call.name}") for folder in call.version.snapshot.folders):
        by_owner = Counter(str(task.owner) for task in tasks)
        waiting = ", ".join(f"{count} for {excerpt(owner)}" for owner, count in by_owner.items())
        yield f"Tasks wait in the inboxes: {waiting}."


def _expiring(call: Call) -> Iterator[str]:
    with suppress(MemtendError):
        rows = with_index(call.version, call.today, Index.expiring_soon)
        shown = (row.fact for row in rows if row.is_open_to(call.name) and call.hook.may_show(row.fact.path))
        soon = [fact for fact in shown if is_wanted_in(call.repo, fact)]
        for fact in soon[:_MOST_NAMED]:
            yield f"Expires on {fact.expires}: {excerpt(fact.words)} ({fact.place}{under(fact)})"
        if len(soon) > _MOST_NAMED:
            yield f"{len(soon) - _MOST_NAMED:,} more expire within two weeks."
