"""How the panel looks."""

import json
import textwrap
from pathlib import Path
from typing import Any

import bpy

from . import job

ICONS = {"error": "CANCEL", "warning": "ERROR"}
PIXELS_PER_LETTER = 7


def paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "NONE") -> None:
    """Labels do not wrap by themselves."""
    letters = max(16, int(context.region.width / context.preferences.system.ui_scale - 70) // PIXELS_PER_LETTER)
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, letters)):
        column.label(text=line, icon=icon if number == 0 or icon == "NONE" else "BLANK1", translate=False)


class FindingsList(bpy.types.UIList):
    bl_idname = "ROOMGATE_UL_findings"

    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        data: Any,
        item: Any,
        icon: int,
        active_data: Any,
        active_property: str,
    ) -> None:
        symbol = "DOT" if item.is_listed_under else ICONS[item.severity]
        layout.label(text=item.name, icon=symbol, translate=False)


class Panel(bpy.types.Panel):
    bl_idname = "ROOMGATE_PT_review"
    bl_label = "roomgate"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "roomgate"

    def draw(self, context: bpy.types.Context) -> None:
        layout, review = self.layout, context.window_manager.roomgate
        row = layout.row()
        row.scale_y = 1.5
        if job.running:
            row.operator("roomgate.cancel", icon="X")
        else:
            row.operator("roomgate.check", icon="VIEWZOOM")
        paragraph(layout, context, review.message, review.icon)
        if review.findings:
            rows = min(len(review.findings), 12)
            layout.template_list(FindingsList.bl_idname, "", review, "findings", review, "chosen", rows=rows)
        if 0 <= review.chosen < len(review.findings):
            finding = json.loads(review.findings[review.chosen].reported)
            paragraph(layout.box(), context, finding.get("summary") or finding["message"])
        layout.operator("roomgate.export", icon="EXPORT", text="Export rooms…")


class PortalPanel(bpy.types.Panel):
    bl_idname = "ROOMGATE_PT_portal"
    bl_parent_id = Panel.bl_idname
    bl_label = "Portal"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.prop(context.scene.roomgate_destination, "project")
        layout.prop(context.scene.roomgate_destination, "room", placeholder=Path(bpy.data.filepath).stem)
        row = layout.row()
        row.enabled = not job.running
        row.operator("roomgate.push", icon="EXPORT")
        row.operator("roomgate.pull", icon="IMPORT")
        layout.operator("roomgate.open_in_portal", icon="URL")
