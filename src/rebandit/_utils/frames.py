"""Results as DataFrames, for those who have pandas."""

from typing import Any


def as_frame(data: Any) -> Any:
    """A DataFrame of a list of rows, or of a dict of columns."""
    try:
        import pandas as pd
    except ImportError:
        raise ImportError("to_frame needs pandas: pip install pandas") from None
    return pd.DataFrame(data)


def interval_columns(name: str, interval: Any) -> dict[str, float | None]:
    """An interval as two columns."""
    low, high = interval or (None, None)
    return {f"{name}_low": low, f"{name}_high": high}
