"""The gate that the GitHub Action runs."""
