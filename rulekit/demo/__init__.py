"""The example that `rulekit demo` ranks: a synthetic shop."""
