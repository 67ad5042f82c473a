"""The XML parts that a workbook holds besides its cells. Each is parsed on first use, and kept until it changes."""
