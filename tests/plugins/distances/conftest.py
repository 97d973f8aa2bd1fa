import numpy as np
import pytest

from rulekit.api import Distance, SetDistance
from rulekit.host.registry import Host
from rulekit.model.grounding import Grounding
from rulekit.scoring.geometry import Geometry


@pytest.fixture
def geometry():
    """`geometry(ontology, "edges")`, where item i is concept i unless `concepts` says otherwise."""
    host = Host()

    def make(ontology, distance="weighted", set_distance="hausdorff", concepts=None):
        concepts = np.asarray(range(len(ontology)) if concepts is None else concepts, np.int32)
        return Geometry(
            Grounding(ontology, concepts), host.bind(Distance, distance), host.bind(SetDistance, set_distance)
        )

    return make
