"""Logged bandit events: in memory, on disk, and in the formats people hold them in."""
