"""Finds facts again: an index of their words, and the ranking of what it finds."""
