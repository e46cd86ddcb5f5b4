"""Takes commands on a socket's threads, and runs those that need bpy on the main one."""

import json
import os
import queue
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import bpy

from ..refusal import Refusal
from . import checkpoint
from .folder import WorkFolder, replace
from .journal import Journal
from .session import Session
from .wire import Json, Port, bound, reply_of

READY = "roomgate-blender "
MOST_LOG_BYTES = 32 * 2**20
# How long a supervisor lets a command run, unless its message has a `timeout`.
PATIENCE_SECONDS = {"render": 3600.0, "export": 3600.0, "idle": 60.0}
USUAL_PATIENCE_SECONDS = 600.0


class Server:
    def __init__(self, folder: WorkFolder, first_scene: Path | None) -> None:
        self.folder, self.journal = folder, Journal(folder)
        self.waiting: queue.SimpleQueue[tuple[Json, Callable[[], Json], Future[Json]]] = queue.SimpleQueue()
        self.finished, self.reported = 0, 0.0
        self.report({"type": "open"})
        self.session = session = Session(folder, first_scene)
        self.steps: dict[str, Any] = {name: getattr(session, name) for name in ("execute_code", "open", "confine")}
        self.files: dict[str, Any] = {name: getattr(folder, name) for name in ("put_file", "get_file", "list_dir")}
        questions = {
            name: getattr(session, name) for name in ("info", "list_side_files", "export", "cut", "changes", "render")
        }
        self.handlers = self.steps | self.files | questions
        self.report(None)

    def answer(self, message: Json) -> Json:
        work, kind = bound(self.handlers, message), message["type"]
        if not isinstance(message.get("timeout", 1), int | float) or not 0 < message.get("timeout", 1) < 1e9:
            raise Refusal("the timeout is a positive number of seconds")
        if kind in self.steps:

            def step(pending: Path) -> Json:
                return self.step(work, pending)

            return self.journal.once(message, lambda record: self.on_main_thread(message, lambda: record(step)))
        if kind == "put_file":
            return self.journal.once(message, lambda record: self.guarded(lambda: record(lambda _: reply_of(work))))
        return reply_of(work) if kind in self.files else self.on_main_thread(message, lambda: reply_of(work))

    def step(self, work: Callable[[], Any], pending: Path) -> Json:
        """The scene is saved after a step that succeeds, and is put back after one that fails."""

        def work_and_save() -> Any:
            result = work()
            checkpoint.save(pending)
            return result

        reply = reply_of(work_and_save)
        if reply["status"] == "error":
            self.session.reload()
        return reply

    @staticmethod
    def guarded(work: Callable[[], Json]) -> Json:
        """Turns a failure of the server's own, such as a full disk, into a reply."""
        reply = reply_of(work)
        return dict(reply.get("result", reply))

    def on_main_thread(self, message: Json, work: Callable[[], Json]) -> Json:
        reply: Future[Json] = Future()
        self.waiting.put((message, work, reply))
        return reply.result()

    def run_next(self, patience: float) -> None:
        try:
            message, work, reply = self.waiting.get(timeout=patience)
        except queue.Empty:
            if time.time() - self.reported > 1:
                self.report(None)
            return

        def prepared_work() -> Json:
            self.report(message)
            if message["type"] != "render":
                self.session.close_rig()
            return work()

        answer = self.guarded(prepared_work)
        self.finished += 1
        self.report(None)
        reply.set_result(answer)

    def report(self, message: Json | None) -> None:
        """Tells the status port and the supervisor what the main thread is doing."""
        self.reported, kind = time.time(), message["type"] if message else "idle"
        status = {
            "state": "busy" if message else "idle",
            "command": message and kind,
            "since": self.reported,
            "timeout": (message or {}).get("timeout", PATIENCE_SECONDS.get(kind, USUAL_PATIENCE_SECONDS)),
            "finished": self.finished,
            "pid": os.getpid(),
        }
        try:
            if self.folder.log.stat().st_size > MOST_LOG_BYTES:
                os.truncate(self.folder.log, 0)
            replace(self.folder.status, json.dumps(status).encode())
        except OSError as error:
            print(f"cannot write the status: {error}", file=sys.stderr)


def start_status_port(folder: WorkFolder, listen: str, token: str) -> str:
    """Returns its address. It ends when its standard input does, which this process holds open to the last."""
    entry = Path(__file__).parent.parent / "headless.py"
    command = [sys.executable, "-I", "-B", str(entry), "status-port", str(folder.root), listen]
    its_end, our_end = os.pipe()
    os.write(our_end, f"{token}\n".encode())
    output = subprocess.Popen(command, stdin=its_end, stdout=subprocess.PIPE, text=True).stdout
    os.close(its_end)
    if not (address := output and output.readline().strip()):
        raise Refusal(f"the status port cannot listen on {listen}")
    return str(address)


def end_with_supervisor(pipe: int) -> None:
    while os.read(pipe, 1):
        pass
    os._exit(0)


def given_token(supervised: bool) -> str:
    """A supervisor's token comes on a pipe, so that it is neither in the command line nor in the environment."""
    if not supervised:
        return os.environ.pop("ROOMGATE_BLENDER_TOKEN", "")
    token = sys.stdin.readline().strip()
    threading.Thread(target=end_with_supervisor, args=[os.dup(0)], daemon=True).start()
    # Code that calls `input` would otherwise wait for ever.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return token


def serve(work: Path, first_scene: Path | None, listen: str, status_listen: str, supervised: bool) -> None:
    given, folder = given_token(supervised), WorkFolder(work)
    token = given or secrets.token_hex(16)
    folder.private.mkdir(parents=True, exist_ok=True, mode=0o700)
    first_scene = first_scene and first_scene.absolute()
    os.chdir(folder.root)
    log, console = os.open(folder.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), os.dup(1)
    os.dup2(log, 1)
    sys.stdout = open(1, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)

    status_address = start_status_port(folder, status_listen, token)
    server = Server(folder, first_scene)
    port = Port(listen, token, server.answer)
    threading.Thread(target=port.serve_forever, daemon=True).start()
    ready = {"commands": port.address, "status": status_address} | ({} if given else {"token": token})
    os.dup2(log, 2)
    os.write(console, f"\n{READY}{json.dumps(ready)}\n".encode())
    os.close(console)

    def tick() -> float:
        server.run_next(patience=0.001)
        return 0.02

    if not bpy.app.background:
        bpy.app.timers.register(tick, persistent=True)
    # Without a window there is no event loop, and timers never fire.
    while bpy.app.background:
        server.run_next(patience=1.0)
