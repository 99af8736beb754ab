"""What a converted log depends on, besides its source."""

# Raise it whenever the same file would give another store. Every log is then converted again.
PARSER_VERSION = 2
