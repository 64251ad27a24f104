"""The instructions and templates that set a memory repo up.

Templates end in `.in`, so that no agent that works on memtend takes them for its own instructions.
"""

import re
from collections.abc import Mapping
from pathlib import Path

LANGUAGES = ("en", "ko", "ja")

_TEMPLATES = Path(__file__).with_name("templates")


def template(name: str, language: str = "en") -> str:
    """A template that has no prose has no translation."""
    translated = _TEMPLATES / language / name
    return (translated if translated.is_file() else _TEMPLATES / name).read_text(encoding="utf-8")


def rendered(name: str, values: Mapping[str, str], language: str = "en") -> str:
    return re.sub(
        r"\{\{(\w+)\}\}", lambda slot: values[slot[1]].removesuffix("\n"), template(f"{name}.in", language)
    )
