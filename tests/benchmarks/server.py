"""Fills a server with rooms, and times its nightly run beside bare checks and its reads under load."""

import argparse
import http.client
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

YARDSTICK = Path(__file__).parent.parent / "yardstick"
FLATS = 20
CLIENTS = 50
ROOMS_IN_A_PROJECT = 50
# Each client asks again the moment that it has its answer.
LOAD = """
local requests, turn = {}, 0
init = function()
  for token, path in io.open("%s"):read("*a"):gmatch("(%%S+) (%%S+)") do
    local headers = {Authorization = "Bearer " .. token, ["Accept-Encoding"] = "gzip"}
    requests[#requests + 1] = wrk.format("GET", path, headers)
  end
end
request = function() turn = turn %% #requests + 1; return requests[turn] end
done = function(summary, latency)
  local failed = summary.errors.status + summary.errors.timeout + summary.errors.read
  print(("=%%d reads a second, median %%.1f ms, p99 %%.1f ms, %%d failed"):format(
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3, failed))
end
"""


class Api:
    def __init__(self, link: str) -> None:
        self.host, self.cookie = link.split("/")[2], ""
        owner = {"secret": link.split("#")[1], "name": "Owner", "email": "a@example.com", "password": "long enough"}
        self.cookie = self.exchange("POST", "/api/v1/links/redeem", json.dumps(owner).encode())[1]["set-cookie"]

    def exchange(self, method: str, path: str, body: bytes | None = None, coding: str = "identity") -> Any:
        while True:
            connection = http.client.HTTPConnection(self.host)
            headers = {"cookie": self.cookie.split(";")[0], "x-roomgate": "1", "content-type": "application/json"}
            connection.request(method, path, body, headers | {"accept-encoding": coding})
            response = connection.getresponse()
            content = response.read()
            if response.status < 300:
                return content, response.headers
            if response.status != 429:
                raise SystemExit(f"{method} {path}: {response.status} {content!r}")
            time.sleep(0.2)

    def get(self, path: str) -> Any:
        return json.loads(self.exchange("GET", f"/api/v1{path}")[0])

    def send(self, path: str, body: Any, method: str = "POST") -> Any:
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        return json.loads(self.exchange(method, f"/api/v1{path}", content)[0])


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def await_checks(api: Api, projects: list[str]) -> None:
    for project in projects:
        for room in api.get(f"{project}/rooms?limit=500")["items"]:
            runs = f"{project}/revisions/{room['revision']}/runs"
            while any(run["kind"] == "check" and not run["finished_at"] for run in api.get(runs)["items"]):
                time.sleep(0.2)


def fill(api: Api, flats: list[Path], rooms: int, revisions: int) -> list[str]:
    """Returns the projects' paths. A room's revisions go round the flats."""

    def project(first: int) -> str:
        path = f"/projects/{api.send('/projects', {'name': f'Project {first}'})['id']}"
        hashes = [api.send(f"{path}/files", flat.read_bytes())["hash"] for flat in flats]
        for revision in range(revisions):
            for room in range(first, min(first + ROOMS_IN_A_PROJECT, rooms)):
                model = {"role": "model", "path": "flat.glb", "hash": hashes[(room + revision + 1 - revisions) % FLATS]}
                api.send(f"{path}/revisions", {"room": f"Room {room}", "files": [model]})
        return path

    with ThreadPoolExecutor(2) as pool:
        projects = list(pool.map(project, range(0, rooms, ROOMS_IN_A_PROJECT)))
    await_checks(api, projects)
    return projects


def night(api: Api) -> None:
    begun = api.send("/nights", None)
    while not api.get("/nights?limit=1")["items"][0]["finished_at"]:
        time.sleep(0.1)
    digest = api.get(f"/nights/{begun['id']}")
    assert digest["passed"] + digest["failed"] == digest["rooms"], digest


