"""What differs between two snapshots."""

from typing import Any

import numpy as np

from .nodes import Node
from .snapshot import Snapshot


def between(before: Snapshot, now: Snapshot) -> dict[str, Any]:
    """A node that has only moved is given as the transform that takes it from its old place to its new one."""
    moved, changed = [], []
    for index, (key, old) in enumerate(before.nodes.items()):
        new = now.nodes.get(key)
        if new is None:
            continue
        is_in_place = np.array_equal(old.world, new.world)
        if substance(old) != substance(new) or not is_in_place and np.linalg.matrix_rank(old.world) < 4:
            changed.append(key)
        elif not is_in_place:
            moved.append({"id": key, "node": index, "by": (new.world @ np.linalg.inv(old.world)).T.ravel().tolist()})
    return {
        "moved": moved,
        "changed": changed,
        "added": [key for key in now.nodes if key not in before.nodes],
        "removed": [key for key in before.nodes if key not in now.nodes],
    }


def substance(node: Node) -> tuple[Any, ...]:
    return node.name, node.parent, node.extras, node.mesh and node.mesh.fingerprint
