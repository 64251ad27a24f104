"""Finds facts again.

`building` and `rows` keep an SQLite index of the facts. `prompt`, `citing` and all that they import need
nothing but that file. The prompt hook loads them, so they import little.
"""
