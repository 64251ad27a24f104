"""The gates that git and pre-commit call."""
