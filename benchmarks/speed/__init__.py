"""`make benchmark`: rebandit beside NumPy and three other libraries, in one run."""
