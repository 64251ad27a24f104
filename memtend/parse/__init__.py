"""Text to values: blocks, fields, dates, links and facts. Nothing here reads a file or asks git."""
