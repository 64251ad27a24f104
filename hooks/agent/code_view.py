"""What the prompt's hook knows of the code that the agent works on. It is kept between prompts."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from memtend.model.code_repo import CodeRepo
from memtend.model.fact import Fact


class CodeView(NamedTuple):
    folder: str = ""
    """The linked repo's working tree, if the agent is in one."""
    repo: str = ""
    """That repo, as a fact would write it."""
    logs: Sequence[str] = ()
    """The memory's files that are not held against it."""
    outdated: dict[str, str] | None = None
    """For a memory within its code, what is known to have gone or changed, by the facts' places."""

    @property
    def here(self) -> CodeRepo | None:
        return CodeRepo.read(self.repo) if self.repo else None

    def what_changed(self, fact: Fact) -> str | None:
        """Say what has gone or changed. Git is asked only about a fact of the linked repo."""
        if not (self.here and self.here.is_home_of(fact)) or fact.path in self.logs:
            return (self.outdated or {}).get(fact.place)

        from pathlib import Path

        from memtend.model.errors import MemtendError
        from memtend.parse.claims import claims_in

        if claims_in(fact.words):
            from memtend.repo.code.outdated import code_in

            with suppress(MemtendError), code_in(Path(self.folder)) as code:
                return code.outdated(fact)
        return None
