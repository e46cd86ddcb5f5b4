"""One node of the exported tree."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from .. import tags
from .meshes import Mesh


@dataclass
class Node:
    name: str
    parent: str | None
    world: np.ndarray
    """In glTF's axes and metres."""
    owner: str
    """The `name_full` of the scene's object that it is, or that instances it."""
    extras: dict[str, Any]
    mesh: Mesh | None = None


def extras(original: bpy.types.Object | None, key: str, inherited: dict[str, Any]) -> dict[str, Any]:
    properties = tags.custom_properties(original) if original else {}
    others = {name: value for name, value in properties.items() if not name.lower().startswith("roomgate")}
    return others | {"roomgate": inherited | tags.in_gltf_axes(tags.read(properties)) | {"id": key}}


def with_ancestors(nodes: dict[str, Node], keys: Iterable[str]) -> list[str]:
    """Each after its parent."""
    order: dict[str, None] = {}
    for first in keys:
        line = []
        key: str | None = first
        while key is not None and key not in order:
            line.append(key)
            key = nodes[key].parent
        order.update(dict.fromkeys(reversed(line)))
    return list(order)
