"""Turns a file's bytes into what the rules ask of it."""
