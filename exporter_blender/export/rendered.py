"""Reaches the scene as a render sees it.

Python is offered only the viewport's evaluation, in which modifiers, subdivision levels, visibility and geometry nodes
may all differ. A render engine is handed the render's, so one that draws nothing stands in for a moment.
"""

from collections.abc import Callable
from contextlib import ExitStack

import bpy

from ..overrides import override, plain_render, temporary, temporary_object


def visit(visitor: Callable[[bpy.types.Depsgraph], None]) -> None:
    """Calls `visitor` for each view layer that is rendered."""
    failures: list[Exception] = []

    class Reader(bpy.types.RenderEngine):
        bl_idname = "ROOMGATE_READER"
        bl_label = "roomgate"

        def render(self, depsgraph: bpy.types.Depsgraph) -> None:
            try:
                visitor(depsgraph)
            except Exception as failure:
                # Blender would print it and go on.
                failures.append(failure)

    scene = bpy.context.scene
    with ExitStack() as undo:
        # A mesh that is being edited is evaluated in a form that has no arrays.
        if bpy.context.mode.startswith("EDIT"):
            undo.callback(bpy.ops.object.mode_set, mode="EDIT")
            bpy.ops.object.mode_set(mode="OBJECT")
        bpy.utils.register_class(Reader)
        undo.callback(bpy.utils.unregister_class, Reader)
        if scene.camera is None:
            lens = temporary(undo, bpy.data.cameras, bpy.data.cameras.new("roomgate"))
            override(undo, scene, camera=temporary_object(undo, scene, lens))
        if not any(layer.use for layer in scene.view_layers):
            override(undo, bpy.context.view_layer, use=True)
        plain_render(undo, scene)
        override(undo, scene.render, engine=Reader.bl_idname, use_persistent_data=False)
        # Only the percentage, since geometry nodes can read the camera's aspect.
        override(undo, scene.render, resolution_percentage=1 + 400 // min(size(scene)))
        bpy.ops.render.render()
    if failures:
        raise failures[0]


def size(scene: bpy.types.Scene) -> tuple[int, int]:
    return scene.render.resolution_x, scene.render.resolution_y
