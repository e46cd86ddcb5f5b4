"""What the panel remembers."""

import json
import os
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty

from . import job

PACKAGE = __name__.removesuffix(".panel.state")
USUAL_URL = "http://127.0.0.1:7466"


def with_properties(**properties: Any) -> Any:
    """Blender wants properties as annotations, which are not types."""

    def declare(owner: type) -> type:
        owner.__annotations__ = properties
        return owner

    return declare


@with_properties(
    binary=StringProperty(name="Program", description="Empty to look on PATH", subtype="FILE_PATH"),
    url=StringProperty(name="Portal", description=f"Empty for ROOMGATE_URL, or else {USUAL_URL}"),
    token=StringProperty(name="API token", description="Made in the portal, under Settings", subtype="PASSWORD"),
)
class Preferences(bpy.types.AddonPreferences):
    bl_idname = PACKAGE

    def draw(self, context: bpy.types.Context) -> None:
        for name in ("binary", "url", "token"):
            self.layout.prop(self, name)


@with_properties(
    project=StringProperty(name="Project", description="Its name in the portal"),
    room=StringProperty(name="Room", description="Empty for the name of this file"),
)
class Destination(bpy.types.PropertyGroup):
    """Saved with the scene."""


@with_properties(
    severity=StringProperty(),
    is_listed_under=BoolProperty(),
    reported=StringProperty(description="The finding as JSON"),
)
class Finding(bpy.types.PropertyGroup):
    pass


def show_chosen(review: "Review", context: bpy.types.Context) -> None:
    if 0 <= review.chosen < len(review.findings):
        bpy.ops.roomgate.show(index=review.chosen)


@with_properties(
    findings=CollectionProperty(type=Finding),
    chosen=IntProperty(name="Finding", default=-1, update=show_chosen),
    message=StringProperty(),
    icon=StringProperty(default="NONE"),
)
class Review(bpy.types.PropertyGroup):
    def say(self, message: str, icon: str) -> None:
        self.message, self.icon = message, icon
        for window in bpy.context.window_manager.windows:
            for area in window.screen.areas:
                area.tag_redraw()

    def clear(self) -> None:
        self.findings.clear()
        self.chosen = -1

    def take(self, report: dict[str, Any]) -> None:
        self.clear()
        causes = {"error": 0, "warning": 0}
        for finding in (finding for finding in report["findings"] if finding["severity"] in causes):
            row = self.findings.add()
            row.name, row.severity, row.reported = finding["message"], finding["severity"], json.dumps(finding)
            row.is_listed_under = finding["cause"] != finding["id"]
            causes[row.severity] += not row.is_listed_under
        counts = ", ".join(f"{count} {word}{'' if count == 1 else 's'}" for word, count in causes.items() if count)
        if report["verdict"] == "pass":
            self.say(f"This room passes, with {counts}" if counts else "This room passes", "CHECKMARK")
        else:
            self.say(counts or "Some objects could not be measured", "CANCEL")


def preference(context: bpy.types.Context, name: str) -> str:
    addon = context.preferences.addons.get(PACKAGE)
    return getattr(addon.preferences, name).strip() if addon else ""


def portal_url(context: bpy.types.Context) -> str:
    return (preference(context, "url") or os.environ.get("ROOMGATE_URL") or USUAL_URL).rstrip("/")


@bpy.app.handlers.persistent
def forget(*_: Any) -> None:
    """The findings are about the file that is being left."""
    job.cancel()
    bpy.context.window_manager.roomgate.clear()
    bpy.context.window_manager.roomgate.say("", "NONE")
