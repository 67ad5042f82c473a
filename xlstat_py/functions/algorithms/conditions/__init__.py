"""What COUNTIF, SUMIFS, DSUM and their like share: criteria, and the cells that meet them."""
