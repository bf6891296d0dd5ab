"""The tab in the 3D viewport's sidebar. Only its last panel changes in height, so no button ever moves."""

import textwrap
from typing import Any

import bpy

from . import actor_panel, model
from .client import Document
from .session import current
from .wording import sentence

# Pixels, at an interface scale of 1.
LETTER_WIDTH = 6.0
MARGINS = 50
MOST_LINES = 12
HEADLINE_LINES = 2
ROWS = 4


def wrapped(context: Any, words: str, most: int) -> list[str]:
    letters = (context.region.width / context.preferences.system.ui_scale - MARGINS) / LETTER_WIDTH
    return textwrap.wrap(words, max(int(letters), 16), max_lines=most, placeholder="…")


def draw_lines(layout: Any, lines: list[str], is_alert: bool) -> None:
    column = layout.column(align=True)
    column.alert, column.scale_y = is_alert, 0.75
    for line in lines:
        column.label(text=line, translate=False)


def story_of(entry: Document) -> str:
    """Of a finding, or of an incident."""
    if diagnosis := entry.get("diagnosis"):
        return sentence(f"{diagnosis['message']} {diagnosis['remedy']}")
    return sentence(entry.get("message") or entry.get("note") or entry.get("cause") or entry["kind"])


def game_status() -> str:
    if not current.wants_game:
        return "Not connected"
    if current.scene is None:
        return "Waiting for the game"
    name = current.scene["scene_name"] or f"scene 0x{current.scene['scene_id']:02X}"
    return f"Paused in {name}" if current.is_paused() else f"In {name}"


def game_lines() -> list[str]:
    live, scene = current.live, current.scene
    if not current.wants_game:
        return []
    if scene is None:
        return [current.why_no_scene] if current.why_no_scene else []
    lines = [sentence(f"The game is paused. {current.pause_advice}")] if current.is_paused() else []
    if live and live.scene_id not in (None, scene["scene_id"]):
        lines.append(f"Live waits for scene 0x{live.scene_id:02X}.")
    return lines


def paragraphs(context: Any) -> list[tuple[str, bool]]:
    """All that there is to say, each with whether it is trouble."""
    found = [(line, current.has_failed) for line in current.lines]
    found += [(line, False) for line in game_lines()]
    if current.live:
        found += [(sentence(status.words), status.is_trouble) for status in current.live.statuses]
    if entry := current.chosen():
        found.append((story_of(entry), False))
    if review := current.review:
        found += [(review.problem, True)] if review.problem else []
        found += [(line, True) for line in (review.held.warnings if review.held else [])[:MOST_LINES]]
        found += [(line, False) for line in review.details]
    statuses = sorted(actor_panel.statuses(context), key=lambda status: not status.is_trouble)
    return found + [(sentence(status.words), status.is_trouble) for status in statuses[:MOST_LINES]]


class PLUMB64_UL_entries(bpy.types.UIList):
    def draw_item(
        self, _context: Any, layout: Any, _data: Any, item: Any, _icon: Any, _active: Any, _name: Any, index: int
    ) -> None:
        """A list tells of no click on the row that is chosen already, so each is a button."""
        layout.operator("plumb64.show", text=item.name, icon=item.icon, emboss=False, translate=False).row = index


class PLUMB64_PT_panel(bpy.types.Panel):
    bl_label = bl_category = "plumb64"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: Any) -> None:
        column, settings = self.layout.column(), context.scene.plumb64
        column.prop(settings, "collection", text="")
        if model.uses_fast64(context.scene):
            column.prop(context.scene, "ootSceneExportObj", text="fast64")
        else:
            column.prop(settings, "scale")
        self.draw_searches(context)
        words, is_bad = current.review.headline() if current.review else ("Press Explore to find leaks.", False)
        lines = wrapped(context, words, HEADLINE_LINES)
        draw_lines(self.layout, lines + [""] * (HEADLINE_LINES - len(lines)), is_bad)
        manager = context.window_manager
        self.layout.template_list(
            "PLUMB64_UL_entries", "", manager, "plumb64_rows", manager, "plumb64_row", rows=ROWS, maxrows=ROWS
        )
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.operator("plumb64.replay", icon="PLAY")
        row.operator("plumb64.mend", icon="MODIFIER")
        row = column.row(align=True)
        row.operator("plumb64.accept", icon="CHECKMARK")
        row.operator("plumb64.list_all", text="", icon="LOOP_BACK")

    def draw_searches(self, context: Any) -> None:
        search = current.review.search[:2] if current.review else None
        row = self.layout.row(align=True)
        for text, explores, from_cursor in (("Check", False, False), ("Explore", True, False), ("", True, True)):
            icon, is_on = "NONE" if text else "PIVOT_CURSOR", search == (explores, from_cursor)
            button = row.operator("plumb64.check", text=text, icon=icon, depress=is_on)
            button.explores, button.from_cursor = explores, from_cursor
        row.separator()
        row.prop(context.scene.plumb64, "body", text="")


class PLUMB64_PT_game(bpy.types.Panel):
    bl_label, bl_category, bl_order = "Game", "plumb64", 1
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, _context: Any) -> None:
        column = self.layout.column(align=True)
        column.label(text=game_status(), translate=False)
        row = column.row(align=True)
        row.operator("plumb64.connect", depress=current.wants_game)
        row.operator("plumb64.live", depress=current.live is not None)
        row.operator("plumb64.overlay", depress=current.has_overlay)
        has_game = current.wants_game and current.scene is not None
        for names in (("warp", "underfoot"), ("pull", "playtest")):
            row = column.row(align=True)
            for name in names:
                cell = row.row(align=True)
                cell.enabled = has_game or name == "playtest"
                cell.operator(f"plumb64.{name}")


class PLUMB64_PT_details(bpy.types.Panel):
    bl_label, bl_category, bl_order = "Details", "plumb64", 3
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: Any) -> None:
        for words, is_trouble in paragraphs(context):
            draw_lines(self.layout, wrapped(context, words, MOST_LINES), is_trouble)


register, unregister = bpy.utils.register_classes_factory(
    (PLUMB64_UL_entries, PLUMB64_PT_panel, PLUMB64_PT_game, actor_panel.PLUMB64_PT_actors, PLUMB64_PT_details)
)
