"""What `--db` names: a SQLite file or a PostgreSQL database."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from rulekit.base.errors import UsageError
from rulekit.store.errors import NoStore, StoreError

if TYPE_CHECKING:
    from rulekit.store.database import Database

Location = str | os.PathLike[str] | None
DEFAULT_FILE = "rulekit.db"
_SCHEME = re.compile(r"(\w\w+)(?:\+\w+)?:/")


def locate(db: Location) -> Path | str:
    """A file's path or a server's URL."""
    text = os.fspath(db or os.environ.get("RULEKIT_DB") or DEFAULT_FILE).strip()
    match = _SCHEME.match(text)
    if match is None:
        if re.search(r"\b(password|dbname)\s*=|:[^/\\].*@", text):
            raise UsageError("Name a server by a URL: postgresql://USER@HOST/DATABASE.")
        return _file(text)
    scheme, rest = match[1].lower(), text[match.end() :]
    if scheme in ("postgresql", "postgres"):
        return "postgresql://" + rest.removeprefix("/")
    if scheme != "sqlite":
        raise UsageError(f"A store is a SQLite file or a postgresql:// URL; {scheme} is not supported.")
    if not rest.startswith("//"):
        raise UsageError("A SQLite URL is sqlite:///relative.db or sqlite:////absolute.db. A plain path works too.")
    return _file(rest[2:])


def _file(text: str) -> Path:
    if text in ("", ":memory:"):
        raise UsageError("A store is a file, not memory. To keep nothing, use --no-save.")
    return Path(text).expanduser()


def connect(db: Location, create: bool) -> "Database":
    place = locate(db)
    if isinstance(place, str):
        from rulekit.store.postgres import PostgresDatabase

        return PostgresDatabase(place)
    if place.is_dir():
        raise StoreError(f"{place}: this is a folder. Name a file, such as {place / DEFAULT_FILE}.")
    if not create and not place.exists():
        raise NoStore(f"There is no store at {place}. `rulekit rank` makes one; --db or RULEKIT_DB names another.")
    from rulekit.store.sqlite import SqliteDatabase

    return SqliteDatabase(place, create)
