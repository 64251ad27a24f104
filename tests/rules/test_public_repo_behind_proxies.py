"""Proxies, gateways and forges whose answers are not what they seem. All of them are on loopback."""

import pytest
from support.server import QuietHandler, serving

READ, WRITE = (
    (200, {"Content-Type": f"application/x-git-{each}-pack-advertisement"}) for each in ("upload", "receive")
)
LOGIN = (401, {"WWW-Authenticate": 'Basic realm="git"'})
GITLAB = (401, {"WWW-Authenticate": 'Basic realm="GitLab"'})
HIDDEN = "http://forge.invalid/me/memory.git"


def answering(replies):
    """Reply by the first text that the request's address holds."""

    class Handler(QuietHandler):
        def do_GET(self):
            self.server.requests.append(self.path)
            self.reply(*next((reply for text, reply in replies.items() if text in self.path), (404,)))

    return serving(Handler)


@pytest.fixture(autouse=True)
def no_proxy_of_the_machines(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def said(repo, url, **options):
    repo.git("config", "remote.origin.url", url)
    return "".join(each.message for each in repo.check("--select", "public-repo", **options).findings)


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        ({"upload": READ, "receive": LOGIN}, "is public"),
        ({"upload": READ, "receive": WRITE}, "a proxy may be adding one"),
        ({"": (401, {"WWW-Authenticate": 'Basic realm="Office proxy"'})}, "a proxy, and not"),
        ({"": (407, {"Proxy-Authenticate": "Basic"})}, "HTTP 407"),
        ({"upload": GITLAB, "projects/me%2Fmemory": (200, {}, b'{"id": 1}')}, "is public"),
        ({"upload": GITLAB}, ""),
        ({"_signin": (203, {}, b"<html>"), "upload": (302, {"Location": "/_signin?realm=x"})}, ""),
    ],
    ids=["public", "adds a login", "own 401", "407", "GitLab by SSH only", "private GitLab", "Azure"],
)
def test_answers(repo, replies, expected):
    with answering(replies) as server:
        message = said(repo, f"{server.url}/me/memory.git")
    assert expected in message if expected else not message


@pytest.mark.parametrize(
    "setting", ["http.proxy", "remote.origin.proxy", "http.http://forge.invalid.proxy", None]
)
def test_it_goes_through_gits_proxy(repo, setting):
    with answering({"upload": READ}) as proxy:
        if setting:
            repo.git("config", setting, proxy.url)
        assert "is public" in said(repo, HIDDEN, env={} if setting else {"ALL_PROXY": proxy.url})
    assert proxy.requests[0].startswith(HIDDEN)


def test_an_empty_setting_switches_the_environments_proxy_off(repo):
    repo.git("config", "http.proxy", "")
    with answering({"": LOGIN}) as proxy, answering({"upload": READ}) as host:
        assert "is public" in said(repo, f"{host.url}/a.git", env={"http_proxy": proxy.url})
    assert proxy.requests == []


@pytest.mark.parametrize(("control", "is_known"), [(READ, True), (LOGIN, False)])
def test_a_proxy_that_refuses_a_public_repo_too_shows_nothing(repo, monkeypatch, control, is_known):
    monkeypatch.setattr("memtend.git.visibility._KNOWN_TO_BE_PUBLIC", {"forge.invalid": "git/git.git"})
    with answering({"/git/git.git/info/refs?service=git-upload": control, "": LOGIN}) as proxy:
        repo.git("config", "http.proxy", proxy.url)
        assert (said(repo, HIDDEN) == "") == is_known


def test_a_socks_proxy_is_named(repo):
    repo.git("config", "http.proxy", "socks5://127.0.0.1:1")
    assert "SOCKS" in said(repo, HIDDEN)


@pytest.mark.parametrize("reply", [READ, LOGIN])
def test_a_sandboxs_gateway_is_not_believed_but_can_be_vouched_for_on_any_port(repo, reply):
    with answering({"": reply}) as gateway:
        assert "gateway" in said(repo, f"{gateway.url}/git/me/memory")
        repo.commit({".memtend.yaml": 'private_remotes: ["https://forge.invalid/me/memory.git"]\n'})
        assert said(repo, f"{gateway.url}/git/me/memory") == ""
        assert "gateway" in said(repo, f"{gateway.url}/git/me/other")
