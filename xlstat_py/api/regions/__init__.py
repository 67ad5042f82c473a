"""Finding a workbook's region, and telling the user where a result rests on a guess."""
