"""The tables that `xlstat sweep` reads and writes."""
