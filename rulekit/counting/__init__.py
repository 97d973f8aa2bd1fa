"""Counting item sets and attribute sets. The miner, recounting, evidence and Dask all count through this."""
