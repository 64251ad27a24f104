"""Checks that keep a git repo of AI-agent memory sound. `memtend.api` is the interface for programs."""

__version__ = "0.1.0"
