"""The one error and the one warning that rebandit raises about what it is given."""


class InputError(ValueError):
    """Input that cannot be used. The message names the argument, file or line, and the cause."""


class LogWarning(UserWarning):
    """A result was computed, but the log gives reason to distrust it."""
