"""One call of a hook, as it arrives: the event, the options and the agent's payload."""

import os

from memtend.agents import protocols
from memtend.agents.protocols import Payload

_PROJECT_VARIABLES = {"claude": "CLAUDE_PROJECT_DIR", "gemini": "GEMINI_PROJECT_DIR"}


class Hook:
    def __init__(self, event: str, options: dict[str, str], payload: Payload) -> None:
        self.event, self.options, self.payload = event, options, payload
        self.agent = protocols.caller_of(options["--agent"], payload)
        """The product that calls."""
        self.is_borrowed = self.agent != options["--agent"] or "--plugin" in options
        """It does not come from this agent's settings in the repo, which may have a hook of their own."""
        self.is_away = "--away" in options
        """A plugin calls for an agent that works outside the memory's folder, which `-C` names."""
        self.session = protocols.session_of(payload)

    def may_show(self, path: str) -> bool:
        """Tell whether a file's facts may be shown unasked. A plugin says who else reads, and whose it is."""
        return not self.payload.get("is_shared") and path.startswith(str(self.payload.get("within") or ""))

    def folders(self) -> list[str]:
        """Return the agent's project, and after it the folder that the agent is in, as far as they exist."""
        if "-C" in self.options:
            return [os.path.abspath(os.path.expanduser(self.options["-C"]))]
        project = os.environ.get(_PROJECT_VARIABLES.get(self.agent, ""))
        named = (project, protocols.working_folder(self.payload, os.getcwd()))
        folders = [os.path.abspath(folder) for folder in named if folder and os.path.isdir(folder)]
        return list(dict.fromkeys(folders)) or [os.getcwd()]
