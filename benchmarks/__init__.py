"""Timings as ratios to other tools, on the same work in the same run. `make bench` runs them."""
