"""The buttons that talk to a roomgate server."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import bpy

from . import state
from .operators import run


def destination(context: bpy.types.Context) -> dict[str, str]:
    chosen = context.scene.roomgate_destination
    return {"project": chosen.project.strip(), "room": chosen.room.strip() or Path(bpy.data.filepath).stem}


class ToPortal(bpy.types.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Name the project, and name the room or save the file")
        return all(destination(context).values())

    def flags(self, context: bpy.types.Context) -> list[str]:
        return [
            f"--{name}={value}" for name, value in (destination(context) | {"url": state.portal_url(context)}).items()
        ]


class Push(ToPortal):
    """Upload the scene with its textures as a new revision, and wait for the gate's verdict"""

    bl_idname = "roomgate.push"
    bl_label = "Push"

    def execute(self, context: bpy.types.Context) -> set[str]:
        def pushed(review: Any, out: str) -> None:
            revision = json.loads(out)[0]
            errors = f"has {revision['errors']} error{'' if revision['errors'] == 1 else 's'}"
            verdict, icon = ("passes", "CHECKMARK") if revision["gate"] == "pass" else (errors, "CANCEL")
            review.say(f"Revision {revision['number']} is in the portal, and {verdict}", icon)

        return run(context, "push", [*self.flags(context), "--json"], pushed)


class Pull(ToPortal):
    """Write the portal's roomgate.toml, with its waivers and corrections, beside this file"""

    bl_idname = "roomgate.pull"
    bl_label = "Fetch rules"

    def execute(self, context: bpy.types.Context) -> set[str]:
        if not bpy.data.filepath:
            context.window_manager.roomgate.say("Save the file first: the rules go beside it", "ERROR")
            return {"CANCELLED"}
        options = [*self.flags(context), f"--output={Path(bpy.data.filepath).with_name('roomgate.toml')}"]
        return run(context, "pull", options, lambda review, _: review.say("roomgate.toml is the portal's", "CHECKMARK"))


def room_url(context: bpy.types.Context) -> str:
    return f"{state.portal_url(context)}/go?{urlencode(destination(context))}"


class Open(ToPortal):
    """Show this room's latest revision in the browser"""

    bl_idname = "roomgate.open_in_portal"
    bl_label = "Open in portal"

    def execute(self, context: bpy.types.Context) -> set[str]:
        bpy.ops.wm.url_open(url=room_url(context))
        return {"FINISHED"}
