"""Checks and runs the regular expressions that come from the repo, under one limit on their time."""

import re
from functools import cached_property
from typing import Any

from memtend.model.errors import UsageError
from memtend.model.regex import regex
from memtend.model.wording import excerpt

SECONDS = 2

_MOST_PARTS = 100_000
_PART = regex(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(?P<count>\d{1,12})[\d,]*\}|.", re.DOTALL)
_NESTED_REPEAT = "a repeat within a repeat, such as `(\\w+ ?)+`, is the usual cause"


class LimitedPattern:
    def __init__(self, expression: str, written: str = "", advice: str = _NESTED_REPEAT) -> None:
        """`written` is what the owner wrote, if the expression was made from that."""
        self._expression, self._written, self._advice = expression, written or expression, advice

    def search(self, text: str) -> Any:
        return self._run(self._compiled.search, text)

    def match(self, text: str) -> Any:
        return self._run(self._compiled.match, text)

    @cached_property
    def _compiled(self) -> Any:
        try:
            return _compile(self._expression)
        except ValueError as fault:
            raise UsageError(f"the pattern {excerpt(self._written)} {fault}") from None

    def _run(self, method: Any, text: str) -> Any:
        try:
            return method(text, timeout=SECONDS)
        except (TimeoutError, MemoryError):
            raise UsageError(
                f"the pattern {excerpt(self._written)} took over {SECONDS} seconds on one value. "
                f"Simplify it: {self._advice}."
            ) from None


def expression_fault(expression: str) -> str | None:
    """Say why an owner's regular expression cannot be run, if it cannot."""
    if re.search("[\b\f]", expression):
        return "has a control character. Put it in single quotes, in which YAML leaves `\\b` alone."
    try:
        _compile(expression)
    except ValueError as fault:
        return str(fault)
    return None


def _compile(expression: str) -> Any:
    """Compile an expression, or raise a ValueError that ends a sentence about it."""
    import regex

    if _is_too_large(expression):
        raise ValueError("has counted repeats that are too large.")
    try:
        return regex.compile(expression)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"is not valid: {error}.") from None


def _is_too_large(expression: str) -> bool:
    """Tell whether an expression's counted repeats would take too long to compile."""
    # A counted repeat is written out when it is compiled, and no timeout covers that.
    sizes, last = [0], 0
    for part in _PART.finditer(expression):
        if part[0] == "(":
            sizes.append(0)
        elif part["count"]:
            more = last * max(int(part["count"]) - 1, 0)
            sizes[-1], last = sizes[-1] + more, last + more
        elif not part[0].isspace():
            last = sizes.pop() if part[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes) > _MOST_PARTS
