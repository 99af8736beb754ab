"""The shapes of Yahoo's R6A and R6B.

They are kept out of readers/ because the simulated stand-in shares them, and an edit to a reader
must not rerun its simulations.
"""

from typing import NamedTuple


class Kind(NamedTuple):
    """One of the two data sets. Its daily files are called `stem`.YYYYMMDD.gz."""

    name: str
    stem: str
    n_features: int
    sparse: bool


R6A = Kind("r6a", "ydata-fp-td-clicks-v1_0", 6, sparse=False)
R6B = Kind("r6b", "ydata-fp-td-clicks-v2_0", 136, sparse=True)
KINDS = {kind.name: kind for kind in (R6A, R6B)}
