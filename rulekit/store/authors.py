"""Who is writing."""

import getpass
import os


def current_author() -> str:
    """`$RULEKIT_AUTHOR`, else the login name."""
    try:
        return os.environ.get("RULEKIT_AUTHOR", "").strip() or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
