"""Questions about values and cells."""
