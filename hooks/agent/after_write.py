"""What an agent is told after it has written a file."""

from memtend.agents.protocols import written_file
from memtend.hooks.agent.before_compact import after_a_compaction
from memtend.hooks.agent.call import Call
from memtend.hooks.agent.fitting import TOKENS_WITHIN_A_TURN, error_lines, within
from memtend.model.finding import Finding
from memtend.model.regex import regex
from memtend.model.wording import counted

_PRIVATE_MEMORY = regex(r"/(?:\.(?:claude/projects|gemini/tmp)/[^/]+|projects/general)/memory/[^/]+\.md$")
"""Where Claude's and Gemini's own instructions send what they are to remember. The last is in
a memory that has since been moved."""


def answer(call: Call) -> str:
    call.conversation.note("writes")
    written = written_file(call.hook.payload)
    file = (call.working.root / written).resolve()
    if not written or file.is_relative_to(call.checker.workspace.root):
        told = _new_findings(call)
    elif _PRIVATE_MEMORY.search(file.as_posix()):
        told = _about_a_private_memory(call)
    else:
        told = "" if call.is_elsewhere else _new_findings(call)
    return "\n".join(filter(None, [after_a_compaction(call), told, told and call.whereabouts]))


def _about_a_private_memory(call: Call) -> str:
    if call.conversation.noted("told-of-private") or not call.conversation.note("told-of-private"):
        return ""
    return (
        "memtend: that file stays on this machine, and no other agent sees it. Unless it has to stay "
        f"private, also run `{call.remember_command}`."
    )


def _new_findings(call: Call) -> str:
    checker, workspace = call.checker, call.checker.workspace
    result = checker.check(workspace.worktree(), list(map(workspace.commit, workspace.parents)))
    new = [finding for finding in result.findings if finding.new]
    lines = []
    if errors := [finding for finding in new if finding.severity == "error"]:
        since = " since the last commit" if workspace.parents else ""
        count = counted(len(errors), "new error")
        lines += [f"memtend: {count}{since}. A commit is refused until that is mended.", *error_lines(errors)]
    urgent = {rule.id for rule in checker.rules if rule.warns_after_a_write}
    warnings = [finding for finding in new if finding.severity == "warning" and finding.rule in urgent]
    if untold := _untold(call, warnings):
        lines += ["memtend: this blocks nothing, but mend it now unless you meant it.", *error_lines(untold)]
    return within(lines, TOKENS_WITHIN_A_TURN, "memtend check")


def _untold(call: Call, warnings: list[Finding]) -> list[Finding]:
    """Return the warnings that this conversation has not had, and note them. It may have meant the others."""
    known = call.conversation.noted("told") if warnings else []
    if untold := [warning for warning in warnings if warning.fingerprint not in known]:
        call.conversation.note("told", (warning.fingerprint for warning in untold))
    return untold
