"""Turns text into a `Document`, and a document into entries and facts. Nothing here reads a file.

Start at `document`. Markdown is read by `markdown`, from `front_matter`, `block_parser` and `inline`, and
JSON by `records`. `markdown_entries` cuts a note into entries, whose fields `fields`, `status` and
`signatures` read. `note_facts` and `record_facts` make facts of those, with `labels`, `setting` and `words`.
"""
