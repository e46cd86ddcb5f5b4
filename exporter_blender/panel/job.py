"""Runs the `roomgate` binary on a copy of the scene, in the background."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import bpy

from .. import scene_file, tags
from ..refusal import Refusal


@dataclass
class Job:
    process: "subprocess.Popen[bytes]"
    folder: Path
    done: Callable[[int, str, str], None]
    """Is given the exit code, standard output and standard error."""


running: Job | None = None


def find_binary(setting: str) -> str:
    candidates = [bpy.path.abspath(setting)] if setting else ["roomgate", str(Path.home() / ".cargo/bin/roomgate")]
    if found := next(filter(None, map(shutil.which, candidates)), None):
        return found
    raise Refusal("The roomgate program was not found. Set its path in this extension's preferences.")


def start(binary: str, command: str, options: list[str], done: Callable[[int, str, str], None], token: str) -> None:
    """Only saving the copy happens here. The user's own file is not written. `pull` needs no scene."""
    global running
    cancel()
    folder, saved = Path(tempfile.mkdtemp(prefix="roomgate-")), Path(bpy.data.filepath or "untitled.blend")
    copy, rules = folder / saved.name, saved.with_name("roomgate.toml")
    needs_scene = command != "pull"
    arguments = [binary, command, *([str(copy)] if needs_scene else []), *options]
    if needs_scene and bpy.data.filepath and rules.exists():
        arguments += ["--rules", str(rules)]
    # The same Blender reads the copy. As a Python module it has no program, and roomgate finds one.
    environment = os.environ | ({"ROOMGATE_BLENDER": bpy.app.binary_path} if bpy.app.binary_path else {})
    # So that cancelling also removes what roomgate has written.
    environment |= dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(folder))
    # Not an argument, which other users of the machine could read.
    environment |= {"ROOMGATE_TOKEN": token} if token else {}
    try:
        if needs_scene:
            tags.stamp_ids()
            scene_file.save_copy(copy)
        with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
            quiet = getattr(subprocess, "CREATE_NO_WINDOW", 0)
            process = subprocess.Popen(
                arguments, cwd=folder, env=environment, stdout=out, stderr=err, creationflags=quiet
            )
    except (OSError, RuntimeError) as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise Refusal(f"roomgate could not be started: {error}") from error
    running = Job(process, folder, done)
    bpy.app.timers.register(poll, first_interval=0.1)


def poll() -> float | None:
    """As a timer: the seconds until it should be called again."""
    job = running
    if job and job.process.poll() is None:
        return 0.1
    if job:
        out, err = ((job.folder / name).read_text(encoding="utf-8", errors="replace") for name in ("out", "err"))
        cancel()
        job.done(job.process.returncode, out, err)
    return None


def cancel() -> None:
    global running
    if running:
        running.process.kill()
        running.process.wait()
        shutil.rmtree(running.folder, ignore_errors=True)
        running = None
