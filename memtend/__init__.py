"""Checks that keep a git repo of AI-agent memory sound. `memtend.api` is the interface for programs."""

import sys

__version__ = "0.1.0"


class _ReleasedPaths:
    """Python asks this finder last, so only an import that would otherwise fail loads `compat`."""

    @staticmethod
    def find_spec(name: str, *_: object) -> object:
        if not name.startswith("memtend."):
            return None
        return __import__("memtend.compat", fromlist=["find_spec"]).find_spec(name)


sys.meta_path.append(_ReleasedPaths)  # type: ignore[arg-type]
