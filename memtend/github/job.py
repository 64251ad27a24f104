"""What a GitHub Actions job tells its steps, and where it takes their results."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.model.errors import UsageError

if TYPE_CHECKING:
    from memtend.github.api import GitHubRepo

MAKE_PRIVATE = "Make it private in its settings, and revoke any credential that it has held."


class Job:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self.token = self.variable("GITHUB_TOKEN")
        self.server_url = self.variable("GITHUB_SERVER_URL").rstrip("/")
        self.repository = self.variable("GITHUB_REPOSITORY")

    def variable(self, name: str) -> str:
        return self._environment.get(name, "").strip()

    def event(self) -> dict[str, Any]:
        path = self.variable("GITHUB_EVENT_PATH")
        try:
            payload = json.loads(Path(path).read_bytes()) if path else {}
        except ValueError:
            payload = None
        if not isinstance(payload, dict):
            raise UsageError("`GITHUB_EVENT_PATH` does not name a JSON object.")
        return payload

    def api(self) -> "GitHubRepo":
        if not re.fullmatch(r"[!-~]+", self.token):
            raise UsageError("set `GITHUB_TOKEN` to a token for the repo. In the Action, that is `token`.")
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", self.repository, re.ASCII):
            raise UsageError("set `GITHUB_REPOSITORY` to the repo's OWNER/NAME.")
        api_url = self.variable("GITHUB_API_URL") or "https://api.github.com"
        if not re.fullmatch(r"https?://[^/@\s]+(/\S*)?", api_url):
            raise UsageError("`GITHUB_API_URL` is not an address such as `https://HOST/api/v3`.")
        try:
            from memtend.github.api import GitHubRepo
        except ModuleNotFoundError:
            raise UsageError(
                "this needs memtend's `github` extra. With pipx, run `pipx inject memtend PyGithub`."
            ) from None
        return GitHubRepo(api_url, self.repository, self.token)

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        lines = (f"{name}={' '.join(str(value).splitlines())}\n" for name, value in outputs.items())
        self._append("GITHUB_OUTPUT", "".join(lines))

    def summarize(self, markdown: str) -> None:
        self._append("GITHUB_STEP_SUMMARY", markdown)

    def save(self, name: str, text: str) -> str:
        """Write a file for later steps outside the checkout, and return its path."""
        from tempfile import mkdtemp

        file = Path(mkdtemp(prefix="memtend-", dir=self.variable("RUNNER_TEMP") or None)) / name
        file.write_text(text, encoding="utf-8")
        return str(file)

    def _append(self, variable: str, text: str) -> None:
        if path := self.variable(variable):
            with Path(path).open("a", encoding="utf-8", newline="\n") as file:
                file.write(text)
