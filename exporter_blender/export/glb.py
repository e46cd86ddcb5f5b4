"""Writes a snapshot as a binary glTF file."""

import json
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .. import axes
from ..refusal import Refusal
from . import images
from .materials import Look, Texture
from .meshes import Mesh
from .nodes import Node, with_ancestors
from .snapshot import Snapshot

FLOAT, UNSIGNED_INT = 5126, 5125
VERTICES, INDICES = 34962, 34963
WRAPS = {"REPEAT": 10497, "MIRROR": 33648, "EXTEND": 33071, "CLIP": 33071}
MOST_BYTES = 2**31


def write(
    path: Path, snapshot: Snapshot, setup: dict[str, Any], drawn: Iterable[str], rooms: dict[str, str] | None = None
) -> None:
    """Ancestors of the `drawn` nodes are written too, but without their meshes."""
    wanted = set(drawn)
    writer = Writer(snapshot)
    for key in with_ancestors(snapshot.nodes, (key for key in snapshot.nodes if key in wanted)):
        writer.add_node(key, key in wanted, (rooms or {}).get(key))
    writer.save(path, setup)


def split_transform(local: np.ndarray) -> tuple[dict[str, list[float]], np.ndarray] | None:
    """As glTF's translation, rotation and scale, with the matrix that those give; None if it shears or flattens."""
    scale = np.linalg.norm(local[:3, :3], axis=0)
    if scale.min() < 1e-9:
        return None
    rotation = local[:3, :3] / scale
    if np.linalg.det(rotation) < 0:
        scale[0], rotation[:, 0] = -scale[0], -rotation[:, 0]
    if np.abs(rotation.T @ rotation - np.identity(3)).max() > 2e-6:
        return None
    quaternion = np.array(Matrix(rotation.tolist()).to_quaternion(), dtype=np.float64)
    w, x, y, z = (quaternion / np.linalg.norm(quaternion)).tolist()
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = local.copy()
    matrix[:3, :3] = (np.identity(3) + 2 * w * cross + 2 * cross @ cross) * scale
    return {"translation": local[:3, 3].tolist(), "rotation": [x, y, z, w], "scale": scale.tolist()}, matrix


