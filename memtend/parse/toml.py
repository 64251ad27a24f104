"""TOML, by the library that this Python has. It is loaded late, since few runs need it."""

import sys
from typing import Any


def load_toml(text: str) -> dict[str, Any]:
    """Parse a text, or raise `ValueError`."""
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    return tomllib.loads(text)
