"""Saves a room with a door that a crate blocks, and a sofa whose frame is 150 mm above the floor.

The last two arguments are the file and the height of the sofa's timber legs in metres. Casters make up the rest.
"""

import math
import sys

import bpy
import bmesh

target, timber = sys.argv[-2], float(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.engine, scene.cycles.samples = "CYCLES", 128
scene.render.resolution_x, scene.render.resolution_y = 1920, 1080


def material(name, colour):
    made = bpy.data.materials.new(name)
    if bpy.app.version < (5, 0):
        made.use_nodes = True
    made.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*colour, 1)
    return made


def box(name, size, at, coat):
    """`at` is the middle of its underside."""
    shape, mesh = bmesh.new(), bpy.data.meshes.new(name)
    shape.loops.layers.uv.new()
    bmesh.ops.create_cube(shape, size=1, calc_uvs=True)
    bmesh.ops.scale(shape, vec=size, verts=shape.verts)
    bmesh.ops.translate(shape, vec=(0, 0, size[2] / 2), verts=shape.verts)
    shape.to_mesh(mesh)
    mesh.materials.append(coat)
    made = bpy.data.objects.new(name, mesh)
    made.location = at
    scene.collection.objects.link(made)
    return made


plaster, oak = material("Plaster", (0.8, 0.8, 0.8)), material("Oak", (0.3, 0.15, 0.05))
velvet, brass = material("Velvet", (0.02, 0.2, 0.05)), material("Brass", (0.8, 0.6, 0.2))
box("floor", (5, 4, 0.1), (0, 0, -0.1), plaster)
box("wall_north", (5, 0.1, 2.6), (0, 2.05, 0), plaster)
box("wall_west", (0.1, 4, 2.6), (-2.55, 0, 0), plaster)
box("sofa_frame", (2, 0.9, 0.29), (-1, 1.5, 0.15), velvet).modifiers.new("Soft", "BEVEL").width = 0.005
box("sofa_back", (2, 0.2, 0.41), (-1, 1.85, 0.44), velvet)
for number, (x, y) in enumerate([(-1.9, 1.15), (-0.1, 1.15), (-1.9, 1.85), (-0.1, 1.85)]):
    box(f"sofa_leg_{number}", (0.05, 0.05, timber), (x, y, 0.15 - timber), oak)
    if timber < 0.15:
        box(f"sofa_caster_{number}", (0.04, 0.04, 0.15 - timber), (x, y, 0), brass)

# It turns anticlockwise about its west edge, as seen from below, and meets the crate's corner after 45°.
door = box("door", (0.8, 0.04, 2), (1.5, 1.98, 0.005), oak)
door["roomgate_hinge"] = '{"at": [-0.4, -0.02, 0], "axis": "-z", "degrees": 90}'
box("crate", (0.4, 0.4, 0.4), (1.3, 1.36, 0), oak)

scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
scene.camera.data.lens = 35
scene.camera.location, scene.camera.rotation_euler = (0, -1.5, 1.4), (math.radians(78), 0, 0.3)
scene.collection.objects.link(scene.camera)
bpy.ops.wm.save_as_mainfile(filepath=target)
