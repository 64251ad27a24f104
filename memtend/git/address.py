"""A remote's URL, taken apart. No part of it holds the password or token that the URL may carry."""

import re
from typing import Literal, NamedTuple

from memtend.model.regex import regex

_URL = regex(
    r"(?P<scheme>[A-Za-z][\w+.-]*)://(?:(?P<user>[^/]*)@)?(?P<host>\[[^\]/]*\]|[^/:@]+)(?::(?P<port>\d*))?"
    r"(?P<path>/[^?#]*)?(?:[?#].*)?",
    re.DOTALL,
)
_SCP = regex(r"(?:(?P<user>[^/@]*)@)?(?P<host>\[[^\]/]*\]|[^/:]{2,}|[^/:](?!:[\\/])):(?P<path>.*)", re.DOTALL)
_HELPER = regex(r"[A-Za-z][\w+.-]*::")
_KINDS: dict[str, "Kind"] = {
    **dict.fromkeys(("http", "https"), "web"),
    **dict.fromkeys(("ssh", "git+ssh", "ssh+git"), "ssh"),
    "git": "daemon",
}
_USUAL_PORTS = {"http": "80", "https": "443", "ssh": "22", "git": "9418"}
_WEB_HOSTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
    "hf.co": "huggingface.co",
}

Kind = Literal["local", "web", "ssh", "daemon", "other"]


class Address(NamedTuple):
    kind: Kind
    shown: str
    """The URL without its password, token or query."""
    host: str = ""
    port: str = ""
    path: str = ""

    @property
    def identity(self) -> tuple[str, ...]:
        """What all the spellings of one repo's URL have in common."""
        if not self.host:
            return (self.shown,)
        return self.host.lower(), self.port, self.path.strip("/").removesuffix(".git")

    @property
    def name(self) -> str:
        """The repo's owner and its own name."""
        return "/".join(self.path.lower().strip("/").removesuffix(".git").split("/")[-2:])

    def web_guess(self, real_host: str) -> str:
        """Return where a forge would serve over HTTPS what this address reaches over SSH."""
        path = self.path.strip("/")
        if real_host == "ssh.dev.azure.com" and (parts := re.fullmatch("v3/([^/]+/[^/]+)/(.+)", path)):
            return f"https://dev.azure.com/{parts[1]}/_git/{parts[2]}"
        host = _WEB_HOSTS.get(real_host, real_host)
        return f"https://{f'[{host}]' if ':' in host else host}/{path}"


def parse_address(url: str) -> Address:
    """Read any URL or path that git takes for a remote."""
    if url.lower().startswith("file://"):
        return Address("local", url)
    if match := _URL.fullmatch(url):
        scheme, host, path = match["scheme"].lower(), match["host"], match["path"] or ""
        kind = _KINDS.get(scheme, "other")
        # Over HTTP, the name before the `@` is as often a token.
        user = f"{match['user'].partition(':')[0]}@" if match["user"] and kind == "ssh" else ""
        port = "" if match["port"] == _USUAL_PORTS.get(scheme) else match["port"] or ""
        return Address(kind, f"{scheme}://{user}{host}{port and f':{port}'}{path}", host, port, path)
    if "://" in url or _HELPER.match(url):
        return Address("other", re.sub(r"(?s)(?<=://).*@|[?#].*", "", url))
    if match := _SCP.fullmatch(url):
        user = f"{match['user'].partition(':')[0]}@" if match["user"] else ""
        return Address("ssh", f"{user}{match['host']}:{match['path']}", match["host"], "", match["path"])
    return Address("local", url)
