"""A reader for each format of log."""