def load_script(api: Api, projects: list[str], folder: Path) -> Path:
    """What the dashboard, a project's page and a review ask for, spread over all rooms."""
    tokens = [api.send("/me/tokens", {"label": "load"})["secret"] for _ in range(CLIENTS)]
    paths = []
    for project in projects:
        for room in api.get(f"{project}/rooms?limit=500")["items"]:
            revision = f"{project}/revisions/{room['revision']}"
            paths += ["/projects", "/me/waiting?limit=6", project, f"{project}/rooms", f"{project}/audit"]
            paths += [f"{project}/rooms/{room['id']}/revisions", revision]
            paths += [f"{revision}/{part}" for part in ("runs", "decisions", "comments", "review", "report.json")]
    random.Random(1).shuffle(paths)
    lines = (f"{tokens[index % CLIENTS]} /api/v1{path}\n" for index, path in enumerate(paths))
    (folder / "requests").write_text("".join(lines))
    (folder / "load.lua").write_text(LOAD % (folder / "requests"))
    return folder / "load.lua"


def reads(api: Api, script: Path) -> str:
    command = ["wrk", "--threads=1", f"--connections={CLIENTS}", "--duration=10", f"--script={script}"]
    return subprocess.check_output([*command, f"http://{api.host}"], text=True).split("=")[-1].strip()


def app_size(api: Api, coding: str) -> int:
    page = api.exchange("GET", "/")[0].decode()
    loaded_later = ["/portal.js", "/portal_bg.wasm", "/gate-worker.js", "/gate_wasm.js", "/gate_wasm_bg.wasm"]
    files = ["/", *re.findall(r'(?:href|src)="(/[^"]+)"', page), *loaded_later]
    return sum(len(api.exchange("GET", file, coding=coding)[0]) for file in files)


def measure(roomgate: str, link: str, flats: list[Path], rooms: int, revisions: int) -> None:
    api, folder = Api(link), flats[0].parent
    print(f"the app with its gate: {app_size(api, 'br'):,} bytes with Brotli, {app_size(api, 'gzip'):,} with gzip")
    projects = fill(api, flats, rooms, revisions)
    print(f"{rooms * revisions:,} revisions of {rooms:,} rooms are stored", flush=True)

    def check(room: int) -> None:
        subprocess.run([roomgate, "check", "--json", flats[room % FLATS]], stdout=subprocess.DEVNULL)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        bare = timed(lambda: list(pool.map(check, range(rooms)))) / rooms * 1000
    print(f"bare checks, as many at once as the server runs: {bare:.1f} ms a room")
    for title in ("a night on which every room has a new model", "a night on which nothing has changed"):
        each = timed(lambda: night(api)) / rooms * 1000
        print(f"{title}: {each:.1f} ms a room, which adds {each - bare:.1f} ms", flush=True)

    script = load_script(api, projects, folder)
    print(f"{CLIENTS} clients: {reads(api, script)}", flush=True)
    api.send("/nights", None)
    print(f"{CLIENTS} clients during a night: {reads(api, script)}")
    assert not api.get("/nights?limit=1")["items"][0]["finished_at"], "the night ended before the load did"
    await_checks(api, projects)

    environment = os.environ | {"ROOMGATE_TOKEN": api.send("/me/tokens", {"label": "push"})["secret"]}
    push = [roomgate, "push", "--project=Pushed", f"--url=http://{api.host}"]
    times = [timed(partial(subprocess.run, [*push, str(flat)], env=environment, capture_output=True)) for flat in flats]
    print(f"a push, to its verdict: {statistics.median(times) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--roomgate", required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rooms", type=int, default=1000)
    parser.add_argument("--revisions", type=int, default=10, help="of each room")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        flats = [Path(name) / f"flat-{args.seed + index}.glb" for index in range(FLATS)]
        for index, flat in enumerate(flats):
            make = [sys.executable, YARDSTICK / "make_scene.py", f"--seed={args.seed + index}", "-o", flat]
            subprocess.run([str(word) for word in make], check=True, stdout=subprocess.DEVNULL)
        # Pictures are made once for a revision, and are no part of a night.
        serve = [
            args.roomgate,
            "serve",
            f"--data={name}/data",
            "--listen=127.0.0.1:0",
            "--queues=gate",
            "--nightly=off",
        ]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                measure(args.roomgate, next(iter(server.stdout or ())).strip(), flats, args.rooms, args.revisions)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
