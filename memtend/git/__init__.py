"""Runs git, and reads a repo through it: snapshots, their history, branches and remotes."""
