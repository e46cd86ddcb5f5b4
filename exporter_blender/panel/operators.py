"""What the panel's buttons do."""

import json
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from mathutils import Vector

from .. import axes, tags
from ..refusal import Refusal
from . import job, state
from .state import with_properties

DOING = {"check": "Measuring…", "export": "Exporting…", "push": "Uploading…", "pull": "Fetching the rules…"}


def run(
    context: bpy.types.Context, command: str, options: list[str], succeeded: Callable[[Any, str], None]
) -> set[str]:
    def done(code: int, out: str, err: str) -> None:
        review = bpy.context.window_manager.roomgate
        if code in (0, 1):
            succeeded(review, out)
        else:
            cause = (err.strip().splitlines() or [f"it ended with code {code}"])[-1]
            review.say(f"It did not work: {cause.removeprefix('roomgate: ').split('.blend: ', 1)[-1]}", "ERROR")

    try:
        binary = job.find_binary(state.preference(context, "binary"))
        job.start(binary, command, options, done, state.preference(context, "token"))
    except Refusal as refusal:
        context.window_manager.roomgate.say(str(refusal), "ERROR")
        return {"CANCELLED"}
    context.window_manager.roomgate.say(DOING[command], "TIME")
    return {"FINISHED"}


class Check(bpy.types.Operator):
    """Measure the scene as it renders, and list what floats, overlaps or is the wrong size"""

    bl_idname = "roomgate.check"
    bl_label = "Check room"

    def execute(self, context: bpy.types.Context) -> set[str]:
        context.window_manager.roomgate.clear()
        return run(context, "check", ["--json", "--cameras"], lambda review, out: review.take(json.loads(out)))


@with_properties(
    directory=StringProperty(subtype="DIR_PATH"),
    bake=BoolProperty(name="Bake procedural materials", description="Slower, and truer than their mean colour"),
)
class Export(bpy.types.Operator):
    """Write a .glb of the whole scene and one of each room"""

    bl_idname = "roomgate.export"
    bl_label = "Export rooms"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        folder = bpy.path.abspath(self.directory)
        options = [f"--output={folder}", *(["--bake"] if self.bake else [])]
        return run(context, "export", options, lambda review, _: review.say(f"Exported to {folder}", "CHECKMARK"))


class Cancel(bpy.types.Operator):
    """Stop roomgate"""

    bl_idname = "roomgate.cancel"
    bl_label = "Cancel"

    def execute(self, context: bpy.types.Context) -> set[str]:
        job.cancel()
        context.window_manager.roomgate.say("", "NONE")
        return {"FINISHED"}


@with_properties(index=IntProperty(min=0))
class Show(bpy.types.Operator):
    """Select the object of a finding and frame the place where it was measured"""

    bl_idname = "roomgate.show"
    bl_label = "Show finding"

    def execute(self, context: bpy.types.Context) -> set[str]:
        findings = context.window_manager.roomgate.findings
        if self.index >= len(findings):
            return {"CANCELLED"}
        finding = json.loads(findings[self.index].reported)
        if context.mode == "OBJECT":
            select(context, finding.get("node_ids", []))
        frame(context, finding)
        return {"FINISHED"}


def select(context: bpy.types.Context, node_ids: list[str]) -> None:
    """The id of an instance is that of the object that instances it, then slashes and numbers."""
    ids = tags.ids(bpy.data.objects)
    by_id = {ids[each.name_full]: each for each in context.view_layer.objects}
    for each in context.view_layer.objects:
        each.select_set(False)
    for key in node_ids:
        while key and key not in by_id:
            key = key.rpartition("/")[0]
        if key:
            by_id[key].select_set(True)
            context.view_layer.objects.active = by_id[key]


def frame(context: bpy.types.Context, finding: dict[str, Any]) -> None:
    unit = axes.metres_per_unit(context.scene)

    def place(point: list[float]) -> Vector:
        return Vector(axes.point_to_blender(point, unit))

    camera = finding["camera"]
    eye, target = place(camera["eye"]), place(camera["target"])
    views = [area for area in context.screen.areas if area.type == "VIEW_3D"] if context.screen else []
    for area in [context.area] if context.area in views else views:
        space = area.spaces.active
        view = space.region_3d
        view.view_perspective = "PERSP"
        view.view_location = target
        view.view_rotation = (target - eye).to_track_quat("-Z", "Y")
        view.view_distance = (target - eye).length
