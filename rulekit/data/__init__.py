"""Reading users' files, queries and DataFrames, and turning them into a `Dataset`."""
