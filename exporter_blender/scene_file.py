"""Opening and saving scenes."""

from pathlib import Path

import bpy

from .refusal import Refusal


def load(path: Path | None) -> None:
    """Opens a .blend with its scripts off, or imports a glTF file. Without a path, the scene is empty."""
    try:
        if path and path.suffix.lower() not in (".glb", ".gltf"):
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
            return
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True, load_ui=False)
        if path:
            bpy.ops.import_scene.gltf(filepath=str(path.absolute()))
    except RuntimeError as error:
        cause = str(error).strip().splitlines()[-1].removeprefix("Error: ")
        hint = "it is damaged, is no scene, or is from a newer Blender"
        raise Refusal(f"Blender {bpy.app.version_string} cannot open it; {hint} ({cause})") from error


def save_copy(path: Path) -> None:
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False, check_existing=False)
