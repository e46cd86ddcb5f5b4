"""The commands that use bpy. They run on the main thread only."""

import io
import linecache
import os
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import bpy

from .. import axes, cycles, scene_file, side_files
from ..export import Exporter
from ..refusal import Refusal
from . import checkpoint
from .folder import WorkFolder

MOST_OUTPUT = 2**20
CODE_FILE = "<code>"


class Output(io.TextIOBase):
    """Keeps the start and the end of what is printed, and passes all of it on to the log."""

    def __init__(self) -> None:
        self.start, self.end, self.log = io.StringIO(), io.StringIO(), sys.stdout
        self.skipped = 0

    def write(self, text: str) -> int:
        self.log.write(text)
        room = MOST_OUTPUT // 2 - self.start.tell()
        self.start.write(text[:room])
        self.end.write(text[room:])
        if self.end.tell() > MOST_OUTPUT:
            self.skipped += self.end.tell() - MOST_OUTPUT // 2
            kept, self.end = self.end.getvalue()[-MOST_OUTPUT // 2 :], io.StringIO()
            self.end.write(kept)
        return len(text)

    def text(self) -> str:
        gap = f"\n[{self.skipped:,} characters left out]\n" if self.skipped else ""
        return (self.start.getvalue() + gap + self.end.getvalue()).encode(errors="replace").decode()


class Session:
    def __init__(self, folder: WorkFolder, first_scene: Path | None) -> None:
        self.folder, self.first_scene = folder, first_scene
        self.exporter = Exporter()
        self.rig: cycles.Rig | None = None
        self.reload()

    def reload(self) -> None:
        """Goes back to the last saved step."""
        checkpoint.restore(self.folder.scene if self.folder.scene.exists() else self.first_scene)

    def prepare_for_code(self) -> None:
        """Code that saves the open file must reach neither the last step's scene nor the user's original."""
        os.chdir(self.folder.root)
        if not bpy.data.filepath or Path(bpy.data.filepath) in (self.folder.scene, self.first_scene):
            bpy.context.preferences.filepaths.save_version = 0
            bpy.ops.wm.save_as_mainfile(filepath=str(self.folder.root / "working.blend"), compress=False)

    def close_rig(self) -> None:
        if self.rig:
            rig, self.rig = self.rig, None
            rig.close()

    def execute_code(self, code: str) -> dict[str, Any]:
        self.prepare_for_code()
        output = Output()
        try:
            linecache.cache[CODE_FILE] = (len(code), None, code.splitlines(keepends=True), CODE_FILE)
            with redirect_stdout(output), redirect_stderr(output):
                exec(compile(code, CODE_FILE, "exec"), {"__name__": "__main__", "bpy": bpy})
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                frames = error.__traceback__.tb_next if error.__traceback__ else None
                raise Refusal(
                    output.text() + "".join(traceback.format_exception(type(error), error, frames))
                ) from error
        return {"stdout": output.text()}

    def open(self, path: str) -> dict[str, Any]:
        scene_file.load(self.folder.to_read(path))
        return self.info()

    def confine(self, files: list[str]) -> dict[str, Any]:
        side_files.confine(files)
        return {}

    def list_side_files(self) -> dict[str, Any]:
        return {"files": side_files.listed()}

    def info(self) -> dict[str, Any]:
        scene = bpy.context.scene
        return {
            "blender": bpy.app.version_string,
            "background": bpy.app.background,
            "scene": scene.name,
            "objects": len(scene.objects),
            "engine": scene.render.engine,
            "metres_per_unit": axes.metres_per_unit(scene),
        }

    def export(self, path: str, materials: str = "approximate") -> dict[str, Any]:
        return self.exporter.export(self.folder.to_write(path), materials)

    def cut(
        self,
        path: str,
        nodes: list[int] | None = None,
        rooms: dict[str, list[int]] | None = None,
        room: str | None = None,
    ) -> Any:
        self.exporter.cut(self.folder.to_write(path), nodes, rooms or {}, room)
        return {}

    def changes(self) -> dict[str, Any]:
        return self.exporter.changes()

    def render(
        self, path: str, camera: dict[str, Any], size: list[int] | None = None, samples: int = 16, denoise: bool = True
    ) -> dict[str, Any]:
        file = self.folder.to_write(path)
        self.rig = self.rig or cycles.Rig()
        self.rig.render(file, camera, size or [512, 512], samples, denoise)
        return {"device": self.rig.device}