class Writer:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.lists: dict[str, list[Any]] = {"scenes": [{"name": bpy.context.scene.name}]}
        self.chunks: list[Any] = []
        self.length = 0
        self.known: dict[tuple[Any, ...], int] = {}
        self.placed: dict[str | None, tuple[dict[str, Any], np.ndarray]] = {
            None: (self.lists["scenes"][0], np.identity(4))
        }
        self.extensions: set[str] = set()

    def add(self, kind: str, item: Any) -> int:
        self.lists.setdefault(kind, []).append(item)
        return len(self.lists[kind]) - 1

    def add_node(self, key: str, is_drawn: bool, room: str | None) -> None:
        node: Node = self.snapshot.nodes[key]
        parent, parent_world = self.placed[node.parent]
        local = np.linalg.solve(parent_world, node.world)
        rest = None
        if (parts := split_transform(local)) is None:
            # A node can neither shear nor flatten, so that goes into the vertices of a mesh of its own.
            rest, moved = local[:3, :3], np.identity(4)
            moved[:3, 3] = local[:3, 3]
            parts = {"translation": local[:3, 3].tolist()}, moved
        extras = node.extras | {"roomgate": {"room": room} | node.extras["roomgate"]} if room else node.extras
        entry: dict[str, Any] = {"name": node.name, **parts[0], "extras": extras}
        if node.mesh and is_drawn:
            entry["mesh"] = self.mesh(node.mesh, rest)
        parent.setdefault("nodes" if node.parent is None else "children", []).append(self.add("nodes", entry))
        self.placed[key] = entry, parent_world @ parts[1]

    def view(self, content: Any, target: int | None = None) -> int:
        size = memoryview(content).nbytes
        view = {"buffer": 0, "byteOffset": self.length, "byteLength": size} | ({"target": target} if target else {})
        self.chunks += [content, bytes(-size % 4)]
        self.length += size + -size % 4
        if self.length > MOST_BYTES:
            raise Refusal("the export would be larger than 2 GiB")
        return self.add("bufferViews", view)

    def accessor(self, values: np.ndarray, **more: Any) -> int:
        is_index = values.ndim == 1
        packed = np.ascontiguousarray(values, dtype="<u4" if is_index else "<f4")
        entry = {
            "bufferView": self.view(packed, INDICES if is_index else VERTICES),
            "componentType": UNSIGNED_INT if is_index else FLOAT,
            "count": len(values),
            "type": "SCALAR" if is_index else f"VEC{values.shape[1]}",
        }
        return self.add("accessors", entry | more)

    def mesh(self, mesh: Mesh, rest: np.ndarray | None) -> int:
        key = ("mesh", id(mesh), None if rest is None else rest.tobytes())
        if key not in self.known:
            slots = mesh.triangle_materials
            parts = (
                [(0, mesh.triangles)] if slots is None else [(s, mesh.triangles[slots == s]) for s in np.unique(slots)]
            )
            primitives = [self.primitive(mesh, triangles, mesh.materials[slot], rest) for slot, triangles in parts]
            self.known[key] = self.add("meshes", {"name": mesh.name, "primitives": primitives})
        return self.known[key]

    def primitive(self, mesh: Mesh, triangles: np.ndarray, material: str | None, rest: np.ndarray | None) -> Any:
        look = self.snapshot.looks[material] if material else None
        uvs = mesh.uvs
        colours = mesh.colours if look and look.colour_attribute is not None else None
        is_mirrored = rest is not None and np.linalg.det(rest) < 0
        used = (triangles[:, ::-1] if is_mirrored else triangles).ravel()
        corners, indices = shared_corners(
            mesh, used, [each for each in (mesh.normals, uvs, colours) if each is not None]
        )

        positions = axes.vectors_to_gltf(mesh.positions.take(mesh.corner_vertices[corners], axis=0))
        if rest is not None:
            positions = (positions @ rest.T).astype(np.float32)
        bounds = {
            "min": [float(axis.min()) for axis in positions.T],
            "max": [float(axis.max()) for axis in positions.T],
        }
        attributes = {"POSITION": self.accessor(positions, **bounds)}
        if mesh.normals is not None:
            normals = axes.vectors_to_gltf(mesh.normals.take(corners, axis=0))
            attributes["NORMAL"] = self.accessor(
                unit_length(normals if rest is None else normals @ np.linalg.pinv(rest))
            )
        if uvs is not None:
            attributes["TEXCOORD_0"] = self.accessor(uvs[corners] * (1, -1) + (0, 1))
        if colours is not None:
            attributes["COLOR_0"] = self.accessor(colours[corners])
        entry = {"attributes": attributes, "indices": self.accessor(indices)}
        return entry | {"material": self.material(look)} if look else entry

    def material(self, look: Look) -> int:
        key = ("material", id(look))
        if key not in self.known:
            pbr: dict[str, Any] = {
                "baseColorFactor": [min(max(part, 0.0), 1.0) for part in look.colour],
                "metallicFactor": look.metallic,
                "roughnessFactor": look.roughness,
            }
            entry = {"name": look.name, "pbrMetallicRoughness": pbr, "doubleSided": True}
            entry |= {"alphaMode": look.alpha_mode, "emissiveFactor": look.emission}
            holders = {"colour": (pbr, "baseColor"), "emission": (entry, "emissive"), "normal": (entry, "normal")}
            for role, texture in look.textures.items():
                holders[role][0][f"{holders[role][1]}Texture"] = self.texture(texture)
            if look.transmission:
                self.extend(entry, "KHR_materials_transmission", {"transmissionFactor": look.transmission})
            if look.emission_strength > 1 and any(look.emission):
                self.extend(entry, "KHR_materials_emissive_strength", {"emissiveStrength": look.emission_strength})
            if look.guessed:
                entry["extras"] = {"roomgate": {"baked" if look.is_baked else "approximated": sorted(look.guessed)}}
            self.known[key] = self.add("materials", entry)
        return self.known[key]

    def extend(self, entry: dict[str, Any], name: str, value: dict[str, Any]) -> None:
        self.extensions.add(name)
        entry.setdefault("extensions", {})[name] = value

    def texture(self, texture: Texture) -> dict[str, Any]:
        key = ("image", texture.image)
        if key not in self.known:
            content = texture.image
            if isinstance(content, str):
                content = images.encoded(next(each for each in bpy.data.images if each.name_full == content))
            self.known[key] = self.add(
                "images", {"bufferView": self.view(content), "mimeType": images.media_type(content)}
            )
        sampler = self.add("samplers", dict.fromkeys(["wrapS", "wrapT"], WRAPS[texture.wrap]))
        entry = {"index": self.add("textures", {"source": self.known[key], "sampler": sampler})}
        if texture.transform:
            self.extend(entry, "KHR_texture_transform", texture.transform)
        return entry

    def save(self, path: Path, setup: dict[str, Any]) -> None:
        asset = {
            "version": "2.0",
            "generator": f"roomgate in Blender {bpy.app.version_string}",
            "extras": {"roomgate": setup},
        }
        document = {"asset": asset, "scene": 0, **self.lists}
        document |= {"buffers": [{"byteLength": self.length}]} if self.length else {}
        document |= {"extensionsUsed": sorted(self.extensions)} if self.extensions else {}
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        binary = [struct.pack("<I4s", self.length, b"BIN\0"), *self.chunks] if self.length else []
        total = 20 + len(text) + (8 + self.length if binary else 0)
        with path.open("wb") as file:
            file.writelines([struct.pack("<4sIII4s", b"glTF", 2, total, len(text), b"JSON"), text, *binary])


def shared_corners(mesh: Mesh, used: np.ndarray, attributes: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The face corners that become glTF vertices, and an index into those for each of `used`.

    Corners that equal one chosen corner of their vertex share it. That finds most repeats without sorting.
    """
    vertices = mesh.corner_vertices[used]
    chosen = np.zeros(len(mesh.positions), dtype=used.dtype)
    chosen[vertices] = used
    stand_ins = chosen[vertices]
    for values in attributes:
        differs = values.take(stand_ins, axis=0) != values.take(used, axis=0)
        stand_ins = np.where(differs[:, 0] | differs[:, 1] | differs[:, -1], used, stand_ins)
    is_kept = np.zeros(len(mesh.corner_vertices), dtype=bool)
    is_kept[stand_ins] = True
    return np.flatnonzero(is_kept), (np.cumsum(is_kept, dtype=np.int32) - 1)[stand_ins]


def unit_length(normals: np.ndarray) -> np.ndarray:
    """Faces without area have no normal, and glTF wants one."""
    lengths = np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None]
    return np.where(lengths > 1e-12, normals / np.maximum(lengths, 1e-12), np.array([0, 1, 0], np.float32))
