"""Puts a schema's regular expressions under the time limit.

jsonschema has no hook for that. It calls `re.search` in several helpers, and goes back to its own keywords at
each `$schema`. So its modules get a stand-in for `re`, which differs only while memtend is validating.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

from memtend.model.errors import UsageError
from memtend.validation.time_limit import LimitedPattern

_is_validating = ContextVar("is_validating", default=False)
_limited = lru_cache(maxsize=512)(LimitedPattern)


def matches(pattern: str, text: str) -> bool:
    return bool(_limited(pattern).search(text))


def is_a_pattern(value: object) -> bool:
    try:
        if isinstance(value, str):
            matches(value, "")
    except UsageError:
        return False
    return True


@contextmanager
def time_limits() -> Iterator[None]:
    _put_in_the_stand_in()
    token = _is_validating.set(True)
    try:
        yield
    finally:
        _is_validating.reset(token)


class _StandIn:
    def search(self, pattern: str, text: str, flags: int = 0) -> object:
        return matches(pattern, text) if _is_validating.get() else re.search(pattern, text, flags)

    def __getattr__(self, name: str) -> Any:
        return getattr(re, name)


@cache
def _put_in_the_stand_in() -> None:
    import jsonschema

    for name, module in list(sys.modules.items()):
        if name.startswith(f"{jsonschema.__name__}.") and vars(module).get("re") is re:
            vars(module)["re"] = _StandIn()
