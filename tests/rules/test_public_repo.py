"""What each kind of address and each kind of answer adds up to."""

import shlex
import shutil
import socket
import ssl
import sys
import threading

import pytest
import trustme
from support.fakes import TOKEN
from support.git_server import git_host
from support.server import QuietHandler, recording_server, serving

from memtend.git.address import parse_address

QUESTION = "/info/refs?service=git-upload-pack"
needs_ssh = pytest.mark.skipif(not shutil.which("ssh"), reason="needs ssh")


def verdict(repo, url, **options):
    repo.git("config", "remote.origin.url", url)
    report = repo.check("--select", "public-repo", **options)
    assert report.code == len(report.findings)
    if not report.findings:
        return "private"
    return "unknown" if report.only.message.startswith("it is unknown") else "public"


@pytest.mark.parametrize(
    ("status", "headers", "content", "expected"),
    [
        (200, {"Content-Type": "application/x-git-upload-pack-advertisement"}, b"", "public"),
        (200, {"Content-Type": "text/plain"}, b"a" * 40 + b"\trefs/heads/main\n", "public"),
        (200, {"Content-Type": "text/html"}, b"<h1>Sign in</h1>", "unknown"),
        (401, {}, b"", "private"),
        (302, {"Location": "file:///"}, b"", "unknown"),
        (302, {"Location": "/again"}, b"", "unknown"),
        *((status, {}, b"", "unknown") for status in (403, 404, 500)),
    ],
)
def test_answers(repo, status, headers, content, expected):
    with recording_server(status, headers, content) as server:
        assert verdict(repo, f"{server.url}/me/기억.git/") == expected
    assert server.requests[0][0] == f"/me/%EA%B8%B0%EC%96%B5.git{QUESTION}"


def test_a_redirect_is_followed_but_a_sign_in_page_says_nothing_of_the_repo(repo, host, public, private):
    for target, expected in (
        (public.url + QUESTION, "public"),
        (private.url + QUESTION, "private"),
        (f"{host.url}/sign-in", "unknown"),
    ):
        with recording_server(301, {"Location": target}) as server:
            assert verdict(repo, f"{server.url}/renamed.git") == expected


def test_a_closed_port_is_unknown(repo):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert verdict(repo, f"http://127.0.0.1:{unused.getsockname()[1]}/memory.git") == "unknown"


def test_a_server_that_drips_its_answer_for_ever_is_given_up_on(repo, monkeypatch):
    monkeypatch.setattr("memtend.git.visibility._SECONDS", 0.3)
    over = threading.Event()

    class Dripping(QuietHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not over.wait(0.05):
                self.wfile.write(b"z")

    with serving(Dripping) as server:
        try:
            assert verdict(repo, f"{server.url}/memory.git") == "unknown"
        finally:
            over.set()


def test_https_trusts_what_git_trusts(repo, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with git_host(tmp_path / "host", tls) as host:
        public, private = host.create("public", None), host.create("private")
        assert verdict(repo, public.url) == "unknown"
        assert verdict(repo, public.url, env={"GIT_SSL_NO_VERIFY": "1"}) == "public"
        repo.git("config", f"http.{host.url}.sslCAInfo", str(tmp_path / "authority.pem"))
        assert [verdict(repo, each.url) for each in (public, private)] == ["public", "private"]


@needs_ssh
def test_an_ssh_alias_is_asked_at_its_real_host(repo, tmp_path):
    (tmp_path / "ssh_config").write_text("Host work\n  HostName 127.0.0.1\n")
    repo.git("config", "core.sshCommand", f"ssh -F {shlex.quote((tmp_path / 'ssh_config').as_posix())}")
    repo.git("remote", "add", "origin", "git@work:me/memory.git")
    requests = []

    class Proxy(QuietHandler):
        def do_CONNECT(self):
            requests.append(self.path)
            self.reply(502)

    with serving(Proxy) as proxy:
        environment = {"https_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}
        finding = repo.check("--select", "public-repo", env=environment).only
    assert requests == ["127.0.0.1:443"]
    assert "https://127.0.0.1/me/memory.git" in finding.message
    assert "memtend.askUrl" in finding.remedy


def test_ask_url_stands_in_where_no_address_can_be_derived(repo, public, private):
    assert verdict(repo, "vault::memory") == "unknown"
    for asked, expected in ((private.url, "private"), (public.url, "public"), ("nonsense", "unknown")):
        repo.git("config", "memtend.askUrl", asked)
        assert verdict(repo, "vault::memory") == expected


def test_ask_url_for_another_remote_does_not_cover_a_public_one(repo, public, private):
    repo.git("config", "memtend.askUrl", private.url)
    assert verdict(repo, public.url) == "public"


def test_the_git_protocol_is_public(repo):
    assert verdict(repo, "git://127.0.0.1/memory.git") == "public"


@pytest.mark.parametrize(
    ("url", "host", "expected"),
    [
        ("git@github.com:me/memory.git", "github.com", "https://github.com/me/memory.git"),
        ("ssh://git@ssh.github.com:443/me/memory", "ssh.github.com", "https://github.com/me/memory"),
        ("ssh://git@nas.example:2222/me/memory.git", "nas.example", "https://nas.example/me/memory.git"),
        ("git@ssh.dev.azure.com:v3/me/notes/m", "ssh.dev.azure.com", "https://dev.azure.com/me/notes/_git/m"),
        ("[::1]:memory.git", "::1", "https://[::1]/memory.git"),
    ],
)
def test_the_web_address_of_an_ssh_remote(url, host, expected):
    address = parse_address(url)
    assert (address.kind, address.web_guess(host)) == ("ssh", expected)


@pytest.mark.parametrize(
    "path", ["/mnt/a:b.git", "./a:b", "C:\\memory.git", "C:/memory.git", "backup", sys.prefix]
)
def test_paths_are_not_taken_for_hosts(path):
    assert parse_address(path).kind == "local"


@pytest.mark.parametrize(
    "url",
    [
        "https://{}@git.example/m.git",
        "https://me:{}@git.example/m.git",
        "https://me:a@{}@git.example/m.git",
        "https://me:a/{}@git.example/m.git",
        "https://git.example/m.git?token={}",
        "ssh://me:{}@git.example/m.git",
        "vault::https://{}@git.example/m.git",
    ],
)
def test_no_part_of_an_address_holds_its_token(url):
    assert TOKEN not in repr(parse_address(url.format(TOKEN)))
