"""Timings of the real program. `make benchmark` runs them."""
