"""What collections and marker boxes say about rooms. The gate decides what to make of it."""

import re
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from .. import axes, tags

MARKER_NAME = re.compile(r"(?:room|raum)[ _.:-]+(.+)", re.IGNORECASE)


def collection_tags(scene: bpy.types.Scene) -> dict[str, dict[str, Any]]:
    """For each object by `name_full`: its `collections`, outermost first, and the `room` that one of them declares."""
    found: dict[str, dict[str, Any]] = {}
    seen: set[str] = set()
    waiting: list[tuple[bpy.types.Collection, dict[str, Any]]] = [(each, {}) for each in scene.collection.children]
    while waiting:
        collection, above = waiting.pop()
        if collection.name_full in seen:
            continue
        seen.add(collection.name_full)
        said = above | {"collections": [*above.get("collections", []), collection.name]}
        if room := tags.read(tags.custom_properties(collection)).get("room"):
            said["room"] = room if isinstance(room, str) else collection.name
        for each in collection.objects:
            if "room" not in found.get(each.name_full, {}):
                found[each.name_full] = said
        waiting.extend((child, said) for child in collection.children)
    return found


def marker_boxes(
    scene: bpy.types.Scene, unit: float, drawing: set[str]
) -> Iterator[tuple[bpy.types.Object, str, dict[str, Any]]]:
    """Boxes that draw nothing and name a room, each with that name and an outline as in `roomgate.toml`."""
    for each in scene.objects:
        is_cube = each.type == "EMPTY" and each.empty_display_type == "CUBE"
        if each.name_full in drawing or not (is_cube or each.type == "MESH" and len(each.data.vertices) == 8):
            continue
        named = MARKER_NAME.fullmatch(each.name)
        room = tags.read(tags.custom_properties(each)).get("room") or (named and named[1])
        if not isinstance(room, str):
            continue
        corners = np.array([[-1.0] * 3, [1.0] * 3]) * each.empty_display_size
        if not is_cube:
            corners = np.array([vertex.co for vertex in each.data.vertices])
        (x0, y0, z0), (x1, y1, z1) = corners.min(axis=0), corners.max(axis=0)
        local = [(x, y, z, 1) for z in (z0, z1) for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]
        placed = axes.vectors_to_gltf((np.array(local) @ unevaluated_world(each).T)[:, :3] * unit)
        heights = [placed[:, 1].min(), placed[:, 1].max()]
        yield each, room, {"polygon": placed[:4, ::2].tolist(), "heights": np.array(heights).tolist()}


def unevaluated_world(each: bpy.types.Object) -> np.ndarray:
    """Blender does not work out `matrix_world` for an object that is switched off."""
    world = np.array(each.matrix_basis)
    while each.parent:
        world = np.array(each.parent.matrix_basis @ each.matrix_parent_inverse) @ world
        each = each.parent
    return world
