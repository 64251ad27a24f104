"""Asks a web server for a repo's refs, as a stranger would.

urllib, unlike git and requests, knows nothing of `.netrc`, credential helpers or extra headers. Any of those
would make a private repo look public.
"""

import re
import ssl
import urllib.request
from contextlib import suppress
from email.message import Message
from http.client import HTTPException
from typing import Literal, NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit

import truststore

Verdict = Literal["public", "private", "unknown"]

_REFS_PATH = "/info/refs?service=git-{}-pack"
_ADVERTISEMENT = "application/x-git-{}-pack-advertisement"
_PLAIN_REFS = re.compile(rb"[0-9a-f]{40,64}\trefs/")
_FORGE = re.compile(r'(?i)realm="(?:GitHub|GitLab|Gitea|Forgejo|Gogs|[^"]*Bitbucket)')
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "dev.azure.com", "codeberg.org", "huggingface.co")
# Some hosts speak git's protocol only to a client that calls itself git. Azure would send a sign-in page.
_HEADERS = {"User-Agent": "git/2.0 (memtend)", "X-TFS-FedAuthRedirect": "Suppress"}


class Answer(NamedTuple):
    verdict: Verdict
    reason: str = ""


class Connection(NamedTuple):
    """What git has been told about a server's certificate, and about the way there."""

    authorities: str | None = None
    verify: bool = True
    authorities_folder: str | None = None
    proxy: str | None = None
    """With None the environment decides. The empty string means no proxy."""


class _Reply(NamedTuple):
    status: int
    url: str
    headers: Message
    start: bytes = b""


def ask(url: str, connection: Connection, timeout: float, *, is_a_guess: bool = False) -> Answer:
    """Ask whether a repo can be read without a login.

    `is_a_guess` says that the remote is reached another way, and this is where a forge would serve it.
    """
    client = _AnonymousClient(url, connection, timeout)
    if connection.proxy and connection.proxy.startswith("socks"):
        return Answer("unknown", f"{url} is behind a SOCKS proxy, through which memtend cannot ask")
    try:
        return client.answer(is_a_guess)
    except (OSError, HTTPException, ValueError) as error:
        return Answer("unknown", f"{url} {_failure(error.reason if isinstance(error, URLError) else error)}")


class _AnonymousClient:
    def __init__(self, url: str, connection: Connection, timeout: float) -> None:
        scheme, host, path = re.findall(r"(?s)(\w+)://([^/]*)(.*)", url)[0]
        self._url, self._site, self._path = url, f"{scheme}://{host}", path.rstrip("/")
        self._connection, self._timeout = connection, timeout

    def answer(self, is_a_guess: bool) -> Answer:
        reply = self._refs("upload")
        if urlsplit(reply.url).path.endswith("/_signin"):
            return Answer("private")
        if reply.status == 200 and (_advertises(reply, "upload") or _PLAIN_REFS.match(reply.start)):
            return self._if_readable()
        if reply.status < 300:
            return Answer("unknown", f"{self._url} answers with a page, not with git's protocol")
        # A 401 from wherever a redirect led, such as a sign-in service, is not about the repo.
        if reply.status != 401 or not reply.url.endswith(_REFS_PATH.format("upload")):
            return Answer("unknown", f"{self._url} answers with HTTP {reply.status}")
        return self._if_refused(reply.headers, is_a_guess)

    def _if_readable(self) -> Answer:
        # No host lets a stranger push.
        with suppress(OSError, HTTPException):
            if _advertises(self._refs("receive"), "receive"):
                return Answer(
                    "unknown", f"{self._url} takes a push with no login, so a proxy may be adding one"
                )
        return Answer("public")

    def _if_refused(self, headers: Message, is_a_guess: bool) -> Answer:
        challenge = " ".join(headers.get_all("WWW-Authenticate") or ())
        if "Proxy-Authenticate" in headers or "proxy" in challenge.lower():
            return Answer("unknown", f"a proxy, and not {self._url}, asks for a login")
        is_a_forge = bool(_FORGE.search(challenge)) or urlsplit(self._site).hostname in _FORGES
        if "gitlab" in challenge.lower() or (is_a_guess and not is_a_forge):
            # A GitLab that takes only SSH refuses git over HTTP for its public projects too.
            project = self._get(
                f"/api/v4/projects/{quote(self._path.strip('/').removesuffix('.git'), safe='')}"
            )
            if project.status == 200 and project.start.lstrip().startswith(b"{"):
                return Answer("public", "its GitLab shows it to strangers")
            is_a_forge |= b"Project Not Found" in project.start
        if is_a_guess and not is_a_forge:
            return Answer(
                "unknown", f"{self._url} asks for a login, but nothing shows that it is the same repo"
            )
        return Answer("private")

    def _refs(self, service: str) -> _Reply:
        return self._get(quote(self._path, safe="/%~@:+") + _REFS_PATH.format(service))

    def _get(self, path: str) -> _Reply:
        request = urllib.request.Request(self._site + path, headers=_HEADERS)
        try:
            response = _opener(self._connection).open(request, timeout=self._timeout)
        except HTTPError as error:
            response = error
        with response:
            return _Reply(response.status, response.url, response.headers, response.read(80))


def _advertises(reply: _Reply, service: str) -> bool:
    return reply.status == 200 and reply.headers.get_content_type() == _ADVERTISEMENT.format(service)


def _failure(error: object) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"has a certificate that is not trusted ({error.verify_message})"
    if isinstance(error, TimeoutError):
        return "does not answer in time"
    return f"cannot be reached ({getattr(error, 'strerror', None) or type(error).__name__})"


def _opener(connection: Connection) -> urllib.request.OpenerDirector:
    """Build an opener for HTTP and HTTPS only, so that no redirect leads to `file:` or `ftp:`."""
    context: ssl.SSLContext = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if connection.authorities or connection.authorities_folder:
        context = ssl.create_default_context(
            cafile=connection.authorities, capath=connection.authorities_folder
        )
    if not connection.verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    proxies: dict[str, str] | None = None
    if connection.proxy is not None:
        proxies = {"http": connection.proxy, "https": connection.proxy} if connection.proxy else {}
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler(proxies),
        urllib.request.HTTPHandler(),
        urllib.request.HTTPSHandler(context=context),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
        urllib.request.UnknownHandler(),
    ):
        opener.add_handler(handler)
    return opener
