"""What a measure sees, distances for whole rule sets, and the order of rules."""
