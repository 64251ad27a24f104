"""Failures that are reported as a message and an exit code, never as a traceback."""

from collections.abc import Iterable

from memtend.model.finding import Finding


class MemtendError(Exception):
    """The work could not be finished."""

    exit_code = 3


class UsageError(MemtendError):
    """The arguments, the config or a schema that it names is wrong."""

    exit_code = 2


class RefusedError(MemtendError):
    """What was asked would harm the memory, so nothing was written."""

    exit_code = 1

    def __init__(self, message: str, findings: Iterable[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)
        """What the rules found, if they are the reason."""


class ApiError(MemtendError):
    """GitHub refused a request, or gave no answer."""


class UnreadableError(MemtendError):
    """One file's content cannot be had. The message says why, without naming the file."""
