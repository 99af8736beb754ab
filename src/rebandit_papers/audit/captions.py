"""The captions of the audit's outputs. The Snakefile imports this, so it must stay light."""

CONTROLS = (
    "What the audit's rules accept when each of our simulated curves and cells is put "
    "against its own published one, and against wrong ones. To accept a wrong one is a clear "
    "error if it lies more than 20% from the right one, and ours matches the right one."
)


def claims_caption(tolerance: float) -> str:
    return (
        "A verdict on every table cell, curve and testable claim of both papers, computed from "
        f"the other outputs with a tolerance of {tolerance:.0%}."
    )
