"""Installs the extension, pushes a scene from its panel, and fetches the room's rules."""

import importlib
import os
import sys
import time

import bpy

package, binary, scene, url, token = sys.argv[-5:]
assert bpy.ops.extensions.package_install_files(filepath=package, repo="user_default", enable_on_install=True)
NAME = "bl_ext.user_default.roomgate"
job, portal = (importlib.import_module(f"{NAME}.panel.{part}") for part in ("job", "portal"))
preferences = bpy.context.preferences.addons[NAME].preferences
preferences.binary, preferences.url, preferences.token = binary, url, "wrong"
bpy.ops.wm.open_mainfile(filepath=scene)


def outcome(button):
    button()
    while (pause := job.poll()) is not None:
        time.sleep(pause)
    return bpy.context.window_manager.roomgate.message


assert not bpy.ops.roomgate.push.poll(), "it needs a project"
bpy.context.scene.roomgate_destination.project = "Flat & more"
assert "this token is unknown" in outcome(bpy.ops.roomgate.push)
preferences.token = token
assert (said := outcome(bpy.ops.roomgate.push)) == "Revision 1 is in the portal, and passes", said
assert portal.room_url(bpy.context) == f"{url}/go?project=Flat+%26+more&room=hall"
assert "1 error" in outcome(bpy.ops.roomgate.check)
outcome(bpy.ops.roomgate.pull)
assert (said := outcome(bpy.ops.roomgate.check)) == "This room passes", said

# Some versions of the bpy module crash while Python shuts down.
os._exit(0)
