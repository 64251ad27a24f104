"""Where a reference leads, and how to write it so that it leads elsewhere."""
