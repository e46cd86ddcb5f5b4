"""Saves a room whose crate hovers, has a texture from another folder, and stands beside a linked box."""

import os
import sys
from pathlib import Path

import bpy

scene, elsewhere = (Path(argument) for argument in sys.argv[-2:])


def box(name, location, size):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    bpy.context.object.name, bpy.context.object.scale = name, size
    return bpy.context.object


bpy.ops.wm.read_factory_settings(use_empty=True)
box("linked_box", (1, 1, 0.2), (0.4, 0.4, 0.4))
bpy.ops.wm.save_as_mainfile(filepath=str(elsewhere / "library.blend"))

bpy.ops.wm.read_factory_settings(use_empty=True)
with bpy.data.libraries.load(str(elsewhere / "library.blend"), link=True) as (_, wanted):
    wanted.objects = ["linked_box"]
bpy.context.scene.collection.objects.link(wanted.objects[0])
box("floor", (0, 0, -0.05), (4, 4, 0.1))
painted = bpy.data.images.new("wood", 4, 4)
painted.save(filepath=str(elsewhere / "wood.png"))
material = bpy.data.materials.new("wood")
material.use_nodes = True
texture = material.node_tree.nodes.new("ShaderNodeTexImage")
texture.image = bpy.data.images.load(str(elsewhere / "wood.png"))
material.node_tree.links.new(texture.outputs["Color"], material.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
box("crate", (0, 0, 0.28), (0.5, 0.5, 0.5)).data.materials.append(material)
bpy.ops.wm.save_as_mainfile(filepath=str(scene), relative_remap=False)

# Some versions of the bpy module crash while Python shuts down.
os._exit(0)
