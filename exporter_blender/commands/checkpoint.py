"""Saves and restores the state between steps, which is more than Blender keeps in a file."""

import os
from contextlib import ExitStack
from pathlib import Path

import bpy

from .. import scene_file, tags
from ..overrides import override

UNUSED = "roomgate_unused"
KINDS = (
    "objects",
    "meshes",
    "curves",
    "collections",
    "materials",
    "images",
    "node_groups",
    "worlds",
    "lights",
    "cameras",
)


def blocks() -> list[bpy.types.ID]:
    return [block for kind in KINDS for block in getattr(bpy.data, kind) if not block.library]


def save(path: Path) -> None:
    tags.stamp_ids()
    for image in bpy.data.images:
        if image.is_dirty:
            image.pack()
        elif image.filepath and not image.filepath.startswith("//") and not os.path.isabs(image.filepath):
            image.filepath_raw = os.path.abspath(image.filepath)
    with ExitStack() as undo:
        # Blender drops what nothing uses, such as a material that the next step is to assign.
        for block in blocks():
            if block.users == 0:
                override(undo, block, use_fake_user=True)
                block[UNUSED] = True
                undo.callback(block.pop, UNUSED)
        scene_file.save_copy(path)


def restore(path: Path | None) -> None:
    scene_file.load(path)
    for block in blocks():
        if block.pop(UNUSED, None):
            block.use_fake_user = False
