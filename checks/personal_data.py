"""A national id or a bank account.

Unlike a password, such a number cannot be changed once it has leaked.

Korean and Chinese resident numbers and IBANs are recognised by their checksum. Japan's My Number, the ids of
14 other countries, and Korean numbers issued since October 2020 also need a label. Names, addresses, phone
numbers and other bank accounts are never reported. A bank account is a warning, unless the config sets this
rule to `error`.

Remedy: Write where the number is kept instead, or add
`allow: [{fingerprint: 3fa1c09b2d4e, reason: The landlord's account}]` to `.memtend.yaml`.

Bad, with the real number in place of the dots:

    The new hire's resident number is ......-.......

Good:

    The new hire's resident number is in the payroll system.
"""

from collections.abc import Iterator

from memtend.checks._leaks import leaks_in, values_in
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.leaks.hits import BANK_ACCOUNT
from memtend.repo.roles import OWN_FILES

_REMEDIES = {
    "text": "Replace it with `[redacted]`, or with the name of the place that keeps it.",
    "name": "Rename the file.",
    "packed": "Make the file again without it, or keep the file out of git.",
}


def _in_file(file: File) -> Iterator[Problem]:
    is_raised = file.config.severities.get(RULE.id) == "error"
    for leak in leaks_in(file, ["personal"]):
        is_mild = leak.found.name == BANK_ACCOUNT and not is_raised
        yield leak.problem(_REMEDIES[leak.place], "warning" if is_mild else "error")


RULE = Rule(
    "personal-data",
    "error",
    __doc__,
    in_file=_in_file,
    finds_leaks=True,
    leaked_in=values_in,
    roles=OWN_FILES,
)
