"""The tab in the 3D viewport's sidebar."""

import textwrap
from typing import Any

import bpy

from . import model
from .session import current

# Pixels, at an interface scale of 1.
LETTER_WIDTH = 6.5
MARGINS = 50
MOST_LINES = 12


def paragraph(context: Any, layout: Any, words: str, is_alert: bool = False) -> None:
    letters = (context.region.width / context.preferences.system.ui_scale - MARGINS) / LETTER_WIDTH
    column = layout.column(align=True)
    column.alert, column.scale_y = is_alert, 0.75
    for line in textwrap.wrap(words, max(int(letters), 16), max_lines=MOST_LINES):
        column.label(text=line, translate=False)


class PLUMB64_UL_entries(bpy.types.UIList):
    def draw_item(
        self, _context: Any, layout: Any, _data: Any, item: Any, _icon: Any, _active: Any, _name: Any
    ) -> None:
        layout.label(text=item.name, icon=item.icon, translate=False)


class PLUMB64_PT_panel(bpy.types.Panel):
    bl_label = bl_category = "plumb64"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.plumb64
        layout.prop(settings, "collection", text="")
        if model.uses_fast64(context.scene):
            layout.prop(context.scene, "ootSceneExportObj", text="fast64")
        else:
            layout.prop(settings, "scale")
        self.draw_game(context)
        for line in current.lines[:MOST_LINES]:
            paragraph(context, layout, line, current.has_failed)
        layout.separator()
        self.draw_findings(context)

    def draw_game(self, context: Any) -> None:
        box = self.layout.box()
        row = box.row(align=True)
        row.operator("plumb64.connect", depress=current.client is not None)
        row.operator("plumb64.live", depress=current.live is not None, icon="REC")
        paragraph(context, box, current.game_line)
        live, scene = current.live, current.scene
        if live and scene and live.scene_id not in (None, scene["scene_id"]):
            paragraph(context, box, f"Live waits for scene 0x{live.scene_id:02X}.")
        column = box.column(align=True)
        column.enabled = scene is not None
        column.operator("plumb64.warp", icon="PIVOT_CURSOR")
        column.operator("plumb64.underfoot", icon="FACESEL")
        column.operator("plumb64.pull", icon="IMPORT")

    def draw_findings(self, context: Any) -> None:
        layout, manager = self.layout, context.window_manager
        column = layout.column(align=True)
        row = column.row(align=True)
        for text, explores, from_cursor in (("Check", False, False), ("Explore", True, False), ("", True, True)):
            button = row.operator("plumb64.check", text=text, icon="NONE" if text else "PIVOT_CURSOR")
            button.explores, button.from_cursor = explores, from_cursor
        column.prop(context.scene.plumb64, "body", text="")
        layout.template_list("PLUMB64_UL_entries", "", manager, "plumb64_rows", manager, "plumb64_row", rows=5)
        if 0 <= manager.plumb64_row < len(current.entries()):
            entry = current.entries()[manager.plumb64_row]
            paragraph(context, layout, entry.get("message") or entry.get("note") or entry.get("cause") or "")
            if "id" in entry:
                layout.label(text=f"id {entry['id']}", translate=False)
            if (entry.get("caused_by") or entry).get("rule") == "flipped":
                layout.operator("plumb64.turn", icon="ARROW_LEFTRIGHT")
        layout.operator("plumb64.playtest", icon="FILEBROWSER")


register, unregister = bpy.utils.register_classes_factory((PLUMB64_UL_entries, PLUMB64_PT_panel))
