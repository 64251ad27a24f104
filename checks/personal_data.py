"""A national id or a bank account.

Unlike a password, such a number cannot be changed once it has leaked, and it is often someone else's.

Korean and Chinese resident numbers and IBANs are known by their shape and checksum. Japan's My Number and the
ids of 14 other countries also need their name on the line, or at the head of their column. Names, addresses
and phone numbers are never reported: a secretary needs those.

The number is masked wherever memtend shows text. To keep one, add the fingerprint that the finding shows to
`.memtend.yaml`: `allow: [{fingerprint: 3fa1c09b2d4e, reason: The landlord's account}]`.

Bad, with the real number in place of the dots:

    The new hire's resident number is ......-.......

Good:

    The new hire's resident number is in the payroll system.
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.memory.roles import OWN_FILES
from memtend.model.finding import Skipped

_REMEDY = "Replace it with `[redacted]`, or with the name of the place that keeps it."


def find(check: Check) -> Iterator[Problem | Skipped]:
    return check.in_each_file(_in_file)


def _in_file(file: File) -> Iterator[Problem]:
    for kind, name, line, column, _, _, identity in file.scan.credentials:
        if kind == "personal":
            message = f"{name} is written here (fingerprint {identity})"
            yield Problem(
                file.path, line, column, message, _REMEDY, identity, cause=identity, fingerprint=identity
            )


RULE = Rule("personal-data", "warning", __doc__, find, finds_leaks=True, roles=OWN_FILES)
