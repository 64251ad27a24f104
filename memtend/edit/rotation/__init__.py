"""Moving a log's old entries to its archives."""
