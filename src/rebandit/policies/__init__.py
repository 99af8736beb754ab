"""Bandit policies, a file for each family."""
