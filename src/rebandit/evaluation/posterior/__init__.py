"""Simulating a learner in draws from the posterior of a reward model."""
