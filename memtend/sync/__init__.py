"""`memtend sync`: commits the memory, merges, lands side branches and pushes."""
