"""Blender lists an object's instances flat, each with a path of indices. This gives them back their tree."""

from dataclasses import dataclass

import bpy
import numpy as np

from .meshes import Mesh
from .nodes import Node, extras

NO_INDEX = 2**31 - 1
Path = tuple[int, ...]


@dataclass
class Copy:
    source: bpy.types.Object
    world: np.ndarray
    mesh: Mesh | None


class Instances:
    """Those of one object of the scene."""

    def __init__(self, key: str, owner: Node) -> None:
        self.key, self.owner = key, owner
        self.copies: dict[Path, Copy] = {}

    def add(self, instance: bpy.types.DepsgraphObjectInstance, world: np.ndarray, mesh: Mesh | None) -> None:
        path = tuple(index for index in reversed(instance.persistent_id) if index != NO_INDEX)
        while path in self.copies:
            path += (0,)
        self.copies[path] = Copy(instance.instance_object.original, world, mesh)

    def nodes(self) -> dict[str, Node]:
        self._merge_converted()
        nodes: dict[str, Node] = {}
        siblings = {(path[:-1], copy.source.name_full): path for path, copy in self.copies.items()}
        for path, copy in self.copies.items():
            source = None if copy.source.name_full == self.owner.owner else copy.source
            above = source and source.parent and siblings.get((path[:-1], source.parent.name_full))
            node = nodes[self._key(path)] = self._node(path, copy.source.name, copy.world, source)
            node.parent, node.mesh = self._key(above or path[:-1]), copy.mesh
            # Geometry nodes list the members of an instanced collection, but not the instance itself.
            name = source.users_collection[0].name if source and source.users_collection else "Instance"
            while (path := path[:-1]) and path not in self.copies and self._key(path) not in nodes:
                nodes[self._key(path)] = self._node(path, name, copy.world, None)
                name = "Instance"
        return nodes

    def _key(self, path: Path) -> str:
        return "/".join([self.key, *map(str, path)])

    def _node(self, path: Path, name: str, world: np.ndarray, source: bpy.types.Object | None) -> Node:
        said = extras(source, self._key(path), {})
        # Nodes that name one object are one object, which the copies of an asset are not.
        if "object" in said["roomgate"]:
            said["roomgate"]["object"] = f"{said['roomgate']['object']} ({self._key(self._asset(path))})"
        return Node(name, self._key(path[:-1]), world, self.owner.owner, said)

    def _asset(self, path: Path) -> Path:
        """The instance that a copy is a member of. One that is scattered by itself is its own."""
        is_member = len(path) > 1 or bpy.data.objects[self.owner.name].instance_type == "COLLECTION"
        return path[:-1] if is_member else path

    def _merge_converted(self) -> None:
        """Gives a curve or text the mesh that Blender lists as an instance of it, in the same place."""
        for path, copy in list(self.copies.items()):
            holder = self.copies.get(path[:-1]) if len(path) > 1 else self.owner
            if not copy.mesh or not holder or holder.mesh or copy.source.type == "MESH":
                continue
            name = holder.owner if isinstance(holder, Node) else holder.source.name_full
            if name == copy.source.name_full and np.allclose(holder.world, copy.world, rtol=0, atol=1e-7):
                holder.mesh = self.copies.pop(path).mesh
