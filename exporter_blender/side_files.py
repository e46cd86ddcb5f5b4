"""The files that a scene refers to: textures, libraries and the like."""

import glob
import os
from pathlib import Path, PurePosixPath
from typing import Any

import bpy

from .refusal import Refusal

TILE_TOKENS = ("<UDIM>", "<UVTILE>")


def listed() -> list[str]:
    """Those that exist and are not packed, as absolute paths."""
    found: set[str] = set()
    for path in bpy.utils.blend_paths(absolute=True, packed=False):
        pattern = glob.escape(os.path.normpath(path))
        for token in TILE_TOKENS:
            pattern = pattern.replace(token, "*")
        found.update(match for match in glob.glob(pattern) if os.path.isfile(match))
    # Blender links its own brushes into every file.
    own = os.path.normpath(bpy.utils.system_resource("DATAFILES") or bpy.utils.resource_path("LOCAL"))
    return sorted(path for path in found if not path.startswith(own + os.sep))


def best_match(wanted: str, files: list[str]) -> str | None:
    """The file whose path ends most like the one that was saved, on whichever system that was."""
    parts = PurePosixPath(wanted.replace("\\", "/").replace("<UDIM>", "1001").lower()).parts[::-1]

    def shared(file: str) -> tuple[int, int]:
        pairs = zip(PurePosixPath(file.lower()).parts[::-1], parts, strict=False)
        return next((count for count, (a, b) in enumerate([*pairs, ("", "end")]) if a != b), 0), -len(file)

    best = max(files, key=shared, default=None)
    return best if best and shared(best)[0] > 0 else None


def confine(files: list[str]) -> None:
    """Makes an uploaded scene use only the files that came with it, which are given from its folder."""
    folder = Path(bpy.data.filepath).parent

    def relink(block: Any) -> bool:
        match = best_match(block.filepath, files)
        place = str(folder / (match or f"missing/{PurePosixPath(block.filepath.replace(chr(92), '/')).name}"))
        if match and "<UDIM>" in block.filepath:
            place = "<UDIM>".join(place.rsplit("1001", 1))
        is_there = os.path.normpath(bpy.path.abspath(block.filepath, library=block.library)) == os.path.normpath(place)
        if not is_there:
            block.filepath = place
        return bool(match) and not is_there

    # A library that is found may link further ones.
    done: set[str] = set()
    while library := next((each for each in bpy.data.libraries if each.name not in done), None):
        done.add(library.name)
        if library.packed_file:
            continue
        if not best_match(library.filepath, files) and os.path.normpath(bpy.path.abspath(library.filepath)) in listed():
            raise Refusal(f"it links {Path(library.filepath).name}, which was not uploaded with it")
        if best_match(library.filepath, files) and relink(library):
            library.reload()
    for block in [*bpy.data.images, *bpy.data.fonts]:
        if block.filepath and block.filepath != "<builtin>" and not block.packed_file:
            relink(block)
