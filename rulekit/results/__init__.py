"""A finished run: its record, its ranking, and explanations and comparisons of it."""
