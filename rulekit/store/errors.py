"""What can go wrong with a store."""

from rulekit.base.errors import RulekitError


class StoreError(RulekitError):
    """A store that cannot be opened, read or written."""


class NoStore(StoreError):
    """Nothing has been stored there yet."""


class Conflict(StoreError):
    """Two stores give one name and version to different content."""
