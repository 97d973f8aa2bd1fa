"""Many rows as text, a column at a time."""
