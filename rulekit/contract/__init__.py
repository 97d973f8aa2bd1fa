"""What plugins and the host agree on: hooks, descriptors, and a descriptor bound to its parameters."""
