"""A researcher's own experiments, from the config's `experiments`."""
