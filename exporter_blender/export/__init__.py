"""The scene as Blender renders it, as glTF."""

from pathlib import Path
from typing import Any

import bpy

from ..refusal import Refusal
from . import bake, changes, glb, manifest
from .snapshot import Snapshot, take

MATERIALS = ("none", "approximate", "bake")


class Exporter:
    """Remembers its last export, to cut rooms out of it and to say what has changed since."""

    def __init__(self) -> None:
        self._last: Snapshot | None = None
        self._setup: dict[str, Any] = {}

    def export(self, path: Path, materials: str) -> dict[str, Any]:
        """Returns the manifest."""
        if materials not in MATERIALS:
            raise Refusal(f"materials is one of {', '.join(MATERIALS)}")
        snapshot = take(with_looks=materials != "none", for_baking=materials == "bake")
        if materials == "bake":
            bake.procedural_colours(snapshot)
        described = manifest.describe(bpy.context.scene, snapshot)
        setup = manifest.embedded(described)
        glb.write(path, snapshot, setup, snapshot.nodes)
        self._last, self._setup = snapshot, setup
        return described

    def cut(self, path: Path, nodes: list[int] | None, rooms: dict[str, list[int]], only: str | None) -> None:
        """Writes some of the last export's nodes again, with their ancestors, and tags nodes with their rooms."""
        snapshot = self._exported()
        by_index = list(snapshot.nodes)
        room_of = {by_index[index]: room for room, members in rooms.items() for index in members}
        setup = self._setup | ({"room": only} if only else {})
        glb.write(path, snapshot, setup, by_index if nodes is None else [by_index[index] for index in nodes], room_of)

    def changes(self) -> dict[str, Any]:
        last = self._exported()
        return changes.between(last, take(last.with_looks, known=last))

    def _exported(self) -> Snapshot:
        if self._last is None:
            raise Refusal("nothing has been exported since Blender started")
        return self._last
