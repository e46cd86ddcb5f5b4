"""Blender's images as files that glTF allows."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import bpy
import numpy as np

from ..overrides import temporary

SIGNATURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg"}


def path_of(image: bpy.types.Image) -> Path:
    return Path(bpy.path.abspath(image.filepath, library=image.library))


def exists(image: bpy.types.Image) -> bool:
    """Whether Blender can read it. The header of an ordinary file is trusted, since decoding takes long."""
    return stored(image, 4) is not None or all(image.size)


def media_type(content: bytes) -> str | None:
    return next((kind for signature, kind in SIGNATURES.items() if content.startswith(signature)), None)


def stored(image: bpy.types.Image, most: int = -1) -> bytes | None:
    """The image's file, if it is current and is a PNG or JPEG."""
    content = b""
    if image.packed_file:
        content = image.packed_file.data
    elif image.source == "FILE" and path_of(image).is_file():
        with path_of(image).open("rb") as file:
            content = file.read(most)
    return content if media_type(content) and not image.is_dirty else None


def pixels(image: bpy.types.Image) -> np.ndarray:
    values = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(values)
    return values.reshape(-1, image.channels)


def mean_colour(image: bpy.types.Image) -> np.ndarray:
    """Linear."""
    rgb = pixels(image)[::17, :3]
    return np.asarray((rgb if image.is_float else rgb**2.2).mean(axis=0))


def encoded(image: bpy.types.Image) -> bytes:
    if content := stored(image):
        return content
    rgba = np.ones((image.size[0] * image.size[1], 4), dtype=np.float32)
    values = pixels(image).clip(0, 1)
    rgba[:, : max(3, image.channels)] = values
    if image.is_float and not image.colorspace_settings.is_data:
        rgba[:, :3] **= 1 / 2.2
    with ExitStack() as undo:
        file = Path(undo.enter_context(tempfile.TemporaryDirectory())) / "image.png"
        copy = temporary(undo, bpy.data.images, bpy.data.images.new("roomgate", *image.size, alpha=True))
        copy.pixels.foreach_set(rgba.ravel())
        copy.save(filepath=str(file))
        return file.read_bytes()
