"""The command line. A command parses, calls the library and prints; heavy imports wait until it runs."""
