"""`undo`: takes changes back, as a new change that every gate accepts."""
