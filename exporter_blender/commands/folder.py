"""The work folder, which file commands cannot leave."""

import base64
import os
from pathlib import Path
from typing import Any

from ..refusal import Refusal

CHUNK_BYTES = 24 * 2**20


class WorkFolder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.scene = self.root / "scene.blend"
        self.private = self.root / ".roomgate"
        self.log = self.private / "blender.log"
        self.status = self.private / "status.json"

    def locate(self, path: str) -> Path:
        """Links are followed first, so one that leads out is refused like `..`."""
        if not isinstance(path, str) or "\0" in path:
            raise Refusal("the path is not a file's name")
        found = (self.root / path.replace("\\", "/")).resolve()
        if not found.is_relative_to(self.root):
            raise Refusal(f"{path!r} is outside the work folder")
        return found

    def to_write(self, path: str) -> Path:
        found = self.locate(path)
        top = found.relative_to(self.root).parts[:1]
        if not top or top[0].lower() in (self.private.name, self.scene.name):
            raise Refusal(f"{path!r} belongs to the server; write under another name")
        if found.exists() and not found.is_file():
            raise Refusal(f"{path!r} is not a regular file")
        found.parent.mkdir(parents=True, exist_ok=True)
        return found

    def to_read(self, path: str) -> Path:
        found = self.locate(path)
        if not found.is_file():
            raise Refusal(f"there is no file {path!r} in the work folder")
        return found

    def put_file(self, path: str, data: str, append: bool = False) -> dict[str, Any]:
        try:
            content = base64.b64decode(data, validate=True)
        except (ValueError, TypeError) as error:
            raise Refusal(f"the data is not base64: {error}") from error
        if len(content) > CHUNK_BYTES:
            raise Refusal("a chunk is at most 24 MiB; send the rest with append")
        found = self.to_write(path)
        if append:
            with found.open("ab") as file:
                file.write(content)
        else:
            replace(found, content)
        return {"size": found.stat().st_size}

    def get_file(self, path: str, offset: int = 0, length: int = CHUNK_BYTES) -> dict[str, Any]:
        with self.to_read(path).open("rb") as file:
            file.seek(max(offset, 0))
            content = file.read(min(max(length, 0), CHUNK_BYTES))
            return {"data": base64.b64encode(content).decode(), "size": os.fstat(file.fileno()).st_size}

    def list_dir(self, path: str = ".") -> dict[str, Any]:
        with os.scandir(self.locate(path)) as listing:
            entries = [(entry.name, entry.is_dir(), entry.stat(follow_symlinks=False).st_size) for entry in listing]
        return {"entries": [{"name": name, "is_dir": is_dir, "size": size} for name, is_dir, size in sorted(entries)]}


def replace(path: Path, content: bytes, durable: bool = False) -> None:
    """A reader sees the old file or the new one, never a part."""
    part = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with part.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
