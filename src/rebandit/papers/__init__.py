"""The helpers of the notebooks, in a clone. They are not in the wheel."""
