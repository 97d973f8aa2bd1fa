"""Ontologies, each stored once."""

import numpy as np
import sqlalchemy as sa

from rulekit.model.grounding import Grounding
from rulekit.model.ontology import Ontology
from rulekit.ontology.record import from_bytes, ontology_digest, to_bytes
from rulekit.results.run import Run
from rulekit.store.errors import StoreError
from rulekit.store.tables import ontologies, runs
from rulekit.store.transactions import Transaction


def place(transaction: Transaction, ontology: Ontology) -> int:
    """Find the ontology in the store, or add it."""
    content = ontology_digest(ontology)
    transaction.lock(f"ontology {content}")
    found = transaction.execute(sa.select(ontologies.c.id).where(ontologies.c.digest == content)).scalar()
    return found or transaction.insert(ontologies, digest=content, content=to_bytes(ontology))


def read(transaction: Transaction, ontology: int | None) -> Ontology:
    return from_bytes(
        transaction.execute(sa.select(ontologies.c.content).where(ontologies.c.id == ontology)).scalar_one()
    )


def read_grounding(transaction: Transaction, run: Run) -> Grounding | None:
    row = transaction.execute(sa.select(runs.c.ontology_id, runs.c.concepts).where(runs.c.id == run.id)).first()
    if row is None:
        raise StoreError(f"{transaction.database}: run {run.id} has been pruned since it was loaded.")
    if row.ontology_id is None:
        return None
    ontology, concepts = read(transaction, row.ontology_id), np.array(row.concepts, np.int32)
    if not np.all((concepts >= -1) & (concepts < len(ontology))):
        raise transaction.damaged("an item refers to a concept that is not there")
    return Grounding(ontology, concepts)
