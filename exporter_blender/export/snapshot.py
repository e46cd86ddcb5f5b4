"""The rendered scene as plain data: a tree of nodes, with their meshes and materials."""

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from .. import axes, tags
from ..refusal import Refusal
from . import meshes, rendered, rooms
from .instances import Instances
from .materials import Look, Looks
from .nodes import Node, extras, with_ancestors

MOST_NODES = 500_000
WITHOUT_FACES = {"CURVES": "hair", "POINTCLOUD": "points", "VOLUME": "a volume", "GREASEPENCIL": "a drawing"}


@dataclass
class Snapshot:
    with_looks: bool
    nodes: dict[str, Node] = field(default_factory=dict)
    """By id, each after its parent. A node's place here is its index in the whole scene's file."""
    looks: dict[str, Look] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why objects that a render evaluates draw nothing, by their `name_full`."""


def take(with_looks: bool, for_baking: bool = False, known: Snapshot | None = None) -> Snapshot:
    """Meshes that have the shape of one in `known` are not read again."""
    reader = Reader(Snapshot(with_looks), for_baking, known)
    rendered.visit(reader.read)
    return reader.finish()


class Reader:
    def __init__(self, snapshot: Snapshot, for_baking: bool, known: Snapshot | None) -> None:
        scene = bpy.context.scene
        self.snapshot = snapshot
        self.unit = axes.metres_per_unit(scene)
        self.ids = tags.ids(bpy.data.objects)
        self.collections = rooms.collection_tags(scene)
        earlier = [node.mesh for node in known.nodes.values() if node.mesh] if known else []
        self.meshes = meshes.Reader(Looks(snapshot.looks) if snapshot.with_looks else None, for_baking, earlier)
        self.nodes: dict[str, Node] = {}

    def read(self, depsgraph: bpy.types.Depsgraph) -> None:
        self.meshes.forget_addresses()
        instances: dict[str, Instances] = {}
        for count, instance in enumerate(depsgraph.object_instances):
            if count > MOST_NODES:
                raise Refusal(f"the scene has more than {MOST_NODES:,} objects and instances")
            if instance.object.type in ("CAMERA", "LIGHT"):
                continue
            key = self.own_node(instance.parent if instance.is_instance else instance.object)
            node = self.nodes[key]
            mesh = self.drawn_mesh(instance, node.owner, depsgraph.view_layer)
            if instance.is_instance:
                instances.setdefault(key, Instances(key, node)).add(instance, self.world(instance), mesh)
            elif mesh:
                node.mesh = mesh
        for of_one in instances.values():
            self.nodes |= of_one.nodes()

    def world(self, placed: Any) -> np.ndarray:
        return axes.matrix_to_gltf(np.array(placed.matrix_world, dtype=np.float64), self.unit)

    def own_node(self, evaluated: bpy.types.Object) -> str:
        """The id of the node of one of the scene's objects. Its ancestors get nodes too, rendered or not."""
        link = evaluated
        while link and (key := self.ids[link.original.name_full]) not in self.nodes:
            name = link.original.name_full
            parent = self.ids[link.parent.original.name_full] if link.parent else None
            said = extras(link.original, key, self.collections.get(name, {}))
            self.nodes[key] = Node(link.name, parent, self.world(link), name, said)
            link = link.parent
        return self.ids[evaluated.original.name_full]

    def drawn_mesh(
        self, instance: bpy.types.DepsgraphObjectInstance, owner: str, layer: bpy.types.ViewLayer
    ) -> meshes.Mesh | None:
        """Curves, text and metaballs come once more, as an instance that is a mesh."""
        source, left_out = instance.object, self.snapshot.left_out
        holders = [source, instance.parent] if instance.is_instance else [source]
        in_layer = holders[-1].original
        if source.type != "MESH":
            if source.type in WITHOUT_FACES:
                left_out[owner] = f"it is {WITHOUT_FACES[source.type]}, which has no faces"
        elif not all(holder.visible_camera for holder in holders) or in_layer.indirect_only_get(view_layer=layer):
            left_out[owner] = "camera rays do not see it"
        elif any(holder.is_holdout for holder in holders) or in_layer.holdout_get(view_layer=layer):
            left_out[owner] = "it is a holdout"
        elif not instance.show_self:
            left_out[owner] = "only its instances are rendered"
        elif mesh := self.meshes.read(source):
            return mesh
        left_out.setdefault(owner, "it has no faces")
        return None

    def finish(self) -> Snapshot:
        """Keeps the nodes that draw something or mark a room, with their ancestors."""
        drawn = sorted(key for key, node in self.nodes.items() if node.mesh)
        nodes = self.snapshot.nodes = {key: self.nodes[key] for key in with_ancestors(self.nodes, drawn)}
        for key, node in nodes.items():
            if not np.isfinite(node.world).all():
                raise Refusal(f"the transform of {key!r} is not a number")
        drawing = {self.nodes[key].owner for key in drawn}
        for each, room, outline in rooms.marker_boxes(bpy.context.scene, self.unit, drawing):
            key = f"{self.ids[each.name_full]}/room"
            said = {"roomgate": {"id": key, "room": room, "outline": outline}}
            nodes[key] = Node(each.name, None, np.identity(4), each.name_full, said)
        return self.snapshot
