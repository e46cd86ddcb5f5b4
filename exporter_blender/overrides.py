"""Changes to the user's scene that are taken back when an `ExitStack` closes."""

from contextlib import ExitStack
from typing import Any

import bpy


def override(undo: ExitStack, owner: Any, **values: Any) -> None:
    for name, value in values.items():
        before = getattr(owner, name)
        if before != value:
            setattr(owner, name, value)
            undo.callback(setattr, owner, name, before)


def temporary(undo: ExitStack, collection: Any, block: Any) -> Any:
    """`block` is a new member of `collection`, such as `bpy.data.cameras`."""
    undo.callback(collection.remove, block)
    return block


def temporary_object(undo: ExitStack, scene: bpy.types.Scene, data: bpy.types.ID) -> bpy.types.Object:
    holder = temporary(undo, bpy.data.objects, bpy.data.objects.new(data.name, data))
    scene.collection.objects.link(holder)
    return holder


def plain_render(undo: ExitStack, scene: bpy.types.Scene) -> None:
    """Makes a render one whole picture of the 3D scene, whatever the file sets up around that."""
    switches = ["use_compositing", "use_sequencer", "use_border", "use_freestyle", "use_multiview", "use_stamp"]
    override(undo, scene.render, **dict.fromkeys(switches, False))
    override(undo, scene.render, resolution_percentage=100, pixel_aspect_x=1.0, pixel_aspect_y=1.0)
    for marker in scene.timeline_markers:
        override(undo, marker, camera=None)
