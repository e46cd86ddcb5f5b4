"""The entry for a Blender without a window, and for Python with the `bpy` module.

blender -b --factory-startup -P headless.py -- export room.blend -o room.glb
python headless.py serve --work DIR
"""

import argparse
import importlib
import json
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType


def module(name: str) -> ModuleType:
    """This file runs as a script, so it has to find its own package."""
    package = Path(__file__).resolve().parent
    sys.path[:] = [str(package.parent), *(entry for entry in sys.path if Path(entry).resolve() != package)]
    return importlib.import_module(f"{package.name}.{name}")


def export(options: argparse.Namespace) -> None:
    module("scene_file").load(options.file)
    manifest = module("export").Exporter().export(options.output, options.materials)
    options.output.with_suffix(".manifest.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")
    # Some versions of the bpy module crash while Python shuts down.
    os._exit(0)


def serve(options: argparse.Namespace) -> None:
    module("commands.server").serve(**{key: value for key, value in vars(options).items() if key != "run"})


def status_port(options: argparse.Namespace) -> None:
    module("commands.status_port").serve(options.work, options.listen)


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(prog="headless.py")
    commands = main.add_subparsers(required=True)

    command = commands.add_parser("export", help="write the whole scene as one .glb, with a manifest beside it")
    command.set_defaults(run=export)
    command.add_argument("file", type=Path)
    command.add_argument("-o", "--output", type=Path, required=True)
    command.add_argument("--materials", choices=["none", "approximate", "bake"], default="approximate")

    command = commands.add_parser("serve", help="run the command server")
    command.set_defaults(run=serve)
    command.add_argument("--work", type=Path, required=True, help="the only folder that file commands can reach")
    command.add_argument("--open", dest="first_scene", type=Path, help="the scene, until a step has been saved")
    command.add_argument("--listen", default="127.0.0.1:0")
    command.add_argument("--status-listen", default="127.0.0.1:0")
    command.add_argument("--supervised", action="store_true", help="read the token from stdin, and end with it")

    command = commands.add_parser("status-port")
    command.set_defaults(run=status_port)
    command.add_argument("work", type=Path)
    command.add_argument("listen")
    return main


def main() -> None:
    options = parser().parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else sys.argv[1:])
    try:
        options.run(options)
    except Exception as error:
        # Blender would print the traceback and then exit with 0.
        if not isinstance(error, module("refusal").Refusal):
            traceback.print_exc()
        print(f"roomgate: {error}", file=sys.stderr, flush=True)
        os._exit(2)


if __name__ == "__main__":
    main()
