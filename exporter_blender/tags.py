"""What custom properties tell the gate, and the id by which it knows an object."""

import contextlib
import json
import math
from collections.abc import Iterable
from typing import Any

import bpy

KEYS = ("id", "object", "class", "room", "mount", "hinge", "front")
ID_PROPERTY = "roomgate_id"
AXES = {"x": "+x", "-x": "-x", "y": "-z", "-y": "+z", "z": "+y", "-z": "-y"}


def as_json(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.name
    if hasattr(value, "keys"):
        return {key: as_json(value[key]) for key in value.keys()}
    if isinstance(value, list) or hasattr(value, "to_list"):
        return [as_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float) else None


def custom_properties(block: bpy.types.ID) -> dict[str, Any]:
    """Without those that add-ons keep their settings in."""
    return {key: as_json(block[key]) for key in block.keys() if key not in block.bl_rna.properties}


def read(properties: dict[str, Any]) -> dict[str, Any]:
    """From `roomgate`, a dictionary or its JSON, and from single properties such as `roomgate_class`."""
    by_name = {key.strip().lower(): value for key, value in properties.items()}
    together = by_name.get("roomgate")
    if isinstance(together, str):
        try:
            together = json.loads(together, parse_constant=lambda _: None)
        except ValueError:
            together = None
    tags = together if isinstance(together, dict) else {}
    return tags | {key: by_name[f"roomgate_{key}"] for key in KEYS if f"roomgate_{key}" in by_name}


def in_gltf_axes(tags: dict[str, Any]) -> dict[str, Any]:
    """`front` and `hinge` are typed in the object's own axes, in which Blender has Z up."""

    def turned(value: Any) -> Any:
        if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
            with contextlib.suppress(ValueError):
                value = json.loads(value, parse_constant=lambda _: None)
        match value:
            case str():
                return AXES.get(value.strip().lower().removeprefix("+"), value)
            case [int() | float() as x, int() | float() as y, int() | float() as z]:
                return [x, z, -y]
            case dict():
                return {key: turned(part) for key, part in value.items()}
        return value

    return tags | {key: turned(tags[key]) for key in ("front", "hinge") if key in tags}


def ids(objects: Iterable[bpy.types.Object]) -> dict[str, str]:
    """A unique id for each object, by its `name_full`: the one it carries, else its name.

    Duplicating an object copies its id. The original is the older of the two, and keeps it.
    """
    by_age = sorted(objects, key=lambda each: each.session_uid)
    carried = {each.name_full: str(read(custom_properties(each)).get("id") or "") for each in by_age}
    given: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(carried, key=lambda name: (carried[name] != name, not carried[name])):
        chosen = name if carried[name] in taken else carried[name] or name
        while chosen in taken:
            chosen += "+"
        taken.add(chosen)
        given[name] = chosen
    return given


def stamp_ids() -> None:
    """Stores each object's id on it, so that it outlasts a change of name."""
    given = ids(bpy.data.objects)
    for each in bpy.data.objects:
        if not each.library and each.get(ID_PROPERTY) != given[each.name_full]:
            each[ID_PROPERTY] = given[each.name_full]
