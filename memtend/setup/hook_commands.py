"""The commands by which agents call memtend's hooks. They name no path, so that they can be committed.

memtend's absence, or a crash, must not read as a refusal.
"""

import re

from memtend.agents.protocols import ANSWERS_IN_JSON, BLOCK, BLOCKING_EVENTS, TRIGGERS, reply
from memtend.git.link import MEMORY_SETTING
from memtend.setup.git_hook_script import COMMAND_SETTING

EQUIP_PATH = ".memtend/equip.sh"

_MISSING = (
    "memtend guards this memory, but it is missing or broken on this machine, and could not be installed. "
    "Nothing is checked until it is. Tell the owner."
)
_OF_THE_FIRST_RELEASE = re.compile(
    r"""PATH="\$PATH:\$\(dirname "\$\(git config memtend.command \|\| echo /\)"\)" memtend hook [\w-]+ """
    r"""--agent \w+ \|\| (?:true|\[ \$\? != 2 \] \|\| exit 2|echo '[^']*')"""
)


def hook_commands(agent: str) -> dict[str, str]:
    return {f"{agent} {event}": command_for(agent, event) for event in TRIGGERS[agent]}


def command_for(agent: str, event: str, *, linked: bool = False) -> str:
    """On Windows, agents give the one command to PowerShell. Each shell takes the other's for a comment."""
    posix = _posix(agent, event, linked)
    if agent == "copilot":
        return posix
    return f"echo `# <#` >/dev/null; {posix}; exit #> >$null; {powershell_for(agent, event, linked=linked)}"


def powershell_for(agent: str, event: str, *, linked: bool = False) -> str:
    found = (
        f"if (Get-Command memtend -ErrorAction Ignore) {{ 'memtend' }} else "
        f"{{ git config {COMMAND_SETTING} }}"
    )
    call = f"$memtend = {found}; & $memtend {_arguments(agent, event, linked)}"
    blocking = f"; if ($LASTEXITCODE -eq {BLOCK}) {{ exit {BLOCK} }}" * _blocks(agent, event)
    said = (
        _reply_if_missing(agent)
        if event == "session-start" and not linked
        else reply(agent, event, "")[1].strip()
    )
    # PowerShell 5 loses the double quotes of its own command line.
    missing = f" '{said.replace(chr(34), '~')}'.Replace([char]126, [char]34) " * (said not in ("", "{}"))
    return f"try {{ {call}{blocking} }} catch {{{missing}}}; exit 0"


def is_memtends_own(command: str, agent: str, event: str) -> bool:
    """Tell whether a release wrote this command, and nobody has edited it."""
    written = (command_for(agent, event, linked=each) for each in (False, True))
    return command in written or bool(_OF_THE_FIRST_RELEASE.fullmatch(command))


def _posix(agent: str, event: str, linked: bool) -> str:
    call = f'"$(command -v memtend || git config {COMMAND_SETTING})" {_arguments(agent, event, linked)}'
    if (agent, event) == ("cursor", "before-shell"):
        return f"{call} || echo '{reply(agent, event, '')[1].strip()}'"
    if event != "session-start":
        return f"{call} || [ $? != {BLOCK} ] || exit {BLOCK}" if _blocks(agent, event) else f"{call} || true"
    if linked:
        return f"{call} || ! git config {MEMORY_SETTING} >/dev/null || echo '{_reply_if_missing(agent)}'"
    equip = f'sh "$(git rev-parse --show-toplevel)/{EQUIP_PATH}" </dev/null >&2'
    return f"{call} || {{ {equip} && {call}; }} || echo '{_reply_if_missing(agent)}'"


def _arguments(agent: str, event: str, linked: bool) -> str:
    return f"hook {event} --agent {agent}{' --linked' * linked}"


def _blocks(agent: str, event: str) -> bool:
    return event in BLOCKING_EVENTS and agent not in ANSWERS_IN_JSON


def _reply_if_missing(agent: str) -> str:
    return reply(agent, "session-start", _MISSING)[1].strip()
