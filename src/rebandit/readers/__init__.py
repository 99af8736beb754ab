"""Reading logs from files and DataFrames. `formats.py` lists the formats."""
