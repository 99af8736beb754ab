"""Simulated data for the benchmarks. Some of the tests use it too."""
