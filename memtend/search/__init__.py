"""Finds facts again.

`building` and `rows` keep an SQLite index of the facts. `index`, `words`, `question`, `ranking`, `results`,
`prompt` and `citing` need nothing but that file. The prompt hook imports them, so they import little.
"""
