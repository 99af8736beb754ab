"""How many digits a column of estimates is printed with."""

import math
from collections.abc import Iterable


def decimals(values: Iterable[float]) -> int:
    """Enough for four significant digits of the largest value, or three of a small one."""
    magnitude = math.floor(math.log10(max(map(abs, values), default=0) or 0.1))
    return min(max(3 - magnitude - (magnitude < -1), 0), 12)
