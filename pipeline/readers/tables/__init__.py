"""The one reader of every table, whatever its format."""

from pipeline.readers.tables.table import ColumnMapping, MissingColumns, Row, Table, open_table
from pipeline.readers.tables.whole import open_whole

__all__ = [
    "ColumnMapping",
    "MissingColumns",
    "Row",
    "Table",
    "open_table",
    "open_whole",
]
