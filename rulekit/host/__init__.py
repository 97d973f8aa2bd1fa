"""Finding, checking and naming plugins."""
