"""Proves that the agents have memtend's hooks, and that those answer."""

import json
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from memtend.agents.protocols import COMMON_EVENTS, HOOKED_AGENTS, IN_THE_REPO, PLUGINS, TRIGGERS, WITH_A_HOME
from memtend.model.errors import UsageError
from memtend.model.wording import listed
from memtend.parse.strict_json import JsonError, load_json, without_comments
from memtend.parse.text import decode
from memtend.repo.loadings import agents_of
from memtend.repo.version import Version
from memtend.setup.hook_commands import (
    are_switched_off,
    command_for,
    git_arguments_to_start,
    installed_events,
    settings_texts,
)
from memtend.setup.mcp_server import MCP_FILES, is_registered, server_answers
from memtend.setup.plugins import home_plugins, opencode_plugin
from memtend.setup.record import read_record
from memtend.setup.trial_copy import TrialCopy, Verdict
from memtend.validation.time_limit import LimitedPattern

_LOADS_ITS_PLUGINS = {
    "openclaw": "openclaw plugins inspect memtend --runtime --json",
    "hermes": "hermes tools list",
    "opencode": "opencode debug config",
}
"""For each, a command that calls no model."""

_Outcome = tuple[bool | None, str]
"""A `Verdict` without its gate."""


class AgentDoctor:
    def __init__(self, version: Version, copy: TrialCopy, planted_fact: str) -> None:
        self._version, self._copy, self._planted_fact = version, copy, planted_fact
        self._root = version.workspace.root

    def in_the_memory(self) -> Iterator[Verdict]:
        record, in_use = read_record(self._root), agents_of(self._version)
        for agent in HOOKED_AGENTS:
            is_chosen = bool(record and agent in record.choices.agents)
            if agent in WITH_A_HOME:
                (plugin,) = home_plugins([agent], self._root)
                is_installed, is_chosen = plugin.is_installed, is_chosen and plugin.home.is_dir()
            else:
                is_installed = bool(installed_events(self._root, agent))
            if agent in in_use or (is_installed and agent in PLUGINS):
                holds, account = self._try(self._root, agent, f"Run `memtend install-hooks --agent {agent}`.")
                yield Verdict(agent, holds if is_installed or is_chosen else None, account)

    def in_a_linked_repo(self, root: Path) -> Iterator[Verdict]:
        remedy = f"Run `memtend install-hooks --memory {self._root}`."
        hooked = [agent for agent in IN_THE_REPO if installed_events(root, agent)]
        account = f"leads to {self._root}." if hooked else f"no agent here has hooks. {remedy}"
        yield Verdict("link", bool(hooked), account)
        for agent in hooked:
            yield Verdict(f"{agent}, in this repo", *self._try(root, agent, remedy))

    def _try(self, root: Path, agent: str, remedy: str) -> _Outcome:
        if agent in PLUGINS:
            return self._try_a_plugin(root, agent, remedy)
        settings, events = IN_THE_REPO[agent], installed_events(root, agent)
        lacking = [event for event in TRIGGERS[agent] if event not in events]
        required = set(COMMON_EVENTS) if root == self._root else set(TRIGGERS[agent]) - {"before-shell"}
        if required.intersection(lacking):
            return False, f"has no hook for {listed(lacking)}. {remedy}"
        if are_switched_off(root, agent):
            return False, f"runs no hooks. Take `disableAllHooks` out of `{settings}`."
        if unmatched := [event for event in events if not _is_called(root, agent, event)]:
            return False, f"{listed(unmatched)} is never called. Mend its `matcher` in `{settings}`."
        holds, account = self._try_the_hooks(root, agent, remedy, has_a_prompt_hook="prompt" in events)
        if not holds:
            return holds, account
        hints = []
        if is_registered(root, agent):
            if find_spec("mcp") is None:
                hints.append("Here, its MCP server needs the extra `mcp`.")
            elif self._server_answers:
                account += ", reaches the MCP server"
            else:
                return False, f"the server in `{MCP_FILES[agent]}` does not answer. Run `memtend mcp`."
        if lacking:
            hints.append(f"It has no hook for {listed(lacking)}. {remedy}")
        return True, " ".join([f"has its hooks{account}.", *hints])

    def _try_a_plugin(self, root: Path, agent: str, remedy: str) -> _Outcome:
        scratch, variables = self._copy.root.with_name(agent), {}
        scratch.mkdir(exist_ok=True)
        if agent in WITH_A_HOME:
            (plugin,) = home_plugins([agent], root)
            is_there, is_current = plugin.is_installed, plugin.is_current and plugin.is_enabled
            variables = {"HERMES_HOME": str(plugin.home)} if agent == "hermes" else {}
        else:
            # OpenCode is started beside a fresh copy, since in the repo it would run the repo's code too.
            wanted, file = opencode_plugin(linked=root != self._root), scratch / IN_THE_REPO[agent]
            texts = settings_texts(root, agent)
            is_there, is_current = bool(texts), texts == [decode(wanted)]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(wanted)
        if not is_there:
            return False, f"has no plugin. {remedy}"
        if not is_current:
            return False, f"its plugin is outdated or switched off. {remedy}"
        holds, account = self._try_the_hooks(root, agent, remedy, has_a_prompt_hook=True)
        if not holds:
            return holds, account
        if not shutil.which(agent):
            return None, f"its plugin is in place and answers, but `{agent}` is not on the PATH to load it."
        if not self._loads_its_plugin(agent, scratch, variables):
            return False, f"does not load the whole plugin. `{_LOADS_ITS_PLUGINS[agent]}` may say why."
        return True, f"loads its plugin{account}."

    def _loads_its_plugin(self, agent: str, folder: Path, variables: dict[str, str]) -> bool:
        """Start an agent in a folder, and tell whether the plugin has left its proof there."""
        proof = folder / "proof"
        proof.unlink(missing_ok=True)
        variables = variables | {"MEMTEND_PROOF": str(proof)}
        settings = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
        command = f"cd {shlex.quote(str(folder))} && {settings} {_LOADS_ITS_PLUGINS[agent]}"
        said = self._copy.shell(command).output
        # OpenClaw loads a plugin that may not see the conversation, and drops those of its hooks.
        return proof.exists() and (agent != "openclaw" or '"name": "agent_end"' in said)

    def _try_the_hooks(self, root: Path, agent: str, remedy: str, *, has_a_prompt_hook: bool) -> _Outcome:
        """Return what the hooks were seen to do, as the end of a sentence, or else what is wrong."""
        refusal = self._answer(agent, "before-shell", tool_input={"command": "git commit -n"})
        if "skips the checks" not in refusal:
            return False, f"its hooks do not find memtend. {remedy}"
        proved = ", is refused `--no-verify`" if root == self._root else ""
        if has_a_prompt_hook and self._version.config.hooks.prompt_tokens and (fact := self._planted_fact):
            if fact not in self._answer(agent, "prompt", prompt=fact, transformedPrompt=""):
                return False, "is shown no memory with a prompt. `memtend recall WORD` may say why."
            proved += ", is shown what a prompt recalls"
        return True, proved

    def _answer(self, agent: str, event: str, **payload: object) -> str:
        # This is memtend's own command for the event. None that a repo's settings hold is ever run.
        through_git = ["git", *git_arguments_to_start(equips=False), "hook", event, "--agent", agent]
        command = shlex.join(through_git) if agent in PLUGINS else command_for(agent, event)
        return self._copy.shell(command, json.dumps({"cwd": str(self._copy.root), **payload})).output

    @cached_property
    def _server_answers(self) -> bool:
        return server_answers(self._root)


def _is_called(root: Path, agent: str, event: str) -> bool:
    """Tell whether the matcher of an installed hook takes in the tool that the hook is for."""
    name, tools = TRIGGERS[agent][event]
    for text in settings_texts(root, agent):
        with suppress(JsonError, KeyError, TypeError, AttributeError, UsageError):
            for entry in load_json(without_comments(text))["hooks"][name]:
                matcher = entry.get("matcher") or "*"
                # Copilot's has to match the whole name.
                pattern = f"^(?:{matcher})$" if agent == "copilot" else matcher
                if f"hook {event}" in str(entry) and (
                    not tools or matcher == "*" or LimitedPattern(pattern).search(tools.partition("|")[0])
                ):
                    return True
    return False
