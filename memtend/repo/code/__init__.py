"""Holds facts against the code that they are about. None of that code is run."""
