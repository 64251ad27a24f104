"""A backend for Anthropic's memory tool, whose every write is checked and committed."""

from importlib.util import find_spec

if find_spec("anthropic") is None:
    raise ModuleNotFoundError(
        "The memory tool needs the extra `anthropic`. "
        "In a clone of memtend, run `pip install '.[anthropic]'`.",
        name="anthropic",
    )

from memtend.memory_tool.tool import MemoryTool

__all__ = ["MemoryTool"]
