"""The columnar data types that everything else passes around. NumPy only."""
