"""The policies that the command tries when it is given none."""

# Scaled, so that no choice depends on the units of the features or of the rewards.
DEFAULT_LEARNER = "linucb:alpha=0.5,ridge=10+scaled"
DEFAULT_POLICIES = (DEFAULT_LEARNER, "ucb+scaled", "uniform")
