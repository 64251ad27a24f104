"""One module for each kind of leak. A finder takes a plain text and yields a `Hit` for each value."""
