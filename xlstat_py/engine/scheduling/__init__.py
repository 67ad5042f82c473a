"""Which cells are stale, and the order and the strategy by which they are calculated."""
