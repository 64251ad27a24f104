"""Compares versions of a log, entry by entry."""
