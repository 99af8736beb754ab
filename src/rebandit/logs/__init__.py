"""The `Log` type and its stored form."""
