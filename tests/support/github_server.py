"""The part of GitHub's REST API that memtend uses, on loopback, with the quirks that matter to it."""

import json
import re
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from support.fakes import Fakes
from support.server import QuietHandler, serving

NAME = "owner/memory"
BOT = "github-actions[bot]"
API_TOKEN = "ghs_" + Fakes("api").text(36)
LONGEST_BODY = 65_536


class Fault(NamedTuple):
    request: str
    """A pattern for `METHOD /path`."""
    status: int
    message: str
    headers: dict
    takes_effect: bool


class GitHub:
    def __init__(self):
        self.repo = {"private": True, "visibility": "private", "has_issues": True}
        self.login = BOT
        self.prefix = ""
        self.drops_labels = False
        self.pushes = None
        self.issues, self.comments, self.requests, self._faults = [], [], [], []

    @property
    def api_url(self):
        return self.url + self.prefix

    @property
    def environment(self):
        return {"GITHUB_API_URL": self.api_url, "GITHUB_REPOSITORY": NAME, "GITHUB_TOKEN": API_TOKEN}

    @property
    def writes(self):
        return [each for each in self.requests if not each.startswith("GET")]

    def make_public(self):
        self.repo |= {"private": False, "visibility": "public"}

    def fail(self, request, status, message="", headers=(), times=99, takes_effect=False):
        self._faults += [Fault(request, status, message, dict(headers), takes_effect)] * times

    def add_issue(self, login, body, labels=(), **fields):
        number = len(self.issues) + 1
        self.issues.append(
            {
                "number": number,
                "url": f"{self.api_url}/repos/{NAME}/issues/{number}",
                "html_url": f"{self.url}/{NAME}/issues/{number}",
                "title": "Other",
                "body": body,
                "state": "open",
                "user": {"login": login},
                "labels": [{"name": each} for each in labels],
                **fields,
            }
        )
        return self.issues[-1]

    def answer(self, method, url, token, sent):
        request = f"{method} {urlsplit(url).path}"
        self.requests.append(request)
        if token != API_TOKEN:
            return 401, {"message": "Bad credentials"}, {}
        fault = next((each for each in self._faults if re.search(each.request, request)), None)
        if fault is None or fault.takes_effect:
            reply = self._route(method, urlsplit(url), sent)
        if fault is None:
            return reply
        self._faults.remove(fault)
        return fault.status, {"message": fault.message}, fault.headers

    def _route(self, method, url, sent):
        if url.path == f"{self.prefix}/user":
            if self.login.endswith("[bot]"):
                return 403, {"message": "Resource not accessible by integration"}, {}
            return 200, {"login": self.login}, {}
        if url.path.endswith("/activity") and self.pushes is not None:
            return 200, self.pushes, {}
        match = re.fullmatch(rf"{self.prefix}/repos/{NAME}(/issues(?:/(\d+)(/comments)?)?)?", url.path)
        if match is None:
            return 404, {"message": "Not Found"}, {}
        if not match[1]:
            places = {"url": f"{self.api_url}/repos/{NAME}", "html_url": f"{self.url}/{NAME}"}
            return 200, {"full_name": NAME, "default_branch": "main", **places, **self.repo}, {}
        if len(sent.get("body", "")) > LONGEST_BODY:
            return 422, {"message": "Validation Failed"}, {}
        if not match[2]:
            return self._page(url) if method == "GET" else self._create(sent)
        issue = self.issues[int(match[2]) - 1]
        if match[3] and method == "GET":
            return 200, [{"body": body} for number, body in self.comments if number == issue["number"]], {}
        if match[3]:
            self.comments.append((issue["number"], sent["body"]))
            return 201, {"id": len(self.comments), **sent}, {}
        issue |= sent
        return 200, issue, {}

    def _create(self, sent):
        labels = () if self.drops_labels else sent.get("labels", ())
        return 201, self.add_issue(self.login, sent["body"], labels, title=sent["title"]), {}

    def _page(self, url):
        query = dict(parse_qsl(url.query))
        page, size = int(query.get("page", 1)), min(int(query.get("per_page", 30)), 100)
        listed = [
            each
            for each in reversed(self.issues)
            if query.get("state", "open") in ("all", each["state"])
            and query.get("creator") in (None, (each["user"] or {}).get("login"))
            and query.get("labels") in (None, *(label["name"] for label in each["labels"]))
        ]
        following = f'<{self.url}{url.path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        headers = {"Link": following} if len(listed) > page * size else {}
        return 200, listed[(page - 1) * size : page * size], headers


class _Handler(QuietHandler):
    def do_GET(self):
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        token = self.headers.get("Authorization", "").rpartition(" ")[2]
        status, answer, headers = self.server.github.answer(self.command, self.path, token, sent)
        self.reply(status, {"Content-Type": "application/json", **headers}, json.dumps(answer).encode())

    do_POST = do_PATCH = do_GET


@contextmanager
def github_api():
    with serving(_Handler) as server:
        server.github = GitHub()
        server.github.url = server.url
        yield server.github
