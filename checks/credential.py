"""A token, private key, password or card number.

Memory is read by every agent, sent to their vendors and kept by git for good.

The rule knows providers' token formats. It also finds keys, passwords, logins, seed phrases, second factors
and recovery codes by their labels, in English, Korean, Japanese and Chinese. It searches file names, archives
and office documents too. In vendored, excluded and binary files, only providers' tokens and private keys
count. A key that ships in an app, such as one in `google-services.json`, is a warning. The value is never
printed or cached.

Remedy: Revoke it, and write where it is kept instead. If it is committed, a later commit does not help, since
a push sends both: run the `git reset --soft` that the push hook prints, take the value out, and commit again.
For a false alarm, add `allow: [{fingerprint: 3fa1c09b2d4e, reason: A made-up key}]` to `.memtend.yaml`.

Bad, with the real value in place of the dots:

    The NAS password is ........

Good:

    The NAS password is in the password manager, under "NAS".
"""

from collections.abc import Iterator

from memtend.checks._leaks import leaks_in, values_in
from memtend.engine.file import File
from memtend.engine.rule import NotJudged, Problem, Rule
from memtend.repo.roles import EVERY_ROLE

_REMEDIES = {
    "token": "Revoke it, then replace it with `[redacted]` or the name of the place that keeps it.",
    "password": "Revoke it by changing the password, then replace it with `[redacted]`.",
    "secret": "Revoke it by having a new one made, then replace it with `[redacted]`.",
    "card": "Replace it with `[redacted]`. If it has left this machine, have the issuer revoke the card.",
}
_BY_PLACE = {
    "name": "Revoke it, then rename the file.",
    "packed": "Revoke it, then make the file again without it, or keep the file out of git.",
}
_SHIPPED = (
    "Every user of the app gets this key. Restrict it, at its provider, to that app and to what it needs."
)


def _in_file(file: File) -> Iterator[Problem | NotJudged]:
    for leak in leaks_in(file, _REMEDIES):
        if leak.weight == "shipped":
            yield leak.problem(_SHIPPED, "warning")
        else:
            yield leak.problem(_BY_PLACE.get(leak.place) or _REMEDIES[leak.found.kind], "error")
    for gap in file.scan.gaps:
        yield NotJudged(RULE.id, f"not searched in full, since {gap}")


RULE = Rule(
    "credential", "error", __doc__, in_file=_in_file, finds_leaks=True, leaked_in=values_in, roles=EVERY_ROLE
)
