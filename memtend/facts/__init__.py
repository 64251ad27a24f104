"""What a fact is: its identity, its status, its place, and what became of it. All of this is pure."""
