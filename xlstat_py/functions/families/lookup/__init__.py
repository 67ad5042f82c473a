"""Look-ups, references and dynamic arrays."""
