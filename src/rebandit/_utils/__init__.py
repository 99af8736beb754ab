"""Small helpers that know nothing of bandits."""
