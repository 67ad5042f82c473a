"""The worksheet functions, grouped as Excel groups them, with a file for each family."""
