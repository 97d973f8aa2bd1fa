"""Alembic's entry point. `rulekit.store.schema` hands it a connection that is already locked and in a transaction."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
