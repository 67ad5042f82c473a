"""Review a workbook: check its stored results, compare it with another version, and audit it."""
