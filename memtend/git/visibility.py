"""Whether anyone can read a remote: which addresses to ask, and what their answers add up to."""

import re
import threading
import time
from functools import lru_cache

from memtend.git.address import Address, parse_address
from memtend.git.anonymous_request import Answer, Connection, ask
from memtend.git.git import Git

_SECONDS = 7
_SECONDS_FOR_A_GUESS = 3
_BEHIND_A_GATEWAY = "it is a gateway on this machine, which hides the host and logs in by itself"
_KNOWN_TO_BE_PUBLIC = {"github.com": "git/git.git", "gitlab.com": "gitlab-org/gitlab-runner.git"}


# A `Git` lasts for one command, so an answer is never carried over to the next.
@lru_cache(maxsize=16)
def visibility(git: Git, address: Address) -> Answer:
    """Ask the remote's web address and any `memtend.askUrl` at once, and combine their answers."""
    if address.kind == "local":
        return Answer("private")
    if address.kind == "daemon":
        return Answer("public", "`git://` has no logins")
    started = time.monotonic()
    own = _Inquiry(git, address)
    configured = git.answer("config", "memtend.askUrl")
    if not configured:
        return own.answer(started + _SECONDS)

    stated = parse_address(configured)
    if stated.kind == "web":
        answer = _Inquiry(git, stated, is_configured=True).answer(started + _SECONDS)
    else:
        answer = Answer("unknown", "`memtend.askUrl` is not an http:// or https:// address")
    if answer.verdict == "public":
        return Answer("public", f"`memtend.askUrl` says to ask {stated.shown}")
    # The setting may have been made for another remote, so it never outweighs this one's own clear answer.
    own_answer = own.answer(started + (_SECONDS if address.kind == "web" else _SECONDS_FOR_A_GUESS))
    is_decisive = own_answer.verdict == "public" or (address.kind, own_answer.verdict) == ("web", "private")
    return own_answer if is_decisive else answer


class _Inquiry:
    """Asks one address in a thread. A socket's timeout bounds neither a name look-up nor a slow answer."""

    def __init__(self, git: Git, address: Address, *, is_configured: bool = False) -> None:
        self._done = threading.Event()
        url = _web_url(git, address)
        if not is_configured and is_a_gateway(git, address):
            self._finish(Answer("unknown", _BEHIND_A_GATEWAY))
        elif url is None:
            self._finish(Answer("unknown", "it has no web address to ask"))
        else:
            self._answer = Answer("unknown", f"{url} does not answer in time")
            connection = _connection(git, address, url)
            is_relayed = bool(connection.proxy) or _is_in_a_sandbox(git)
            arguments = (url, connection, address.kind == "ssh", is_relayed)
            threading.Thread(target=self._ask, args=arguments, daemon=True).start()

    def answer(self, deadline: float) -> Answer:
        """Wait for the answer until a time of `time.monotonic`."""
        self._done.wait(max(deadline - time.monotonic(), 0))
        return self._answer

    def _ask(self, url: str, connection: Connection, is_a_guess: bool, is_relayed: bool) -> None:
        answer, site = ask(url, connection, _SECONDS, is_a_guess=is_a_guess), parse_address(url)
        public_repo = _KNOWN_TO_BE_PUBLIC.get(site.host.lower())
        if answer.verdict == "private" and is_relayed and public_repo:
            control = ask(f"{url.removesuffix(site.path)}/{public_repo}", connection, _SECONDS)
            if control.verdict == "private":
                answer = Answer(
                    "unknown", f"a proxy asks for a login to all of {site.host}, public repos too"
                )
        self._finish(answer)

    def _finish(self, answer: Answer) -> None:
        self._answer = answer
        self._done.set()


def _web_url(git: Git, address: Address) -> str | None:
    if address.kind == "ssh":
        return address.web_guess(git.ssh_host(address.host.strip("[]")))
    return address.shown if address.kind == "web" else None


def is_a_gateway(git: Git, address: Address) -> bool:
    """Tell whether the address is a server on loopback through which a cloud sandbox reaches its host."""
    if address.kind != "web" or not _is_loopback(address):
        return False
    if _is_in_a_sandbox(git) or re.fullmatch("/git/[^/]+/[^/]+", address.path):
        return True
    rewrites = git.answer("config", "--get-regexp", r"^url\..*insteadof$") or ""
    rewritten = [
        parse_address(original)
        for replacement, original in re.findall(r"url\.(.*)\.\w+ (.*)", rewrites)
        if address.shown.startswith(parse_address(replacement).shown)
    ]
    return any("." in original.host and not _is_loopback(original) for original in rewritten)


def _is_loopback(address: Address) -> bool:
    return address.host in ("localhost", "[::1]") or address.host.startswith("127.")


def _is_in_a_sandbox(git: Git) -> bool:
    return git.variable("CLAUDE_CODE_REMOTE") == "true"


def _connection(git: Git, address: Address, url: str) -> Connection:
    """Return the certificates and the proxy with which git would reach a URL."""

    def setting(name: str, *options: str) -> str | None:
        return git.answer("config", *options, "--get-urlmatch", f"http.{name}", url)

    # With Windows' own store, git disregards the bundle that its installer has set.
    is_own_store = setting("sslBackend") == "schannel" and setting("schannelUseSSLCAInfo", "--bool") != "true"
    remotes = [name for name in git.output("remote").split() if address.shown in _push_urls(git, name)]
    scheme_proxy = f"{url.partition(':')[0]}_proxy"
    proxies = (
        *(git.answer("config", f"remote.{name}.proxy") for name in remotes),
        setting("proxy"),
        *(
            git.variable(name) or None
            for name in (scheme_proxy, scheme_proxy.upper(), "all_proxy", "ALL_PROXY")
        ),
    )
    authorities = None if is_own_store else git.variable("GIT_SSL_CAINFO") or setting("sslCAInfo", "--path")
    return Connection(
        authorities=authorities,
        verify=git.variable("GIT_SSL_NO_VERIFY") is None and setting("sslVerify", "--bool") != "false",
        authorities_folder=git.variable("GIT_SSL_CAPATH") or setting("sslCAPath", "--path"),
        proxy=next((proxy for proxy in proxies if proxy is not None), None),
    )


def _push_urls(git: Git, remote: str) -> list[str]:
    listed = git.answer("remote", "get-url", "--push", "--all", "--", remote) or ""
    return [parse_address(url).shown for url in listed.splitlines()]
