"""The checks of a log, and the reasons to distrust an estimate from it."""
