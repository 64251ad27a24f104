"""`import`: reading memory that was kept elsewhere, and bringing it in."""
