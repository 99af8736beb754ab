"""Random streams keyed by what is computed, so that neither cores nor job order matter."""

import hashlib

import numpy as np

from rebandit import checks


def generator(seed: int, *key: object) -> np.random.Generator:
    """The stream that `seed` gives to the computation named by `key`.

    >>> generator(0, "contexts", 3).random() == generator(0, "contexts", 3).random()
    True
    """
    return np.random.default_rng(_sequence(seed, key))


def derive(seed: int, *key: object) -> int:
    """A seed for the computation named by `key`, to pass to a function that takes one."""
    return int(_sequence(seed, key).generate_state(1, np.uint64)[0])


def _sequence(seed: int, key: tuple[object, ...]) -> np.random.SeedSequence:
    # Parts are compared as text, so a wildcard "10" and the number 10 name the same stream.
    digest = hashlib.sha256("\0".join(map(str, key)).encode()).digest()
    return np.random.SeedSequence(
        checks.count("seed", seed, low=0), spawn_key=(int.from_bytes(digest[:16], "big"),)
    )
