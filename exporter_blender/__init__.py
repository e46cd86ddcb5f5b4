"""roomgate for Blender. It exports, renders and applies edits; all measuring is done by the `roomgate` binary."""


def register() -> None:
    # Imported here, since the status port runs from this package in a process that has no bpy.
    from . import panel

    panel.register()


def unregister() -> None:
    from . import panel

    panel.unregister()
