"""Pivot tables that follow their data (ECMA-376 Part 1, 18.10). `following.py` is the way in."""
