"""How a function is declared, and how a declaration is applied to values, ranges and batches."""
