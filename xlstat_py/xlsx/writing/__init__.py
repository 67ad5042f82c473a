"""The model into a package."""
