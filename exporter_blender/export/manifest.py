"""What was exported, what was left out and why, and the facts that glTF cannot hold."""

import hashlib
import math
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from .. import axes, tags
from . import images
from .materials import Look, node_tree
from .snapshot import Snapshot

NOT_GEOMETRY = ("CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER", "ARMATURE", "LATTICE", "EMPTY")


def describe(scene: bpy.types.Scene, snapshot: Snapshot) -> dict[str, Any]:
    exported = exported_objects(scene, snapshot)
    looks = snapshot.looks
    return {
        "format": 1,
        "blender": bpy.app.version_string,
        "scene": scene.name,
        "frame": scene.frame_current,
        **setup(scene),
        "lights": [light(each) for each in scene.objects if each.type == "LIGHT" and not each.hide_render],
        "objects": list(exported.values()),
        "left_out": [{"name": name, "why": why} for name, why in left_out(scene, snapshot, set(exported))],
        "materials": [material(each, looks[each.name_full]) for each in bpy.data.materials if each.name_full in looks],
        "warnings": list(warnings()),
        "lighting": lighting_fingerprint(scene) if snapshot.with_looks else None,
    }


def setup(scene: bpy.types.Scene) -> dict[str, Any]:
    render, units = scene.render, scene.unit_settings
    samples = scene.cycles.samples if render.engine == "CYCLES" else scene.eevee.taa_render_samples
    return {
        "units": {"system": units.system, "length": units.length_unit, "metres_per_unit": axes.metres_per_unit(scene)},
        "render": {
            "engine": render.engine,
            "resolution": [render.resolution_x, render.resolution_y],
            "resolution_percentage": render.resolution_percentage,
            "samples": samples,
            "view_transform": scene.view_settings.view_transform,
            "exposure": scene.view_settings.exposure,
        },
        "cameras": [camera(scene, each) for each in scene.objects if each.type == "CAMERA"],
    }


def embedded(manifest: dict[str, Any]) -> dict[str, Any]:
    """What a brief may ask about. It travels in the export, so that the gate has it wherever it runs."""
    modifiers = {each["name"]: [modifier["type"] for modifier in each["modifiers"]] for each in manifest["objects"]}
    return {key: manifest[key] for key in ("units", "render", "cameras")} | {
        "modifiers": {name: types for name, types in modifiers.items() if types},
        "materials_without_nodes": [each["name"] for each in manifest["materials"] if not each["nodes"]],
    }


def exported_objects(scene: bpy.types.Scene, snapshot: Snapshot) -> dict[str, dict[str, Any]]:
    originals, ids = {each.name_full: each for each in bpy.data.objects}, tags.ids(bpy.data.objects)
    found: dict[str, dict[str, Any]] = {}
    for key, node in snapshot.nodes.items():
        if node.mesh:
            each = originals[node.owner]
            if node.owner not in found:
                modifiers = [{"name": m.name, "type": m.type, "rendered": m.show_render} for m in each.modifiers]
                entry = {"name": each.name, "id": ids[node.owner], "type": each.type, "modifiers": modifiers}
                found[node.owner] = entry | {"triangles": 0, "instances": 0}
            found[node.owner]["triangles"] += len(node.mesh.triangles)
            found[node.owner]["instances"] += key != ids[node.owner]
    return found


def included(layer: bpy.types.LayerCollection) -> Iterator[str]:
    if not layer.exclude:
        yield from (each.name_full for each in layer.collection.objects)
    for child in layer.children:
        yield from included(child)


def left_out(scene: bpy.types.Scene, snapshot: Snapshot, exported: set[str]) -> Iterator[tuple[str, str]]:
    in_scene = {each.name_full for each in scene.objects}
    in_layers = {name for layer in scene.view_layers if layer.use for name in included(layer.layer_collection)}
    in_scenes = {each.name_full: other.name for other in bpy.data.scenes for each in other.objects}
    modifiers = (modifier for each in scene.objects for modifier in each.modifiers if modifier.type == "BOOLEAN")
    cutters = {modifier.object.name_full for modifier in modifiers if modifier.object}
    for each in bpy.data.objects:
        name = each.name_full
        if name in exported or each.type in NOT_GEOMETRY and not each.instance_collection:
            continue
        if name in snapshot.left_out:
            yield each.name, snapshot.left_out[name]
        elif name not in in_scene:
            if name in in_scenes:
                yield each.name, f"it is in the scene {in_scenes[name]!r}, which is not the active one"
        elif name not in in_layers:
            yield each.name, "its collection is excluded from the view layer"
        elif each.hide_render:
            yield (
                each.name,
                "it is a boolean cutter, hidden in renders" if name in cutters else "it is hidden in renders",
            )
        elif each.parent and each.parent.instance_type in ("VERTS", "FACES"):
            yield each.name, "only its instances are rendered"
        else:
            yield each.name, "its collection is hidden in renders"


