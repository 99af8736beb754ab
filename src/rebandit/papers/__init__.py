"""The protocols, checks and figures that the workflow runs."""
