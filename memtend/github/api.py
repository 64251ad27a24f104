"""The one module that speaks to GitHub's API."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from github import Auth, Github, GithubException, RateLimitExceededException
from github.Issue import Issue as ApiIssue
from github.Repository import Repository

from memtend.model.errors import ApiError

_Answer = TypeVar("_Answer")

_ACTIONS_BOT = "github-actions[bot]"
_PAUSES = (0.5, 2)
_LONGEST_WAIT_SECONDS = 30
_DISABLED = "Issues are disabled in this repo. Turn them on in its settings, under Features"
_MEANINGS = {
    401: "GitHub does not accept `GITHUB_TOKEN`",
    403: "the token lacks a permission. Give the job `contents: read`, and for the patrol `issues: write`",
    404: "there is no such repo, or the token may not see it",
    410: _DISABLED,
}


class Issue(NamedTuple):
    number: int
    url: str
    body: str
    is_open: bool


class GitHubRepo:
    def __init__(self, api_url: str, name: str, token: str) -> None:
        # PyGithub's own retry repeats a POST, and sleeps out a rate limit however long that is.
        self._client = Github(
            auth=Auth.Token(token),
            base_url=api_url.rstrip("/"),
            user_agent="memtend",
            per_page=100,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )
        self.name = name
        self._token = token
        self._issues: dict[int, ApiIssue] = {}

    def is_public(self) -> bool:
        """Tell whether strangers can read the repo. They cannot read an internal one."""
        facts = self._repo.raw_data
        if isinstance(facts.get("visibility"), str):
            return bool(facts["visibility"] == "public")
        if not isinstance(facts.get("private"), bool):
            raise ApiError(f"GitHub's answer does not say whether {self.name} is public.")
        return not facts["private"]

    @property
    def web_url(self) -> str:
        return self._repo.html_url

    @property
    def default_branch(self) -> str:
        return self._repo.default_branch or "HEAD"

    def pushes(self, ref: str) -> dict[str, str]:
        """Return, for each of the last pushes to a ref, its commit and the one that it replaced."""

        def listed() -> dict[str, str]:
            url, parameters = f"{self._repo.url}/activity", {"ref": ref, "per_page": 100}
            activity = self._client.requester.requestJsonAndCheck("GET", url, parameters)[1]
            return {str(push["after"]): str(push["before"]) for push in activity}

        return self._request("list the pushes", listed)

    def own_issues(self, state: Literal["open", "closed"], marker: str, label: str) -> list[Issue]:
        """Return the patrol's Issues, the oldest first."""
        if self._repo.raw_data.get("has_issues") is False:
            raise ApiError(f"{_DISABLED}.")

        def find(**filters: Any) -> list[Issue]:
            listed = self._repo.get_issues(state=state, **filters)
            marked = {issue.number: issue for issue in listed if (issue.body or "").startswith(marker)}
            ours = (
                issue for issue in marked.values() if issue.state == state and self._is_ours(issue, label)
            )
            return sorted(map(self._track, ours))

        def find_closed() -> list[Issue]:
            # A repo can have thousands. One whose label was dropped is still known by its author.
            authors = filter(None, (_ACTIONS_BOT, self._own_login))
            return find(labels=[label]) or sorted(issue for login in authors for issue in find(creator=login))

        # Search is not used, because it lags.
        return self._request("list the Issues", find if state == "open" else find_closed)

    def create_issue(self, title: str, body: str, label: str) -> Issue:
        def create() -> Issue:
            created = self._repo.create_issue(title, body, labels=[label])
            if created.number is None:
                raise ValueError("the answer names no Issue")
            return self._track(created)

        return self._request("open the Issue", create, is_repeatable=False)

    def reword(self, issue: Issue, body: str) -> None:
        """Replace an Issue's body, and reopen it if it is closed."""
        self._request("edit the Issue", lambda: self._issues[issue.number].edit(body=body, state="open"))

    def close(self, issue: Issue, comment: str) -> None:
        """Close an Issue and only then comment on it, so that no rerun repeats the comment."""
        stored, has_tried = self._issues[issue.number], False

        def say() -> None:
            nonlocal has_tried
            if not (has_tried and [posted.body for posted in stored.get_comments()][-1:] == [comment]):
                has_tried = True
                stored.create_comment(comment)

        self._request("close the Issue", lambda: stored.edit(state="closed"))
        self._request("comment on the closed Issue", say)

    @cached_property
    def _repo(self) -> Repository:
        return self._request(f"read {self.name}", lambda: self._client.get_repo(self.name))

    def _is_ours(self, issue: ApiIssue, label: str) -> bool:
        """Tell by its author whether the patrol opened an Issue, since anyone can copy a marker."""
        author = issue.user
        if author is None or issue.pull_request is not None:
            return False
        if author.login == _ACTIONS_BOT or author.login == self._own_login:
            return True
        # With the label too, an Issue from an earlier token is adopted.
        is_trusted = author.login.endswith("[bot]") or author.login == self._repo.full_name.partition("/")[0]
        return is_trusted and any(given.name == label for given in issue.labels)

    @cached_property
    def _own_login(self) -> str | None:
        """The token's user, or None for a workflow's or an app's token, which may not ask."""
        try:
            return self._client.get_user().login
        except GithubException as error:
            if error.status in (403, 404) and _rate_limit_wait(error) is None:
                return None
            raise

    def _track(self, issue: ApiIssue) -> Issue:
        self._issues[issue.number] = issue
        return Issue(issue.number, issue.html_url, issue.body or "", issue.state == "open")

    def _request(self, purpose: str, request: Callable[[], _Answer], is_repeatable: bool = True) -> _Answer:
        """Make a request. Retry it after a short rate limit or, if it is repeatable, a server's failure."""
        pauses = list(_PAUSES)
        while True:
            wait: float | None
            try:
                return request()
            except GithubException as error:
                reason, wait = _reason(error), _rate_limit_wait(error)
                is_transient = error.status >= 500
            except (OSError, ValueError, TypeError, AssertionError, RuntimeError) as error:
                # requests raises the first. PyGithub raises the others at an answer that is not GitHub's.
                reason, wait = f"the API gave no usable answer ({type(error).__name__})", None
                is_transient = isinstance(error, OSError)
            if wait is None and is_transient and is_repeatable:
                wait = 0
            if wait is None or wait > _LONGEST_WAIT_SECONDS or not pauses:
                raise ApiError(f"could not {purpose}: {reason}.".replace(self._token, "***"))
            time.sleep(max(wait, pauses.pop(0)))


def _rate_limit_wait(error: GithubException) -> float | None:
    headers = {name.lower(): value for name, value in (error.headers or {}).items()}
    if error.status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdigit():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return int(headers["x-ratelimit-reset"]) - time.time() + 1
    return 60 if error.status == 429 or isinstance(error, RateLimitExceededException) else None


def _reason(error: GithubException) -> str:
    is_limited = _rate_limit_wait(error) is not None
    meaning = (
        "the API's rate limit is used up. Try again later" if is_limited else _MEANINGS.get(error.status)
    )
    said = str(error.data.get("message") or "")[:200] if isinstance(error.data, dict) else ""
    return f"{meaning or 'the API failed'} (HTTP {error.status}{said and f': {said}'})"
