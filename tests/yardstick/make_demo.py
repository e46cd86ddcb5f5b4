"""Makes the rooms of `roomgate demo`: one flat with and without defects, cut into rooms, each with a floor plan.

Run it with a Python that has bpy, and with roomgate on PATH: `python make_demo.py server/demo`.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np

import make_scene
import truth

SEED = 4
ROOMS = ("living", "bedroom", "bathroom")
PIXELS_PER_METRE = 160


def load(model: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(model))


def draw_plan(model: Path, target: Path) -> None:
    """Walls at knee height in black, and the outlines of what is large and low. It covers the model exactly."""
    load(model)
    meshes = [each for each in bpy.data.objects if each.type == "MESH"]
    points = {each: np.array([each.matrix_world @ vertex.co for vertex in each.data.vertices]) for each in meshes}
    low, high = (bound(np.vstack(list(points.values())), axis=0) for bound in (np.min, np.max))
    width, height = ((high - low)[:2] * PIXELS_PER_METRE).astype(int) + 1
    plan = np.ones((height, width, 4), dtype=np.float32)

    def box(corners: np.ndarray) -> tuple[int, int, int, int]:
        (x0, y0), (x1, y1) = (((bound(corners, axis=0) - low)[:2] * PIXELS_PER_METRE) for bound in (np.min, np.max))
        return int(x0), int(y0), int(x1) + 1, int(y1) + 1

    for each, corners in points.items():
        size = np.ptp(corners, axis=0)
        if each.name.startswith("wall_") and size[2] > 2:
            for face in (corners[list(polygon.vertices)] for polygon in each.data.polygons):
                if face[:, 2].max() < 0.01:
                    x0, y0, x1, y1 = box(face)
                    plan[y0:y1, x0:x1, :3] = 0.08
        elif size[:2].min() > 0.35 and size[2] > 0.3 and corners[:, 2].min() < 0.2:
            x0, y0, x1, y1 = box(corners)
            plan[y0:y1, [x0, x0 + 1, x1 - 2, x1 - 1], :3] = plan[[y0, y0 + 1, y1 - 2, y1 - 1], x0:x1, :3] = 0.25
    image = bpy.data.images.new("plan", int(width), int(height))
    image.pixels.foreach_set(plan.ravel())
    image.save(filepath=str(target))


def main() -> None:
    out = Path(sys.argv[-1]).absolute()
    for state in ("sound", "faulty"):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            truth.write(make_scene.build(SEED, "low", clean=state == "sound"), folder / "flat.glb", "joined", SEED)
            load(folder / "flat.glb")
            bpy.ops.wm.save_as_mainfile(filepath=str(folder / "flat.blend"))
            subprocess.run(["roomgate", "export", folder / "flat.blend", "-o", folder / "rooms"], check=True)
            rooms = json.loads((folder / "rooms/manifest.json").read_text())["rooms"]
            for stem in ROOMS:
                file = next(room["file"] for room in rooms if stem in room["name"])
                shutil.copy(folder / "rooms" / file, out / f"demo-{stem}-{state}.glb")
    for stem in ROOMS:
        draw_plan(out / f"demo-{stem}-sound.glb", out / f"demo-{stem}-plan.png")
    # Some versions of the bpy module crash while Python shuts down.
    os._exit(0)


if __name__ == "__main__":
    main()
