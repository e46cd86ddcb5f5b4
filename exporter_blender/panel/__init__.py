"""The artist's side panel in the 3D view."""

import bpy

from . import job, operators, state, view

CLASSES = (
    state.Preferences,
    state.Finding,
    state.Review,
    operators.Check,
    operators.Export,
    operators.Cancel,
    operators.Show,
    view.FindingsList,
    view.Panel,
)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    # On the window manager, so that findings are not saved in the file and take no part in undo.
    bpy.types.WindowManager.roomgate = bpy.props.PointerProperty(type=state.Review)
    bpy.app.handlers.load_pre.append(state.forget)


def unregister() -> None:
    job.cancel()
    bpy.app.handlers.load_pre.remove(state.forget)
    del bpy.types.WindowManager.roomgate
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
