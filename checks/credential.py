"""A token, private key, password or card number.

Memory is read by every agent, sent to their vendors and kept by git for good.

Every included text file is searched: for providers' tokens by their formats, for card numbers by their issuer
and check digit, and for keys and passwords as people label them in English, Korean, Japanese or Chinese. In
data, a password or a card counts only where a label plainly says so. In vendored files, only providers'
tokens and private keys count.

The value is never printed or cached. A credential blocks even if the base has it.

For a false alarm, such as a test fixture, add the fingerprint that the finding shows to `.memtend.yaml`:
`allow: [{fingerprint: 3fa1c09b2d4e, reason: A made-up key in a test}]`. That silences this one finding.

Bad, with the real value in place of the dots:

    The NAS password is ........

Good:

    The NAS password is in the password manager, under "NAS".
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.leaks.hits import Kind
from memtend.leaks.labelled_tokens import LABELLED_TOKEN
from memtend.leaks.passwords import PASSWORD_IN_A_URL
from memtend.leaks.tokens import find_providers_tokens
from memtend.memory.roles import EVERY_ROLE
from memtend.model.finding import Skipped
from memtend.model.regex import regex
from memtend.parse.text import digest

_REMEDIES = {
    "token": "Revoke it, then replace it with `[redacted]` or the name of the place that keeps it.",
    "password": "Revoke it by changing the password, then replace it with `[redacted]`.",
    "card": "Replace it with `[redacted]`. If it has left this machine, have the issuer revoke the card.",
}
_SURE_SIGNS = {
    "password": regex(
        r"(?i)pass(?:word|wd|phrase)|(?:_|\b(?=(?-i:P)))p(?:ass|wd?|in)\b|sshpass|mysql|curl"
        r"|(?<![^\s\"'])p(?:ass|wd)[\"']? ?[:=]|비밀 ?번호|비번|암호|패스워드|パスワード|暗証|密[码碼]|口令"
    ),
    "card": regex(r"(?i)card|visa|amex|카드|カード|卡"),
}
"""One of these has to stand before the value in a file of data, or in its header line."""
_LONG_WORD = regex("[A-Za-z0-9]{16}")
_TEST_CODE = regex(r"(?:^|/)test_[^/]+\.py$|[._](?:test|spec)\.(?:[jt]sx?|py|go|rb)$")
_PUBLISHED_PAGE = regex(
    r"""rel=["']?canonical|["']og:(?:url|site_name)["']|<!-- saved from url=|data-cf-beacon"""
)
_FOR_BROWSERS = regex(
    r"\.firebaseapp\.com|\.firebaseio\.com|firebaseConfig|maps\.googleapis\.com/maps/api/js"
)


def find(check: Check) -> Iterator[Problem | Skipped]:
    return check.in_each_file(_in_file)


def _in_file(file: File) -> Iterator[Problem]:
    for hit in find_providers_tokens(file.path) if _LONG_WORD.search(file.path) else ():
        identity = digest("name", file.path[hit.start : hit.end])
        message = f"{hit.name} is in the file's name (fingerprint {identity})"
        yield Problem(
            file.path, 0, 1, message, "Revoke it, then rename the file.", identity, fingerprint=identity
        )
    for kind, name, line, column, start, _, identity in file.scan.credentials:
        if kind == "personal" or not _counts(file, kind, name, start):
            continue
        message = f"{name} is written here (fingerprint {identity})"
        yield Problem(
            file.path, line, column, message, _REMEDIES[kind], identity, cause=identity, fingerprint=identity
        )


def _counts(file: File, kind: Kind, name: str, start: int) -> bool:
    """Outside prose, a short label or a row of numbers is more often something else."""
    if file.role == "vendored":
        return kind == "token" and name != LABELLED_TOKEN
    if name in (LABELLED_TOKEN, "a Google API key") and _is_served_to_browsers(file, name, start):
        return False
    if file.role != "data" or kind == "token" or name == PASSWORD_IN_A_URL:
        return True
    if _TEST_CODE.search(file.path):
        return False
    text = file.text
    return bool(
        _SURE_SIGNS[kind].search(f"{text.lines[0][:500]} {text.content[max(start - 200, 0) : start]}")
    )


def _is_served_to_browsers(file: File, name: str, start: int) -> bool:
    """A published page hands its tokens to every visitor, and so does Firebase's or Maps' set-up code."""
    content = file.text.content
    if file.path.endswith((".html", ".htm")) and _PUBLISHED_PAGE.search(content):
        return True
    return name != LABELLED_TOKEN and bool(_FOR_BROWSERS.search(content, max(start - 300, 0), start + 300))


RULE = Rule("credential", "error", __doc__, find, blocks_when_old=True, finds_leaks=True, roles=EVERY_ROLE)
