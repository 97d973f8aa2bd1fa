"""Distances between concepts, and between the two sides of a rule."""

from collections.abc import Iterator

from rulekit.api import Distance, SetDistance, hookimpl
from rulekit_distances import common_ancestors, paths, sides


@hookimpl
def rulekit_distances() -> Iterator[Distance | SetDistance]:
    yield Distance("weighted", paths.weighted, depth=paths.depth_in_costs, path=paths.weighted_path)
    yield Distance("edges", paths.edges, depth=paths.depth_in_arcs, path=paths.edges_path)
    yield Distance("ancestor", paths.ancestor, depth=paths.depth_in_costs, path=paths.ancestor_path)
    yield Distance("wu-palmer", common_ancestors.wu_palmer, scale=1, depth=paths.depth_in_arcs)
    yield Distance("jiang-conrath", common_ancestors.jiang_conrath, scale=2, depth=paths.depth_in_arcs)
    yield SetDistance("hausdorff", sides.hausdorff)
    yield SetDistance("modified-hausdorff", sides.modified_hausdorff)
