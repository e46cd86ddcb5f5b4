"""Times close-ups beside Cycles, the export beside Blender's own, and the status port during a render."""

import argparse
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

YARDSTICK = Path(__file__).parent.parent / "yardstick"
VIEWS = 25


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def output(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return done.stdout


def closeups(roomgate: str, flat: Path) -> None:
    objects = json.loads(output(roomgate, "check", "--json", flat))["objects"]
    names = [each["name"] for each in objects if each["class"] not in ("floor", "wall", "ceiling")]
    chosen = [f"--object={name}" for name in names[:: len(names) // VIEWS][:VIEWS]]
    command = [roomgate, "closeups", flat, "-o", flat.with_suffix(""), "--of", "objects", *chosen]
    said = output(*command).splitlines()[-3]
    builtin = seconds(lambda: output(*command, "--again"), 3)
    unchanged = seconds(lambda: output(*command), 3)
    cycles = seconds(lambda: output(*command, "--renderer", "cycles"))
    print(f"  {said.split(':')[0]}: built in {builtin:.2f} s, unchanged {unchanged:.2f} s, ", end="")
    print(f"Cycles {cycles:.0f} s, which is {cycles / builtin:.0f} times as long")


def command_server(roomgate: str, flat: Path) -> None:
    ports = ["--listen", "127.0.0.1:0", "--status-listen", "127.0.0.1:0"]
    command = [roomgate, "blender", "--work", f"{flat}.work", "--open", str(flat), *ports]
    environment = os.environ | {"ROOMGATE_BLENDER_TOKEN": ""}
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
    assert server.stdout
    said = dict(server.stdout.readline().split() for _ in range(3))

    def ask(kind: str, port: str = "commands", **params: Any) -> Any:
        host, number = said[port].split(":")
        with socket.create_connection((host, int(number))) as connection:
            connection.sendall(json.dumps({"type": kind, "params": params, "token": said["token"]}).encode())
            reply = json.loads(connection.makefile().readline())
        assert reply["status"] == "success", reply
        return reply["result"]

    try:
        own = "import time\nt = time.time()\nbpy.ops.export_scene.gltf(filepath='own.glb')\nprint(time.time() - t)"
        stock = min(float(ask("execute_code", code=own)["stdout"].split()[-1]) for _ in range(2))
        bare = seconds(lambda: ask("export", path="a.glb", materials="none"), 3)
        full = seconds(lambda: ask("export", path="a.glb"), 3)
        step = seconds(lambda: ask("execute_code", code="bpy.data.objects[0].location.z += 0.01"), 3)
        changes = seconds(lambda: ask("changes"), 3)
        print(f"  export {full:.2f} s, without materials {bare:.2f} s, Blender's own {stock:.2f} s")
        print(f"  a step with its save {step:.3f} s, the changes after it {changes:.3f} s")
        with ThreadPoolExecutor() as pool:
            camera = {"eye": [1, 1.5, 1], "target": [3, 1, 3], "lamp": [1, 2, 1]}
            render, waits = pool.submit(ask, "render", path="a.png", camera=camera), []
            while not render.done():
                waits.append(seconds(lambda: ask("status", "status")) * 1000)
                time.sleep(0.02)
            render.result()
        print(f"  status during a render: median {statistics.median(waits):.1f} ms, worst {max(waits):.1f} ms")
    finally:
        server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--roomgate", required=True)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--details", nargs="+", default=["low", "mid", "high"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for detail in options.details:
            flat = Path(folder) / f"{detail}.glb"
            output(sys.executable, YARDSTICK / "make_scene.py", "--seed", options.seed, "--detail", detail, "-o", flat)
            print(detail, flush=True)
            command_server(options.roomgate, flat)
            closeups(options.roomgate, flat)


if __name__ == "__main__":
    main()
