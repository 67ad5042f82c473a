"""The steps of a comparison: match sheets, align lines, follow references, list edits, and trace their effect."""
