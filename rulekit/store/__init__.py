"""Runs, the repository and reviews, in SQLite or PostgreSQL. SQLAlchemy is imported when a store is opened."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekit.store.errors import Conflict, NoStore, StoreError
from rulekit.store.location import Location, connect, locate

if TYPE_CHECKING:
    from rulekit.store.store import Store

__all__ = ["Conflict", "NoStore", "Store", "StoreError", "exists", "open_store", "store_info", "upgrade_store"]


def open_store(db: Location = None, *, create: bool = False) -> "Store":
    """Open a file or a `postgresql://` URL; by default `$RULEKIT_DB`, else `rulekit.db`. Use it in a `with` block.

    With `create` a missing store is built, and one that cannot be written to is refused at once.
    """
    from rulekit.store.store import Store

    return Store.open(db, create=create)


def exists(db: Location = None) -> bool:
    """Whether a store has been built there. A server that cannot be reached is an error."""
    place = locate(db)
    if isinstance(place, Path) and not place.is_file():
        return False
    from rulekit.store import schema

    with closing(connect(db, create=False)) as database:
        return schema.current_version(database) is not None


def store_info(db: Location = None) -> dict[str, Any]:
    """`Store.info`, also for a store that is too old to open. Nothing is upgraded."""
    from rulekit.store import schema

    with closing(connect(db, create=False)) as database:
        return schema.describe(database)


def upgrade_store(db: Location = None) -> tuple[str | None, str]:
    """Build or upgrade a store, on a server too. Returns its schema version before and after."""
    from rulekit.store import schema

    with closing(connect(db, create=True)) as database:
        return schema.upgrade(database), schema.VERSIONS[-1]


def __getattr__(name: str) -> Any:
    if name != "Store":
        raise AttributeError(name)
    from rulekit.store.store import Store

    return Store
