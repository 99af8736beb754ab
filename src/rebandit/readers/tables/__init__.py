"""From a table of any format to a Log: roles, cells, features and bad rows."""