def camera(scene: bpy.types.Scene, each: bpy.types.Object) -> dict[str, Any]:
    lens = each.data
    world = axes.matrix_to_gltf(np.array(each.matrix_world), axes.metres_per_unit(scene))
    ahead = -np.array(each.matrix_world)[:3, 2]
    facts = {
        "type": lens.type,
        "focal_length_mm": lens.lens if lens.type == "PERSP" else None,
        "sensor_width_mm": lens.sensor_width,
        "pitch_degrees": math.degrees(math.atan2(ahead[2], math.hypot(ahead[0], ahead[1]))),
        "position": world[:3, 3].tolist(),
    }
    return {"name": each.name, "active": each == scene.camera, **facts, "depth_of_field": lens.dof.use_dof}


def light(each: bpy.types.Object) -> dict[str, Any]:
    return {"name": each.name, "type": each.data.type, "energy": each.data.energy, "colour": list(each.data.color)}


def material(each: bpy.types.Material, look: Look) -> dict[str, Any]:
    tree = node_tree(each)
    return {
        "name": each.name,
        "nodes": sorted({node.bl_label for node in tree.nodes}) if tree else [],
        "export": "baked" if look.is_baked else "approximated" if look.guessed else "exact",
        "approximated": sorted(look.guessed),
    }


def warnings() -> Iterator[str]:
    """What may make the export differ from the artist's own render."""
    for library in bpy.data.libraries:
        if library.is_missing:
            yield f"The linked file {bpy.path.basename(library.filepath)} is missing, and so is what it holds."
    if bpy.app.autoexec_fail:
        yield "The file has scripts or scripted drivers, which were not run."
    if tuple(bpy.data.version[:2]) > tuple(bpy.app.version[:2]):
        saved = ".".join(map(str, bpy.data.version[:2]))
        yield f"The file was saved by Blender {saved} and read by {bpy.app.version_string}, which may lose parts."


def lighting_fingerprint(scene: bpy.types.Scene) -> str:
    """Changes with what Cycles shows and the export does not: lights, the world and the nodes of materials."""
    lamps = [each for each in scene.objects if each.type == "LIGHT" and not each.hide_render]
    facts: list[Any] = [settings(scene.view_settings)]
    facts += [(settings(each.data), [list(row) for row in each.matrix_world]) for each in lamps]
    owners = [scene.world, *(each.data for each in lamps), *bpy.data.materials]
    for tree in [*(owner.node_tree for owner in owners if owner), *bpy.data.node_groups]:
        if tree and tree.type == "SHADER":
            facts += [(link.from_socket.path_from_id(), link.to_socket.path_from_id()) for link in tree.links]
            for node in tree.nodes:
                stops = node.color_ramp.elements if node.type == "VALTORGB" else ()
                values = (getattr(socket, "default_value", None) for socket in [*node.inputs, *node.outputs])
                facts += [settings(node), [settings(stop) for stop in stops], [plain(value) for value in values]]
    files = [images.path_of(image) for image in bpy.data.images if image.source == "FILE"]
    facts += [file.stat().st_mtime_ns for file in files if file.is_file()]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def settings(block: Any) -> list[Any]:
    """Those of its own kind, without the name, the selection and the place in an editor."""
    common = {*bpy.types.Node.bl_rna.properties.keys(), *bpy.types.ID.bl_rna.properties.keys()} - {"mute"}
    return [plain(getattr(block, name)) for name in block.bl_rna.properties.keys() if name not in common]


def plain(value: Any) -> Any:
    if isinstance(value, bpy.types.bpy_struct):
        return getattr(value, "name_full", None)
    return [plain(part) for part in value] if hasattr(value, "__len__") and not isinstance(value, str) else value
