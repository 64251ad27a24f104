"""What memtend knows of AI agents: what they read at their start, their homes and their hooks."""
