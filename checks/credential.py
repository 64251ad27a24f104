"""A token, private key, password or card number.

Memory is read by every agent, sent to their vendors and kept by git for good.

Every included text file is searched, whatever its type: for providers' tokens by their formats, for card
numbers by their issuer and check digit, and for passwords as people state them in English, Korean, Japanese
or Chinese. The value is never printed or cached. A credential blocks even if the base has it. One that is a
published sample can be listed under `allow`, by the fingerprint that the finding shows.

Bad, with the real value in place of the dots:

    The NAS password is ........

Good:

    The NAS password is in the password manager, under "NAS".
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped

_REMEDIES = {
    "token": "Revoke it, then replace it with `[redacted]` or the name of the place that keeps it.",
    "password": "Revoke it by changing the password, then replace it with `[redacted]`.",
    "card": "Replace it with `[redacted]`. If it has left this machine, have the issuer revoke the card.",
}


def find(check: Check) -> Iterator[Problem | Skipped]:
    return check.in_each_file(_in_file)


def _in_file(file: File) -> Iterator[Problem]:
    for kind, name, line, column, _, _, identity in file.scan.credentials:
        message = f"{name} is written here (fingerprint {identity})"
        yield Problem(
            file.path, line, column, message, _REMEDIES[kind], identity, cause=identity, fingerprint=identity
        )


RULE = Rule("credential", "error", __doc__, find, blocks_when_old=True, finds_leaks=True)
