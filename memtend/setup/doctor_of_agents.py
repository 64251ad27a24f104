"""Proves that the agents' hooks and the MCP server answer. No command from the repo's settings is run."""

import json
import secrets
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from memtend.agents.protocols import EVENTS, SETTINGS_FILES, TRIGGERS
from memtend.git.snapshot import join
from memtend.git.workspace import Workspace
from memtend.model.wording import listed
from memtend.repo.loadings import agents_of
from memtend.repo.version import Version
from memtend.setup.agent_settings import are_switched_off, installed_events, unmatched_events
from memtend.setup.choices import Record
from memtend.setup.hook_commands import command_for
from memtend.setup.mcp_settings import MCP_FILES, is_registered, server_answers, what_the_server_lacks
from memtend.setup.trial_copy import TrialCopy, Verdict


class AgentsDoctor:
    def __init__(self, version: Version, copy: TrialCopy, record: Record | None) -> None:
        self._version, self._copy, self._record = version, copy, record
        self._subject = " ".join(f"probe{secrets.token_hex(3)}" for _ in range(3))

    def verdicts(self, working: Workspace | None) -> Iterator[Verdict]:
        root = self._version.workspace.root
        yield from (
            self._in_the_memory(root, each) for each in agents_of(self._version) if each in SETTINGS_FILES
        )
        if working is None:
            return
        install = f"Run `memtend install-hooks --memory {root}`."
        hooked = [each for each in SETTINGS_FILES if installed_events(working.root, each)]
        yield Verdict(
            "link", bool(hooked), f"leads to {root}." if hooked else f"no agent here has hooks. {install}"
        )
        for agent in hooked:
            wanted = [each for each in TRIGGERS[agent] if each != "before-shell"]
            yield self._verdict(working.root, agent, wanted, install)._replace(gate=f"{agent}, in this repo")

    def _in_the_memory(self, root: Path, agent: str) -> Verdict:
        """Hooks that came with a later release are missed only once the kit has written them."""
        record, install = self._record, f"Run `memtend install-hooks --agent {agent}`."
        wanted = [
            each
            for each in TRIGGERS[agent]
            if each in EVENTS or (record and f"{agent} {each}" in record.hooks)
        ]
        verdict = self._verdict(root, agent, wanted, install)
        is_expected = installed_events(root, agent) or (record and agent in record.choices.agents)
        return verdict if is_expected else verdict._replace(holds=None)

    def _verdict(self, root: Path, agent: str, wanted: list[str], install: str) -> Verdict:
        settings, events = SETTINGS_FILES[agent], installed_events(root, agent)
        if missing := [event for event in wanted if event not in events]:
            return Verdict(agent, False, f"has no hook for {listed(missing)}. {install}")
        if are_switched_off(root, agent):
            return Verdict(agent, False, f"runs no hooks. Take `disableAllHooks` out of `{settings}`.")
        if unmatched := [each for each in unmatched_events(root, agent) if each in events]:
            return Verdict(
                agent, False, f"{listed(unmatched)} is never called. Mend its `matcher` in `{settings}`."
            )
        if "skips the checks" not in self._answer(
            agent, "before-shell", {"tool_input": {"command": "git commit -n"}}
        ):
            return Verdict(agent, False, f"its hooks do not find memtend. {install}")
        proved = ["has its hooks", *["is refused `--no-verify`"] * ("before-shell" in events)]
        if "prompt" in events and self._version.config.hooks.prompt_tokens and self._probe:
            prompt = {"prompt": self._subject, "transformedPrompt": "", "cwd": str(self._probe)}
            if self._subject not in self._answer(agent, "prompt", prompt):
                return Verdict(
                    agent, False, "is shown no memory with a prompt. `memtend recall WORD` may say why."
                )
            proved.append("is shown what a prompt recalls")
        hint = ""
        if is_registered(root, agent) and (lacking := what_the_server_lacks()):
            hint = f" Here, its MCP server needs {lacking}."
        elif is_registered(root, agent):
            if not self._server_answers:
                return Verdict(
                    agent, False, f"the server in `{MCP_FILES[agent]}` does not answer. Run `memtend mcp`."
                )
            proved.append("reaches the MCP server")
        if newer := [each for each in TRIGGERS[agent] if each not in (*events, *EVENTS)]:
            hint += f" It lacks the newer {listed(newer)}. {install}"
        return Verdict(
            agent, True, f"{', '.join(proved[:-1])}{', and ' * (len(proved) > 1)}{proved[-1]}.{hint}"
        )

    def _answer(self, agent: str, event: str, payload: Mapping[str, object]) -> str:
        return self._copy.shell(command_for(agent, event), json.dumps(payload)).output

    @cached_property
    def _probe(self) -> Path | None:
        folder = self._copy.checked_folder()
        return (
            None
            if folder is None
            else self._copy.with_file(join(folder, "memtend-doctor.md"), f"- {self._subject}\n")
        )

    @cached_property
    def _server_answers(self) -> bool:
        return server_answers(self._version.workspace.root)
