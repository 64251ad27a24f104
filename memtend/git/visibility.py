"""Whether anyone can read a remote: which addresses to ask, and what their answers add up to."""

import re
import threading
import time
from collections.abc import Callable

from memtend.git.address import Address, parse_address
from memtend.git.anonymous_request import Answer, Trust, ask
from memtend.git.git import Git

_SECONDS = 7
_SECONDS_FOR_A_GUESS = 3
_BEHIND_A_GATEWAY = "it is a gateway on this machine, which hides the host and logs in by itself"
_KNOWN_TO_BE_PUBLIC = {"github.com": "git/git.git", "gitlab.com": "gitlab-org/gitlab-runner.git"}


def visibility(git: Git, address: Address) -> Answer:
    """`memtend.askUrl` may have been set for another remote, so it never outweighs an answer of "public"."""
    if address.kind == "local":
        return Answer("private")
    if address.kind == "daemon":
        return Answer("public", "`git://` has no logins")
    started = time.monotonic()
    own_url = _web_url(git, address)
    lack = (
        _BEHIND_A_GATEWAY if is_a_gateway(git, address) else "" if own_url else "it has no web address to ask"
    )
    own = _asking(git, address, own_url) if own_url and not lack else lambda _: Answer("unknown", lack)
    configured = git.answer("config", "memtend.askUrl")
    if not configured:
        return own(started + _SECONDS)

    stated = parse_address(configured)
    if stated.kind != "web":
        answer = Answer("unknown", "`memtend.askUrl` is not an http:// or https:// address")
    else:
        answer = _asking(git, stated, stated.shown)(started + _SECONDS)
    if answer.verdict == "public":
        return Answer("public", f"`memtend.askUrl` says to ask {stated.shown}")
    own_answer = own(started + (_SECONDS if address.kind == "web" else _SECONDS_FOR_A_GUESS))
    is_decisive = own_answer.verdict == "public" or (address.kind, own_answer.verdict) == ("web", "private")
    return own_answer if is_decisive else answer


def _web_url(git: Git, address: Address) -> str | None:
    if address.kind == "ssh":
        return address.web_guess(git.ssh_host(address.host.strip("[]")))
    return address.shown if address.kind == "web" else None


def is_a_gateway(git: Git, address: Address) -> bool:
    """A cloud sandbox reaches its host through a server on loopback."""
    if address.kind != "web" or not _is_loopback(address):
        return False
    rewrites = (git.answer("config", "--get-regexp", r"^url\..*insteadof$") or "").splitlines()
    pairs = (re.findall(r"url\.(.*)\.\w+ (.*)", each) for each in rewrites)
    hidden = (
        parse_address(real)
        for each in pairs
        for base, real in each
        if address.shown.startswith(parse_address(base).shown)
    )
    hides_a_host = any("." in each.host and not _is_loopback(each) for each in hidden)
    return hides_a_host or _is_in_a_sandbox(git) or bool(re.fullmatch("/git/[^/]+/[^/]+", address.path))


def _is_loopback(address: Address) -> bool:
    return address.host in ("localhost", "[::1]") or address.host.startswith("127.")


def _is_in_a_sandbox(git: Git) -> bool:
    return git.variable("CLAUDE_CODE_REMOTE") == "true"


def _asking(git: Git, address: Address, url: str) -> Callable[[float], Answer]:
    """Start to ask, and return a function that waits for the answer until a deadline.

    A socket's timeout bounds neither a name look-up nor a server that drips its answer.
    """
    trust, site = _trust(git, address, url), parse_address(url)
    is_relayed = bool(trust.proxy) or _is_in_a_sandbox(git)
    control = _KNOWN_TO_BE_PUBLIC.get(site.host.lower()) if is_relayed else None

    def answer() -> Answer:
        own = ask(url, trust, _SECONDS, is_a_guess=address.kind == "ssh")
        public = url.removesuffix(site.path) + f"/{control}"
        if own.verdict == "private" and control and ask(public, trust, _SECONDS).verdict == "private":
            return Answer("unknown", f"a proxy asks for a login to all of {site.host}, public repos too")
        return own

    answers: list[Answer] = []
    thread = threading.Thread(target=lambda: answers.append(answer()), daemon=True)
    thread.start()

    def wait(deadline: float) -> Answer:
        thread.join(max(deadline - time.monotonic(), 0))
        return answers[0] if answers else Answer("unknown", f"{url} does not answer in time")

    return wait


def _trust(git: Git, address: Address, url: str) -> Trust:
    def setting(name: str, *options: str) -> str | None:
        return git.answer("config", *options, "--get-urlmatch", f"http.{name}", url)

    # With Windows' own store, git disregards the bundle that its installer has set.
    is_own_store = setting("sslBackend") == "schannel" and setting("schannelUseSSLCAInfo", "--bool") != "true"
    names = [each for each in git.output("remote").split() if address.shown in _urls_of(git, each)]
    proxies = (
        *(git.answer("config", f"remote.{each}.proxy") for each in names),
        setting("proxy"),
        *(
            git.variable(each) or None
            for name in (f"{url.partition(':')[0]}_proxy", "all_proxy")
            for each in (name, name.upper())
        ),
    )
    return Trust(
        None if is_own_store else git.variable("GIT_SSL_CAINFO") or setting("sslCAInfo", "--path"),
        git.variable("GIT_SSL_NO_VERIFY") is None and setting("sslVerify", "--bool") != "false",
        git.variable("GIT_SSL_CAPATH") or setting("sslCAPath", "--path"),
        next((each for each in proxies if each is not None), None),
    )


def _urls_of(git: Git, remote: str) -> list[str]:
    listed = git.answer("remote", "get-url", "--push", "--all", "--", remote) or ""
    return [parse_address(each).shown for each in listed.splitlines()]
