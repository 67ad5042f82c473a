"""Tables of data, as people save them, into named columns."""

from .sources import read_table
from .table import Column, Kind, Note, Reading, Table

__all__ = ["Column", "Kind", "Note", "Reading", "Table", "read_table"]
