"""Transactions, locks and bulk inserts: all that differs between SQLite and PostgreSQL has its place here."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

import sqlalchemy as sa
from numpy.typing import NDArray

from rulekit.store.errors import StoreError

Mode = Literal["read", "write", "prune", "migrate"]
"""Writers may work side by side. Pruning and migrating wait until they are alone."""

Batch = Mapping[str, NDArray[Any]]
"""Some rows, by column. NaN is NULL."""


class Database(ABC):
    """`str()` of it holds no password."""

    engine: sa.Engine
    url: str
    """With any password, for opening it again."""

    @contextmanager
    def transaction(self, mode: Mode) -> Iterator[sa.Connection]:
        """All or nothing. A reader sees one state of the store throughout."""
        try:
            with self.engine.connect() as connection:
                self._begin(connection, mode)
                yield connection
                connection.commit()
        except (sa.exc.DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            # The driver's error is not chained: its statement may be huge, and its text may quote a password.
            raise StoreError(f"{self}: {self._explain(getattr(error, 'orig', error))}") from None

    def close(self) -> None:
        self.engine.dispose()

    @abstractmethod
    def _begin(self, connection: sa.Connection, mode: Mode) -> None:
        """Start a transaction, waiting for others as long as needed."""

    @abstractmethod
    def _explain(self, error: Exception) -> str:
        """The cause of a driver's error, in words for the user. If that was Ctrl-C, it is raised again."""

    @abstractmethod
    def require_writable(self) -> None:
        """Fail now, and not after an hour of mining, if a run could not be saved."""

    @abstractmethod
    def lock(self, connection: sa.Connection, topic: str) -> None:
        """Keep other writers off `topic` until the transaction ends.

        To rule out deadlock, take topics in this order: a name, a run, an ontology, a rule set, reviews.
        """

    @abstractmethod
    def appender(self, table: sa.Table) -> Callable[[sa.Connection, int, Batch], None]:
        """A function that inserts a batch with consecutive keys from the given one, for a new owner's rows."""

    @abstractmethod
    def size(self, connection: sa.Connection) -> int:
        """Bytes on disk."""
