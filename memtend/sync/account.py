"""Gathers what a sync has done and what stopped it, so that one failed step does not end the others."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from memtend.model.errors import MemtendError, RefusedError
from memtend.model.finding import Finding
from memtend.model.synced import Synced
from memtend.sync.remote import RemoteError


class Account:
    def __init__(self, dry_run: bool) -> None:
        self.synced = Synced(saved=False, target="", dry_run=dry_run)

    def note(self, **fields: Any) -> None:
        self.synced = self.synced._replace(**fields)

    def found(self, findings: Sequence[Finding]) -> None:
        """Add what a gate has found. The commit gate and the push gate often find the same."""
        every = {finding.fingerprint: finding for finding in (*self.synced.findings, *findings)}
        self.note(findings=tuple(every.values()))

    def tell(self, problem: str, findings: Sequence[Finding] = ()) -> None:
        self.found(findings)
        self.note(problems=(*self.synced.problems, *problem.split("\n")))

    def tell_of(self, error: MemtendError) -> None:
        self.tell(str(error), error.findings if isinstance(error, RefusedError) else ())

    @contextmanager
    def telling(self) -> Iterator[None]:
        """Turn a refusal by a gate or by the remote into a line of the account."""
        try:
            yield
        except (RefusedError, RemoteError) as error:
            self.tell_of(error)
