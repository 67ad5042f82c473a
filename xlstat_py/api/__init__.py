"""The workbook that users hold."""
