"""Checks on arguments. Each returns the value in the form that the kernels expect."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rebandit.errors import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]
Mask = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]

# Sums of squares of anything larger could overflow.
LARGEST_VALUE = 1e100
MOST_ARMS = 1_000_000


def number(
    name: str, value: Any, low: float = 0.0, high: float = math.inf, *, above: bool = False
) -> float:
    """A finite float from `low` (excluded if `above`) to `high`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        found = float(value)
        if math.isfinite(found) and (found > low if above else found >= low) and found <= high:
            return found
    bounds = f"above {low:g}" if above else f"of at least {low:g}"
    if math.isfinite(high):
        bounds += f" and at most {high:g}"
    raise InputError(f"{name} must be a finite number {bounds}, not {value!r}")


def count(name: str, value: Any, low: int = 1, most: float = math.inf) -> int:
    """A whole number of at least `low`, and within the limit `most`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= low:
        if int(value) > most:
            raise InputError(f"{name} is {value:,}, over the limit of {most:,}")
        return int(value)
    raise InputError(f"{name} must be a whole number of at least {low}, not {value!r}")


def option(name: str, value: Any, allowed: Sequence[str]) -> str:
    """One of the `allowed` words."""
    if isinstance(value, str) and value in allowed:
        return value
    raise InputError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")


def flag(name: str, value: Any) -> None:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}")


def frozen(values: ArrayLike, dtype: Any) -> NDArray[Any]:
    """A read-only, contiguous view, copied only if need be: one array type, so one compilation."""
    view = np.require(values, dtype, ["C", "A", "E"]).view()
    view.flags.writeable = False
    return view


def finite_array(name: str, values: ArrayLike, axes: Sequence[str]) -> Floats:
    """Finite floats with one dimension for each name in `axes`."""
    array = frozen(_numeric_array(name, values, axes), np.float64)
    # min and max propagate NaN and make no temporary the size of a memory-mapped log.
    if array.size and not -LARGEST_VALUE <= array.min() <= array.max() <= LARGEST_VALUE:
        where = np.unravel_index(np.argmin(np.abs(array) <= LARGEST_VALUE), array.shape)
        raise InputError(
            f"{name}[{', '.join(map(str, where))}] is {array[where]}: "
            f"every value must be finite and no larger than {LARGEST_VALUE:g}"
        )
    return array


def arm_array(name: str, values: ArrayLike, n_arms: int | None = None) -> Indices:
    """A vector of whole numbers from 0 to `n_arms` - 1."""
    array = _numeric_array(name, values, ("arms",))
    limit = np.iinfo(np.int32).max if n_arms is None else n_arms
    whole = array.dtype.kind != "f" or bool((array == np.floor(array)).all())
    if array.size and not (whole and array.min() >= 0 and array.max() < limit):
        where = int(np.argmin((array >= 0) & (array < limit) & (array == np.floor(array))))
        span = "from 0" if n_arms is None else f"from 0 to {n_arms - 1}"
        raise InputError(f"{name}[{where}] is {array[where]}: arms are whole numbers {span}")
    return frozen(array, np.int32)


def same_length(**lengths: int) -> None:
    """Refuse per-event inputs that do not have one entry for each event."""
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise InputError(f"every input needs one entry for each event, but {found}")


def _numeric_array(name: str, values: ArrayLike, axes: Sequence[str]) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked values: fill or drop them")
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim != len(axes):
        raise InputError(f"{name} must have shape ({', '.join(axes)}), not {array.shape}")
    return array
