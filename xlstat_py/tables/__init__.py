"""Tables of data, as people save them, into named columns."""

from .sources import read_table
from .table import Column, Dataset, Kind, Note, Reading, are_row_numbers

__all__ = ["Column", "Dataset", "Kind", "Note", "Reading", "are_row_numbers", "read_table"]
