"""Results as text for people and agents, and as JSON for programs."""
