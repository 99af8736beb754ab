"""The style, names and tables of the outputs, and the notebooks' pages."""
