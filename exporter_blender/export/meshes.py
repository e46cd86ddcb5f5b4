"""Evaluated meshes as arrays."""

import zlib
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..refusal import Refusal
from .materials import Looks


@dataclass(eq=False)
class Mesh:
    """In Blender's axes. Normals, UVs and colours have a row for each face corner."""

    name: str
    fingerprint: tuple[Any, ...]
    positions: np.ndarray
    corner_vertices: np.ndarray
    triangles: np.ndarray
    """Of face corners."""
    materials: list[str | None]
    triangle_materials: np.ndarray | None = None
    normals: np.ndarray | None = None
    uvs: np.ndarray | None = None
    colours: np.ndarray | None = None


def array(items: Any, name: str, kind: type, width: int = 1) -> np.ndarray:
    values: np.ndarray = np.empty(len(items) * width, dtype=kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


class Reader:
    """Reads a mesh once, however many objects and instances draw it."""

    def __init__(self, looks: Looks | None, for_baking: bool, earlier: list[Mesh]) -> None:
        self.looks, self.for_baking = looks, for_baking
        self.earlier = {mesh.fingerprint: mesh for mesh in earlier}
        self.by_address: dict[tuple[Any, ...], Mesh | None] = {}

    def forget_addresses(self) -> None:
        """They mean something only within one evaluation."""
        self.by_address.clear()

    def read(self, evaluated: bpy.types.Object) -> Mesh | None:
        slots = evaluated.material_slots if self.looks else ()
        materials = [self.looks.add(slot.material.original) if self.looks and slot.material else None for slot in slots]
        address = (evaluated.data.as_pointer(), *materials)
        if address not in self.by_address:
            self.by_address[address] = self._read(evaluated, materials or [None])
        return self.by_address[address]

    def _read(self, evaluated: bpy.types.Object, materials: list[str | None]) -> Mesh | None:
        data = evaluated.data
        if not data.polygons:
            return None
        positions = array(data.attributes["position"].data, "vector", np.float32, 3)
        corner_vertices = array(data.attributes[".corner_vert"].data, "value", np.int32)
        fingerprint = (len(positions), zlib.crc32(positions.data), zlib.crc32(corner_vertices.data), *materials)
        if fingerprint in self.earlier:
            return self.earlier[fingerprint]
        if not np.isfinite(positions).all():
            raise Refusal(f"a vertex of {evaluated.name!r} is not a number")
        triangles = array(data.loop_triangles, "loops", np.int32, 3)
        mesh = Mesh(data.name, fingerprint, positions, corner_vertices, triangles, materials)
        if self.looks:
            self._read_looks(data, mesh, self.looks)
        return mesh

    def _read_looks(self, data: bpy.types.Mesh, mesh: Mesh, looks: Looks) -> None:
        if len(mesh.materials) > 1 and (slots := data.attributes.get("material_index")):
            faces = array(data.loop_triangle_polygons, "value", np.int32)
            mesh.triangle_materials = array(slots.data, "value", np.int32).clip(0, len(mesh.materials) - 1)[faces]
        # glTF shades a mesh without normals flat.
        if data.normals_domain != "FACE":
            mesh.normals = array(data.corner_normals, "vector", np.float32, 3)

        used = [looks[name] for name in mesh.materials if name]
        textured = [look for look in used if look.textures or self.for_baking and look.is_procedural]
        named = next((data.uv_layers.get(look.uv_map) for look in textured if look.uv_map), None)
        layer = named or next((layer for layer in data.uv_layers if layer.active_render), None)
        if textured or layer:
            blank = np.zeros((len(mesh.corner_vertices), 2), np.float32)
            mesh.uvs = np.nan_to_num(array(layer.uv, "vector", np.float32, 2)) if layer else blank

        for look in (look for look in used if look.colour_attribute is not None):
            if attribute := data.color_attributes.get(
                look.colour_attribute or data.color_attributes.default_color_name
            ):
                colours = array(attribute.data, "color", np.float32, 4)[:, :3].clip(0, 1)
                mesh.colours = colours[mesh.corner_vertices] if attribute.domain == "POINT" else colours
            else:
                # A bake would not have it either.
                look.guessed.add("Attribute")
                look.is_procedural = False
