"""A user's own table, one event a row: text, JSON, Parquet, a workbook or a DataFrame."""
