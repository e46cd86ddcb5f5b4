"""Renders views with Cycles. The rig stays up from one view to the next, so that Cycles loads the scene only once."""

import importlib
import math
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

from . import axes
from .overrides import override, plain_render, temporary, temporary_object
from .refusal import Refusal

GPU_KINDS = ("OPTIX", "CUDA")
MOST_PIXELS = 8192 * 8192
# For each squared unit of distance, this shows a white wall as a light grey.
LAMP_WATTS = 30.0


def enable_gpus() -> str:
    """Returns the kind of device that Cycles will use."""
    preferences = bpy.context.preferences.addons["cycles"].preferences
    offered = {kind for kind, *_ in preferences.get_device_types(bpy.context)}
    for kind in (kind for kind in GPU_KINDS if kind in offered):
        devices = preferences.get_devices_for_type(kind)
        if any(device.type == kind for device in devices):
            preferences.compute_device_type = kind
            for device in devices:
                device.use = device.type == kind
            return kind
    return "CPU"


class Rig:
    """A camera and a lamp of our own. Closing it leaves the scene as it was."""

    def __init__(self) -> None:
        self.undo = undo = ExitStack()
        self.scene = scene = bpy.context.scene
        self.device = enable_gpus()
        # Some Linux distributions build Blender without it.
        self.can_denoise = importlib.import_module("_cycles").with_openimagedenoise
        if self.can_denoise:
            override(undo, scene.cycles, denoiser="OPENIMAGEDENOISE")
        self.is_lit = any(each.type == "LIGHT" and not each.hide_render for each in scene.objects)
        self.camera = temporary_object(undo, scene, temporary(undo, bpy.data.cameras, bpy.data.cameras.new("roomgate")))
        light = temporary(undo, bpy.data.lights, bpy.data.lights.new("roomgate", "POINT"))
        self.lamp = temporary_object(undo, scene, light)
        self.lamp.visible_camera = False
        plain_render(undo, scene)
        override(undo, scene, camera=self.camera)
        override(undo, scene.render, engine="CYCLES", use_persistent_data=True, film_transparent=False)
        override(undo, scene.render, use_motion_blur=False, use_single_layer=True, use_file_extension=False)
        override(undo, scene.cycles, device="CPU" if self.device == "CPU" else "GPU", time_limit=0.0)
        picture = scene.render.image_settings
        for owner, names in [
            (picture, ["color_depth", "color_mode", "file_format", "media_type"]),
            (scene.render, ["resolution_x", "resolution_y"]),
            (scene.cycles, ["samples", "use_denoising"]),
        ]:
            for name in (name for name in names if hasattr(owner, name)):
                undo.callback(setattr, owner, name, getattr(owner, name))
        if hasattr(picture, "media_type"):
            picture.media_type = "IMAGE"
        picture.file_format, picture.color_mode, picture.color_depth = "PNG", "RGB", "8"
        if scene.world is None:
            override(undo, scene, world=daylight(undo))

    def close(self) -> None:
        self.undo.close()

    def render(self, path: Path, camera: dict[str, Any], size: list[int], samples: int, denoise: bool) -> None:
        """The camera's `eye`, `target` and `lamp` are points as in the export. Without `lamp`, none is added."""
        points = [camera.get("eye"), camera.get("target"), camera.get("lamp") or [0] * 3]
        if not all(isinstance(point, list) and len(point) == 3 for point in points) or points[0] == points[1]:
            raise Refusal("a camera has an eye and a different target, each a list of three numbers")
        width, height = size if len(size) == 2 else (0, 0)
        if min(width, height) < 4 or width * height > MOST_PIXELS or samples < 1:
            raise Refusal(f"a picture has at least 4 by 4 pixels and 1 sample, and at most {MOST_PIXELS:,} pixels")
        unit = axes.metres_per_unit(self.scene)
        eye, target = (Vector(axes.point_to_blender(camera[point], unit)) for point in ("eye", "target"))
        distance = (target - eye).length
        self.camera.location = eye
        self.camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()
        lens = self.camera.data
        lens.clip_start, lens.clip_end = distance / 200, distance * 5000
        lens.type = "PANO" if camera.get("panorama") else "PERSP"
        lens.panorama_type = "EQUIRECTANGULAR"
        lens.sensor_fit = "VERTICAL" if height <= width else "HORIZONTAL"
        angle = math.radians(camera.get("field_of_view_degrees", 40))
        lens.sensor_width = lens.sensor_height = 24
        lens.lens = 12 / math.tan(angle / 2)

        self.lamp.location = axes.point_to_blender(camera.get("lamp") or camera["eye"], unit)
        strength = LAMP_WATTS * (0.4 if self.is_lit else 1.0) if camera.get("lamp") else 0.0
        self.lamp.data.energy = strength * (target - self.lamp.location).length_squared
        self.lamp.data.shadow_soft_size = 0.02 * distance

        self.scene.render.resolution_x, self.scene.render.resolution_y = width, height
        self.scene.cycles.samples, self.scene.cycles.use_denoising = samples, denoise and self.can_denoise
        bpy.ops.render.render()
        bpy.data.images["Render Result"].save_render(str(path), scene=self.scene)


def daylight(undo: ExitStack) -> bpy.types.World:
    world = temporary(undo, bpy.data.worlds, bpy.data.worlds.new("roomgate"))
    if bpy.app.version < (5, 0):
        world.use_nodes = True
    background = next(node for node in world.node_tree.nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (0.8, 0.85, 0.9, 1)
    return world
