"""Three-way merges that lose no fact: of a line, a note, a file and two commits."""
