"""Policies from text, as the command line and the config name them."""
