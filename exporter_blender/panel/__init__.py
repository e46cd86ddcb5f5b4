"""The artist's side panel in the 3D view."""

import bpy

from . import job, operators, portal, state, view

CLASSES = (
    state.Preferences,
    state.Destination,
    state.Finding,
    state.Review,
    operators.Check,
    operators.Export,
    operators.Cancel,
    operators.Show,
    portal.Push,
    portal.Pull,
    portal.Open,
    view.FindingsList,
    view.Panel,
    view.PortalPanel,
)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    # On the window manager, so that findings are not saved in the file and take no part in undo.
    bpy.types.WindowManager.roomgate = bpy.props.PointerProperty(type=state.Review)
    bpy.types.Scene.roomgate_destination = bpy.props.PointerProperty(type=state.Destination)
    bpy.app.handlers.load_pre.append(state.forget)


def unregister() -> None:
    job.cancel()
    bpy.app.handlers.load_pre.remove(state.forget)
    del bpy.types.WindowManager.roomgate, bpy.types.Scene.roomgate_destination
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
