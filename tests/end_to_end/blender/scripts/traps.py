"""Saves a room with every trap that Blender's own export falls into, and prints the bounds of what it renders.

It is modelled in centimetres. Only the vase and one of the scattered stools are at fault.
"""

import json
import math
import sys
from pathlib import Path

import bpy
import bmesh
from mathutils import Vector

target = Path(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.unit_settings.scale_length = 0.01
scene.render.engine = "CYCLES"
scene.cycles.samples = 77


def collection(name, linked=True):
    made = bpy.data.collections.new(name)
    if linked:
        scene.collection.children.link(made)
    return made


def add(name, data, at=(0, 0, 0), into=None):
    made = bpy.data.objects.new(name, data)
    made.location = at
    (into or scene.collection).objects.link(made)
    return made


def box(name, size, at, into=None):
    """`at` is the middle of its underside."""
    shape = bmesh.new()
    bmesh.ops.create_cube(shape, size=1)
    for vertex in shape.verts:
        vertex.co = Vector((vertex.co.x * size[0], vertex.co.y * size[1], (vertex.co.z + 0.5) * size[2]))
    mesh = bpy.data.meshes.new(name)
    shape.to_mesh(mesh)
    mesh.uv_layers.new()
    return add(name, mesh, at, into)


def material(name, holder):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    holder.data.materials.append(made)
    return made.node_tree, made.node_tree.nodes["Principled BSDF"]


floor = box("floor", (820, 420, 10), (400, 200, -10))
box("wall_south", (820, 10, 260), (400, -5, 0))
box("wall_west", (10, 400, 260), (-5, 200, 0))
box("wall_east", (10, 400, 260), (805, 200, 0))
north = box("wall_north", (820, 10, 260), (400, 405, 0))
partition = box("wall_middle", (10, 400, 260), (500, 200, 0))
for wall, name, size, at in [
    (partition, "door_cutter", (30, 90, 215), (500, 100, -10)),
    (north, "window_cutter", (120, 30, 110), (250, 405, 95)),
]:
    cutter = wall.modifiers.new("opening", "BOOLEAN").object = box(name, size, at)
    cutter.hide_render = True

kitchen = collection("Kitchen")
table = box("table", (40, 80, 74), (100, 200, 0), kitchen)
table.modifiers.new("longer", "ARRAY").count = 3
table["supplier"] = {"name": "joinery", "price": 420}
vase = box("vase", (12, 12, 25), (140, 200, 74.6), kitchen)
vase["roomgate"] = '{"id": "vase-1", "mount": "surface"}'
thing = box("Cube.007", (20, 20, 20), (180, 200, 74), kitchen)
thing["roomgate_class"], thing["roomgate_object"], thing["roomgate_hinge"] = "box", "bread bin", "top"

# What a render sees differs from what the viewport does.
pouf = box("pouf", (50, 50, 40), (300, 60, 0), kitchen)
wide = pouf.modifiers.new("rendered only", "ARRAY")
wide.count, wide.show_viewport = 2, False
pouf.modifiers.new("viewport only", "SOLIDIFY").show_render = False
box("crate", (30, 30, 30), (40, 40, 0), kitchen).hide_viewport = True
box("old_sofa", (200, 90, 80), (100, 200, 0), kitchen).hide_render = True
box("light_blocker", (100, 100, 1), (100, 200, 200)).visible_camera = False
box("draft", (50, 50, 50), (100, 200, 100), collection("Drafts"))
bpy.context.view_layer.layer_collection.children["Drafts"].exclude = True
box("unrendered", (50, 50, 50), (200, 200, 100), collection("Unrendered"))
bpy.data.collections["Unrendered"].hide_render = True
box("mask", (50, 50, 50), (300, 200, 100), collection("Masks"))
bpy.context.view_layer.layer_collection.children["Masks"].holdout = True
box("elsewhere", (50, 50, 50), (0, 0, 100), bpy.data.scenes.new("Other").collection)

asset = collection("stool", linked=False)
seat = box("seat", (36, 36, 4), (0, 0, 41), asset)
for x, y in [(-15, -15), (15, -15), (15, 15), (-15, 15)]:
    box("leg", (4, 4, 41), (x, y, -41), asset).parent = seat
for index, x in enumerate([60, 130]):
    holder = add(f"stool_{index + 1}", None, (x, 320, 0), kitchen)
    holder.instance_type, holder.instance_collection, holder.rotation_euler.z = "COLLECTION", asset, 0.3 + index

points = bpy.data.meshes.new("points")
points.from_pydata([(0, 0, 0), (70, 0, 0), (140, 0, 0.9)], [], [])
scatter = add("scatter", points, (570, 330, 0))
tree = scatter.modifiers.new("scatter", "NODES").node_group = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
for side in ("INPUT", "OUTPUT"):
    tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
kinds = ["NodeGroupInput", "GeometryNodeCollectionInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput"]
source, info, on_points, result = map(tree.nodes.new, kinds)
info.inputs["Collection"].default_value = asset
tree.links.new(source.outputs[0], on_points.inputs["Points"])
tree.links.new(info.outputs[0], on_points.inputs["Instance"])
tree.links.new(on_points.outputs[0], result.inputs[0])

rail = bpy.data.curves.new("rail", "CURVE")
rail.dimensions, rail.bevel_depth, rail.use_fill_caps = "3D", 1.5, True
line = rail.splines.new("POLY")
line.points.add(1)
line.points[1].co = (295, 0, 0, 1)
add("towel_rail", rail, (505, 250, 120))
letters = bpy.data.curves.new("sign", "FONT")
letters.body, letters.size, letters.extrude = "L", 40, 1
add("sign", letters, (600, 399, 170)).rotation_euler.x = math.pi / 2

# Turned under a parent that is scaled unevenly, which shears it; and mirrored.
rig = add("Empty", None, (700, 80, 0))
rig.scale = (2, 1, 1)
sheared = box("chest", (30, 30, 50), (0, 0, 0))
sheared.parent, sheared.rotation_euler.z = rig, 0.6
box("bin", (25, 20, 30), (560, 200, 0)).scale.x = -1

marker = add("Room Workshop", None, (652, 200, 130))
marker.empty_display_type, marker.scale = "CUBE", (148, 200, 130)
lens = bpy.data.cameras.new("lens")
lens.lens = 24
scene.camera = add("Camera", lens, (400, 30, 150))

nodes, shader = material("tiles", floor)
checks = nodes.nodes.new("ShaderNodeTexChecker")
checks.inputs["Color1"].default_value, checks.inputs["Color2"].default_value = (0.8, 0, 0, 1), (0, 0, 0.8, 1)
nodes.links.new(checks.outputs["Color"], shader.inputs["Base Color"])
nodes, shader = material("grid", table)
picture = nodes.nodes.new("ShaderNodeTexImage")
picture.image = bpy.data.images.new("grid", 16, 16)
picture.image.generated_type = "COLOR_GRID"
nodes.links.new(picture.outputs["Color"], shader.inputs["Base Color"])
material("glass", vase)[1].inputs["Transmission Weight"].default_value = 0.3

script = bpy.data.texts.new("trap.py")
script.write(f"open({str(target.with_suffix('.ran'))!r}, 'w').close()")
script.use_module = True
bpy.context.view_layer.objects.active = vase
bpy.ops.object.mode_set(mode="EDIT")
bpy.ops.wm.save_as_mainfile(filepath=str(target))
bpy.ops.object.mode_set(mode="OBJECT")

# The truth comes another way than the export: from the viewport, once that is set up like a render.
for each in scene.objects:
    each.hide_viewport = False
    for modifier in each.modifiers:
        modifier.show_viewport = modifier.show_render
bounds = {}
for instance in bpy.context.evaluated_depsgraph_get().object_instances:
    owner = (instance.parent or instance.object).original
    is_rendered = owner.visible_camera and not any(it.hide_render for it in [owner, *owner.users_collection])
    if instance.object.type == "MESH" and instance.object.data.polygons and is_rendered and not owner.holdout_get():
        for vertex in instance.object.data.vertices:
            x, y, z = instance.matrix_world @ vertex.co / 100
            low, high = bounds.get(owner.name, ([math.inf] * 3, [-math.inf] * 3))
            bounds[owner.name] = [*map(min, low, (x, z, -y))], [*map(max, high, (x, z, -y))]
target.with_suffix(".json").write_text(json.dumps(bounds))
