"""GitHub: its API, and the job that a workflow runs in."""
