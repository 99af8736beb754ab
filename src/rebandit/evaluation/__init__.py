"""Ways to run a policy: online, or offline against a log."""
