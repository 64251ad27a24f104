"""What git stores: snapshots, their history, and the cache kept beside them."""
