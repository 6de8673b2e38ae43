"""The one reader of every CSV, TSV, JSON Lines and .xlsx table."""

from pipeline.readers.tables.table import ColumnMapping, MissingColumns, Row, Table, open_table

__all__ = ["ColumnMapping", "MissingColumns", "Row", "Table", "open_table"]
