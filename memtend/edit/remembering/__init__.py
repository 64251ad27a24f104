"""`remember` and `retract`: one fact at a time, wherever it belongs."""
