"""A git host on loopback. Anyone may push, after logging in; only a public repo can be read without that."""

import base64
import os
import subprocess
from contextlib import contextmanager
from urllib.parse import unquote

from support.fakes import PASSWORD
from support.github_server import API_TOKEN
from support.repo import Repo
from support.server import QuietHandler, serving

USER = "owner"
LOGIN, JOBS_LOGIN = (
    "Basic " + base64.b64encode(each.encode()).decode()
    for each in (f"{USER}:{PASSWORD}", f"x-access-token:{API_TOKEN}")
)


class HostedRepo(Repo):
    def holds_nothing(self):
        stored = (file for file in (self.root / "objects").rglob("*") if file.is_file())
        return not self.git("for-each-ref") and not any(stored)

    def tip(self, ref="main"):
        return self.try_git("rev-parse", "--verify", "--quiet", ref).out.strip()


class Host:
    def __init__(self, root):
        self.root = root
        self.environment = dict(os.environ)
        """A copy, since a command that runs in this process changes the original."""
        self.strangers_get = {}
        """By repo: None if they may read it, else a status."""

    def create(self, name, strangers_get=401):
        repo = HostedRepo.init(self.root / f"{name}.git", "--bare")
        repo.url = f"{self.url}/{name}.git"
        self.strangers_get[name] = strangers_get
        return repo


class _Handler(QuietHandler):
    def do_GET(self):
        host = self.server.host
        path, _, query = unquote(self.path).partition("?")
        name, _, rest = path[1:].partition("/")
        name = name.removesuffix(".git")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers))
        if self.headers.get_all("Authorization") not in ([LOGIN], [JOBS_LOGIN]):
            is_git = "memtend" not in self.headers["User-Agent"]
            status = 401 if "receive-pack" in self.path else host.strangers_get.get(name, 401)
            if status is not None:
                self.reply(401 if is_git else status, {"WWW-Authenticate": 'Basic realm="git"'})
                return
        variables = {
            "GIT_PROJECT_ROOT": str(host.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": USER,
            "REQUEST_METHOD": self.command,
            "PATH_INFO": f"/{name}.git/{rest}",
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=body, env=host.environment | variables, capture_output=True
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        headers.pop("Content-Length", None)
        self.reply(int(headers.pop("Status", "200").split()[0]), headers, content)

    def do_POST(self):
        self.do_GET()


@contextmanager
def git_host(root, tls=None):
    host = Host(root)
    with serving(_Handler, tls) as server:
        server.host, host.url, host.requests = host, server.url, server.requests
        yield host


def log_in(repo):
    """Store the login in a credential helper, as an owner would have."""
    helper = f"!printf 'username={USER}\\npassword=%s\\n' '{PASSWORD}' #"
    repo.git("config", "credential.helper", helper)
    return repo
