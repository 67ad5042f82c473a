"""Change a workbook as Excel would. The calculator hears of each change, so that results stay current."""
