"""Setting a repo up and keeping its gates in place: init, upgrade, install-hooks and doctor."""
