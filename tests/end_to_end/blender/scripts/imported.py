"""Imports a glTF file and saves it as a .blend, as a user would."""

import os
import sys

import bpy

source, target = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=source)
bpy.ops.wm.save_as_mainfile(filepath=target)

# Some versions of the bpy module crash while Python shuts down.
os._exit(0)
