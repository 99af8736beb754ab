"""Intervals for a mean over independent runs."""

from typing import Any

from scipy.special import stdtrit


def t_interval(mean: Any, se: Any, runs: Any, level: float) -> tuple[Any, Any]:
    """Student's, for numbers or for columns of them."""
    half = stdtrit(runs - 1, (1 + level) / 2) * se
    return mean - half, mean + half
