"""The commands by which agents call memtend's hooks, and which of them a repo's settings hold.

A command names no path, so that it can be committed. memtend's absence or crash never reads as a refusal.
"""

import re
import sys
from pathlib import Path

from memtend.agents.protocols import ALL_EVENTS, IN_THE_REPO, PLUGINS, TRIGGERS, reply
from memtend.git.link import MEMORY_SETTING
from memtend.setup.git_hook_script import COMMAND_SETTING

EQUIP_PATH = ".memtend/equip.sh"

_FIND = f"command -v memtend || git config {COMMAND_SETTING}"
_MISSING = (
    "memtend guards this memory, but it is missing or broken on this machine, and could not be installed. "
    "Nothing is checked until it is. Tell the owner."
)


def own_command() -> str:
    """Return this installation's command in full, for programs that have another PATH."""
    import shutil
    import sysconfig

    scripts = sysconfig.get_path("scripts")
    started_as = shutil.which(sys.argv[0]) if Path(sys.argv[0]).stem == "memtend" else None
    found = started_as or shutil.which("memtend", path=scripts) or Path(scripts, "memtend")
    return Path(found).absolute().as_posix()


def command_for(agent: str, event: str, *, linked: bool = False) -> str:
    posix = _posix_for(agent, event, linked)
    if agent == "copilot":
        return posix
    # On Windows, the others give their one command to PowerShell. Each shell takes the other's for a comment.
    return f"echo `# <#` >/dev/null; {posix}; exit #> >$null; {powershell_for(agent, event, linked=linked)}"


def powershell_for(agent: str, event: str, *, linked: bool = False) -> str:
    call = (
        "$memtend = if (Get-Command memtend -ErrorAction Ignore) { 'memtend' } "
        f"else {{ git config {COMMAND_SETTING} }}; & $memtend {_arguments(agent, event, linked)}"
    )
    said = _reply(agent, event, _MISSING if event == "session-start" and not linked else "")
    # PowerShell 5 loses the double quotes of its own command line.
    unquoted = said.replace('"', "~")
    if_missing = "" if said in ("", "{}") else f" '{unquoted}'.Replace([char]126, [char]34) "
    return f"try {{ {call} }} catch {{{if_missing}}}; exit 0"


def git_arguments_to_start(*, equips: bool) -> list[str]:
    """Return what makes git start memtend, also off the PATH. It serves where an agent gives no shell."""
    equip = f"({_FIND}) >/dev/null || sh {EQUIP_PATH} </dev/null >&2; " if equips else ""
    return ["-c", f'alias.memtend=!{equip}exec "$({_FIND})"', "memtend"]


def installed_events(root: Path, agent: str) -> list[str]:
    text = "".join(settings_texts(root, agent))
    if agent in PLUGINS:
        return list(ALL_EVENTS) if text else []
    return [event for event in TRIGGERS[agent] if re.search(rf"hook {event} [^\"]*--agent[ =]{agent}", text)]


def are_switched_off(root: Path, agent: str) -> bool:
    return any(re.search(r'"disableAllHooks"\s*:\s*true', text) for text in settings_texts(root, agent))


def settings_texts(root: Path, agent: str) -> list[str]:
    """Return the text of each file that an agent takes hooks from. Copilot reads a whole folder."""
    own = root / IN_THE_REPO[agent]
    files = own.parent.glob("*.json") if agent == "copilot" else [own]
    return [file.read_text(encoding="utf-8-sig", errors="replace") for file in files if file.is_file()]


def _posix_for(agent: str, event: str, linked: bool) -> str:
    # Where there is no memtend, `false` fails in its place. Of an empty name, the shell would complain.
    call = f'"$({_FIND} || echo false)" {_arguments(agent, event, linked)}'
    if (agent, event) == ("cursor", "before-shell"):
        return f"{call} || echo '{_reply(agent, event, '')}'"
    if event != "session-start":
        return f"{call} || true"
    complain = f"echo '{_reply(agent, event, _MISSING)}'"
    if linked:
        return f"{call} || ! git config {MEMORY_SETTING} >/dev/null || {complain}"
    equip = f'sh "$(git rev-parse --show-toplevel)/{EQUIP_PATH}" </dev/null >&2'
    return f"{call} || {{ {equip} && {call}; }} || {complain}"


def _arguments(agent: str, event: str, linked: bool) -> str:
    return f"hook {event} --agent {agent}{' --linked' if linked else ''}"


def _reply(agent: str, event: str, text: str) -> str:
    return reply(agent, event, text).strip()
