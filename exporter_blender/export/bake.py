"""Bakes the colour of procedural materials to a texture for each mesh, with Cycles, in a scene of its own."""

from contextlib import ExitStack
from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from .. import axes, tags
from ..overrides import temporary, temporary_object
from . import images
from .materials import Texture, Translator, colour_input, node_tree, surface
from .meshes import Mesh, array
from .nodes import Node
from .shading import Socket
from .snapshot import Snapshot

TEXELS_PER_METRE = 256
SIZES = (64, 2048)


def procedural_colours(snapshot: Snapshot) -> None:
    first_users = {id(node.mesh): node for node in reversed(snapshot.nodes.values())}
    materials = {material.name_full: material for material in bpy.data.materials}
    for node in first_users.values():
        mesh = node.mesh
        looks = [snapshot.looks[name] for name in mesh.materials if name] if mesh else []
        # A leaf would lose the image that cuts it out.
        if (
            not mesh
            or not any(look.is_procedural for look in looks)
            or any(look.alpha_mode == "MASK" for look in looks)
        ):
            continue
        texture = Texture(bake(node, mesh, [materials.get(name) for name in mesh.materials]), "EXTEND")
        for slot, name in enumerate(mesh.materials):
            if name:
                look = snapshot.looks[name]
                look.is_baked = True
                # The mesh has new UVs, which its other textures do not fit.
                baked = replace(look, colour=[1.0, 1.0, 1.0, look.colour[3]], textures={"colour": texture})
                mesh.materials[slot] = key = f"{name}\n{id(mesh)}"
                snapshot.looks[key] = replace(
                    baked, colour_attribute=None, emission=dimmed(look.emission, look.textures)
                )


def dimmed(emission: list[float], textures: dict[str, Texture]) -> list[float]:
    return [0.0] * 3 if "emission" in textures else emission


def bake(node: Node, mesh: Mesh, materials: list[bpy.types.Material | None]) -> bytes:
    """Returns a PNG, and gives the mesh the UVs that fit it."""
    unit = axes.metres_per_unit(bpy.context.scene)
    corners = (mesh.positions @ (node.world @ axes.Y_UP)[:3, :3].T)[mesh.corner_vertices[mesh.triangles]]
    area = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2
    size = int(np.clip(2 ** np.ceil(np.log2(np.sqrt(area) * TEXELS_PER_METRE + 1)), *SIZES))
    with ExitStack() as undo:
        scene = temporary(undo, bpy.data.scenes, bpy.data.scenes.new("roomgate"))
        scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
        image = temporary(undo, bpy.data.images, bpy.data.images.new("roomgate", size, size))
        data = temporary(undo, bpy.data.meshes, rebuilt(mesh))
        for material in materials:
            data.materials.append(glowing(undo, material, image))
        if mesh.triangle_materials is not None:
            data.polygons.foreach_set("material_index", mesh.triangle_materials)
        holder = temporary_object(undo, scene, data)
        holder.matrix_world = Matrix((axes.Y_UP.T @ np.diag([1 / unit] * 3 + [1]) @ node.world @ axes.Y_UP).tolist())
        if original := bpy.data.objects.get(node.name):
            holder.color, holder.pass_index = original.color, original.pass_index
            for name in tags.custom_properties(original):
                holder[name] = original[name]
        layer = scene.view_layers[0]
        layer.update()
        layer.objects.active = holder
        holder.select_set(True, view_layer=layer)
        chosen = dict.fromkeys(["selected_objects", "selected_editable_objects"], [holder])
        with bpy.context.temp_override(scene=scene, view_layer=layer, active_object=holder, object=holder, **chosen):
            bpy.ops.object.mode_set(mode="EDIT")
            with bpy.context.temp_override(edit_object=holder):
                bpy.ops.mesh.select_all(action="SELECT")
                bpy.ops.uv.smart_project(island_margin=4 / size)
            bpy.ops.object.mode_set(mode="OBJECT")
            bpy.ops.object.bake(type="EMIT", margin=4, uv_layer="baked")
        # The new UVs are for the corners of triangles, which those of a larger face no longer share.
        old = mesh.triangles.ravel()
        mesh.corner_vertices, mesh.triangles = mesh.corner_vertices[old], np.arange(len(old)).reshape(-1, 3)
        mesh.normals, mesh.colours = None if mesh.normals is None else mesh.normals[old], None
        mesh.uvs = array(data.uv_layers["baked"].uv, "vector", np.float32, 2)
        return images.encoded(image)


def rebuilt(mesh: Mesh) -> bpy.types.Mesh:
    data = bpy.data.meshes.new("roomgate")
    data.from_pydata(mesh.positions, [], mesh.corner_vertices[mesh.triangles].tolist())
    if mesh.uvs is not None:
        data.uv_layers.new(name="own").uv.foreach_set("vector", mesh.uvs[mesh.triangles.ravel()].ravel())
    if mesh.colours is not None:
        rgba = np.pad(mesh.colours[mesh.triangles.ravel()], ((0, 0), (0, 1)), constant_values=1)
        data.color_attributes.new("own", "FLOAT_COLOR", "CORNER").data.foreach_set("color", rgba.ravel())
        data.color_attributes.default_color_name = "own"
    data.uv_layers.active = data.uv_layers.new(name="baked")
    return data


def glowing(undo: ExitStack, original: bpy.types.Material | None, target: bpy.types.Image) -> bpy.types.Material:
    """A copy that emits its colour, which unlike a diffuse pass also gives that of metal and glass."""
    material = temporary(undo, bpy.data.materials, original.copy() if original else bpy.data.materials.new("roomgate"))
    if not node_tree(material):
        material.use_nodes = True
        material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = material.diffuse_color
    tree, end, shader = material.node_tree, surface(material), Translator(material).shader
    colour = shader and colour_input(shader)
    if end and colour:
        inner = colour.socket.id_data
        glow = inner.nodes.new("ShaderNodeEmission")
        if inner != tree:
            undo.callback(inner.nodes.remove, glow)
        glow.inputs["Color"].default_value = colour.socket.default_value
        for link in colour.socket.links:
            inner.links.new(link.from_socket, glow.inputs["Color"])
        tree.links.new(lifted(undo, glow.outputs[0], colour), end.socket)
    for each in tree.nodes:
        each.select = False
        # The copied mesh has only one UV map and one colour attribute.
        for name in ("uv_map", "layer_name"):
            if hasattr(each, name):
                setattr(each, name, "")
        if each.type == "ATTRIBUTE" and each.attribute_type == "GEOMETRY" and each.outputs["Color"].is_linked:
            each.attribute_name = "own"
    tree.nodes.active = canvas = tree.nodes.new("ShaderNodeTexImage")
    canvas.image, canvas.select = target, True
    return material


def lifted(undo: ExitStack, output: bpy.types.NodeSocket, place: Socket) -> bpy.types.NodeSocket:
    """Leads a shader out of the groups that it is in."""
    for group in reversed(place.groups):
        inner = group.node_tree
        added = inner.interface.new_socket("roomgate", in_out="OUTPUT", socket_type="NodeSocketShader")
        undo.callback(inner.interface.remove, added)
        end = next(node for node in inner.nodes if node.type == "GROUP_OUTPUT" and node.is_active_output)
        inner.links.new(output, end.inputs["roomgate"])
        output = group.outputs["roomgate"]
    return output
