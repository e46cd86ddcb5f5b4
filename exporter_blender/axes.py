"""Between Blender's world (Z up, scene units) and glTF's (Y up, metres)."""

import bpy
import numpy as np

Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def metres_per_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    # Stored as a float32, in which 0.001 is not quite that.
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def vectors_to_gltf(vectors: np.ndarray) -> np.ndarray:
    """Turns the axes only. The unit scale belongs to the transforms."""
    turned = np.empty_like(vectors)
    turned[:, 0], turned[:, 1], turned[:, 2] = vectors[:, 0], vectors[:, 2], 0 - vectors[:, 1]
    return turned


def matrix_to_gltf(world: np.ndarray, unit: float) -> np.ndarray:
    return np.diag([unit, unit, unit, 1.0]) @ Y_UP @ world @ Y_UP.T


def point_to_blender(point: list[float], unit: float) -> tuple[float, float, float]:
    x, y, z = point
    return x / unit, -z / unit, y / unit
