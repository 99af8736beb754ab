"""The one error and the one warning that rebandit raises about what it is given."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be used. The message names the argument, file or line, and the cause."""


class LogWarning(UserWarning):
    """A result was computed, but the log gives reason to distrust it."""


@contextmanager
def refusals_about(subject: object) -> Iterator[None]:
    """Begin the message of any InputError with the file or policy that it concerns."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None
