"""Checks an owner's regular expression before it is run."""

import re

from memtend.validation.time_limit import is_too_large


def expression_fault(expression: str) -> str | None:
    import regex

    if is_too_large(expression):
        return "has counted repeats that are too large."
    if re.search("[\b\f]", expression):
        return "has a control character. Put it in single quotes, in which YAML leaves `\\b` alone."
    try:
        regex.compile(expression)
    except (regex.error, RecursionError, OverflowError) as error:
        return f"is not valid: {error}."
    return None
