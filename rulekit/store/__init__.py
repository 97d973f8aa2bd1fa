"""Runs, the repository and reviews, in SQLite or PostgreSQL. SQLAlchemy is imported when a store is opened."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekit.store.errors import Conflict, NoStore, StoreError
from rulekit.store.location import Location, connect, locate

if TYPE_CHECKING:
    from rulekit.store.store import Store

__all__ = ["Conflict", "NoStore", "Store", "StoreError", "exists", "open_store"]


def open_store(db: Location = None, *, create: bool = False) -> "Store":
    """Open a file or a `postgresql://` URL; by default `$RULEKIT_DB`, else `rulekit.db`. Use it in a `with` block.

    With `create` a missing store is built, and one that cannot be written to is refused at once.
    """
    database = connect(db, create)
    from rulekit.store import schema
    from rulekit.store.store import Store

    try:
        schema.prepare(database, create)
    except BaseException:
        database.close()
        raise
    return Store(database)


def exists(db: Location = None) -> bool:
    """Whether a store has been built there. A server that cannot be reached is an error."""
    place = locate(db)
    if isinstance(place, Path) and not place.is_file():
        return False
    from rulekit.store import schema

    database = connect(db, create=False)
    try:
        return schema.current_version(database) is not None
    finally:
        database.close()


def __getattr__(name: str) -> Any:
    if name != "Store":
        raise AttributeError(name)
    from rulekit.store.store import Store

    return Store
