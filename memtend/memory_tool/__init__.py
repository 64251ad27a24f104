"""A backend for Anthropic's memory tool, whose every write is checked and committed."""

from memtend.memory_tool.tool import MemoryTool

__all__ = ["MemoryTool"]
