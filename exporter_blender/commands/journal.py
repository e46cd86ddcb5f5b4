"""Makes each command that changes something happen at most once, and each saved step outlast a crash.

A request has a file from before it starts, and its reply is added when it has ended. A step's scene is saved under the
request's name first, and becomes the work folder's scene once the reply is on disk.
"""

import hashlib
import json
import os
import threading
from collections.abc import Callable
from pathlib import Path

from .folder import WorkFolder, replace
from .wire import Json, failure

REMEMBERED = 10_000
INTERRUPTED = "Blender stopped during this request. Its changes to the scene are lost, and it was not run again"


class Journal:
    def __init__(self, folder: WorkFolder) -> None:
        self.folder = folder
        self.requests = folder.private / "requests"
        self.requests.mkdir(parents=True, exist_ok=True)
        self.lock = threading.Lock()
        self.running: dict[str, threading.Event] = {}
        for pending in folder.root.glob(".step-*.blend"):
            self._settle(pending.stem.removeprefix(".step-"))
        for old in sorted(self.requests.iterdir(), key=os.path.getmtime)[:-REMEMBERED]:
            old.unlink()

    def once(self, message: Json, run: Callable[[Callable[[Callable[[Path], Json]], Json]], Json]) -> Json:
        """`run` is given the function through which to do its work, on whichever thread it must.

        That work is told where to save the scene, if it has changed it.
        """
        name = digest(message["id"]) if message.get("id") is not None else os.urandom(16).hex()
        content = digest([message.get("type"), message.get("params")])
        with self.lock:
            earlier = self.running.get(name)
            if earlier is None:
                self.running[name] = threading.Event()
        if earlier:
            earlier.wait()
            return self.once(message, run)
        try:
            if entry := self._entry(name):
                is_same = entry["content"] == content
                return entry.get("reply", failure(INTERRUPTED)) if is_same else failure("another request had this id")
            return run(lambda work: self._recorded(name, content, work))
        finally:
            with self.lock:
                self.running.pop(name).set()

    def _recorded(self, name: str, content: str, work: Callable[[Path], Json]) -> Json:
        replace(self.requests / name, json.dumps({"content": content}).encode(), durable=True)
        reply = work(self._pending(name))
        if self._pending(name).exists():
            with self._pending(name).open("r+b") as saved:
                os.fsync(saved.fileno())
        replace(self.requests / name, json.dumps({"content": content, "reply": reply}).encode(), durable=True)
        self._settle(name)
        return reply

    def _entry(self, name: str) -> Json:
        file = self.requests / name
        return dict(json.loads(file.read_bytes())) if file.exists() else {}

    def _pending(self, name: str) -> Path:
        """Beside the scene, so that its relative paths stay right."""
        return self.folder.root / f".step-{name}.blend"

    def _settle(self, name: str) -> None:
        pending = self._pending(name)
        if pending.exists() and self._entry(name).get("reply", {}).get("status") == "success":
            pending.replace(self.folder.scene)
        pending.unlink(missing_ok=True)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
