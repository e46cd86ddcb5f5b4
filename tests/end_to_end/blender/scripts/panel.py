"""Installs the extension from its zip, and uses its panel on the room of `traps.py`."""

import importlib
import os
import sys
import time
from pathlib import Path

import bpy

package, binary, scene, exports = sys.argv[-4:]
assert bpy.ops.extensions.package_install_files(filepath=package, repo="user_default", enable_on_install=True)
NAME = "bl_ext.user_default.roomgate"
job = importlib.import_module(f"{NAME}.panel.job")
preferences = bpy.context.preferences.addons[NAME].preferences
saved = Path(scene).read_bytes()
bpy.ops.wm.open_mainfile(filepath=scene)
review = bpy.context.window_manager.roomgate


def finish():
    """Without a window no timer fires."""
    while (pause := job.poll()) is not None:
        time.sleep(pause)


def choose(start):
    review.chosen = next(index for index, row in enumerate(review.findings) if row.name.startswith(start))
    return [each.name for each in bpy.context.view_layer.objects if each.select_get()]


preferences.binary = "/nowhere/roomgate"
assert bpy.ops.roomgate.check() == {"CANCELLED"} and "was not found" in review.message, review.message

preferences.binary = binary
bpy.data.objects["bin"].location.z = 3
bpy.ops.roomgate.check()
assert job.running and not review.findings, "the button returns before the check has ended"
finish()
assert review.message == "3 errors, 2 warnings", (review.message, [row.name for row in review.findings])

bpy.ops.object.mode_set(mode="OBJECT")
assert choose("bin hovers 30 mm") == ["bin"], "what has not been saved is checked too"
assert choose("stool") == ["scatter"], "an instance is selected by what instances it"
assert choose("vase hovers 6 mm") == ["vase"]
for area in bpy.context.screen.areas if bpy.context.screen else ():
    if area.type == "VIEW_3D":
        looked_at = area.spaces.active.region_3d.view_location
        assert (looked_at - bpy.data.objects["vase"].location).length < 25, looked_at

bpy.ops.roomgate.export(directory=exports)
finish()
assert (Path(exports) / "Kitchen.glb").is_file(), review.message
assert Path(scene).read_bytes() == saved and bpy.data.filepath == scene

bpy.ops.preferences.addon_disable(module=NAME)
assert not hasattr(bpy.context.window_manager, "roomgate")

# Some versions of the bpy module crash while Python shuts down.
os._exit(0)
