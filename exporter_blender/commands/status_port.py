"""The read-only port. It is a process of its own, since a busy Blender keeps every Python thread from running."""

import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from .folder import WorkFolder
from .wire import Port, bound, reply_of

MOST_LOG_BYTES = 2**20


def serve(work: Path, listen: str) -> None:
    """Reads the token from standard input, prints its address, and ends when standard input does."""
    folder = WorkFolder(work)

    def status() -> dict[str, Any]:
        state = json.loads(folder.status.read_bytes())
        return dict(state, seconds=round(max(0.0, time.time() - state.pop("since")), 3))

    def log(lines: int = 50) -> dict[str, Any]:
        with folder.log.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - MOST_LOG_BYTES))
            tail = file.read(MOST_LOG_BYTES).decode(errors="replace").splitlines()
        return {"lines": tail[max(0, len(tail) - lines) :]}

    handlers: dict[str, Any] = {"status": status, "log": log, "get_file": folder.get_file, "list_dir": folder.list_dir}
    port = Port(listen, sys.stdin.readline().strip(), lambda message: reply_of(bound(handlers, message)))
    print(port.address, flush=True)
    threading.Thread(target=port.serve_forever, daemon=True).start()
    sys.stdin.read()
