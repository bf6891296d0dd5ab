"""Link, the findings and their routes, drawn over the 3D viewport. Nothing is added to the scene."""

import itertools
import math
from typing import Any

import bpy
import gpu
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from . import model
from .client import Document, Problem
from .session import current

Colour = tuple[float, float, float]
COLOURS: dict[str, Colour] = {"error": (0.9, 0.22, 0.23), "warning": (0.88, 0.65, 0.15)}
INCIDENT: Colour = (0.78, 0.49, 1.0)
ROUTE: Colour = (1.0, 0.91, 0.66)
LINK: Colour = (0.25, 0.95, 0.35)
MOST_MARKS = 300

# In the game's units, about the origin, as pairs of ends. He faces +z.
PIN_TOP = [(-12, 60, 0), (0, 60, -12), (12, 60, 0), (0, 60, 12)]
PIN = [end for k in range(4) for end in ((0, 0, 0), PIN_TOP[k], PIN_TOP[k], PIN_TOP[k - 1])]
FIGURE = [
    *((-9, 0, 0), (0, 26, 0), (9, 0, 0), (0, 26, 0), (0, 26, 0), (0, 46, 0)),
    *((-14, 28, 0), (0, 42, 0), (14, 28, 0), (0, 42, 0)),
    *((0, 46, 0), (-6, 52, 0), (-6, 52, 0), (0, 60, 0), (0, 60, 0), (6, 52, 0), (6, 52, 0), (0, 46, 0)),
    *((0, 0, 0), (0, 0, 40), (0, 0, 40), (-8, 0, 28), (0, 0, 40), (8, 0, 28)),
]

handles: list[Any] = []


def draw_lines(ends: list[Any], matrix: Matrix, colour: Colour) -> None:
    shader = gpu.shader.from_builtin(
        "POLYLINE_UNIFORM_COLOR" if bpy.app.version >= (4, 0) else "3D_POLYLINE_UNIFORM_COLOR"
    )
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", 2.5 * bpy.context.preferences.system.ui_scale)
    shader.uniform_float("color", (*colour, 1.0))
    batch_for_shader(shader, "LINES", {"pos": [matrix @ Vector(end) for end in ends]}).draw(shader)


def draw_entries(entries: list[Document], to_world: Matrix) -> None:
    pins: dict[Colour, list[Vector]] = {}
    for entry in entries[:MOST_MARKS]:
        ends = pins.setdefault(COLOURS.get(entry.get("severity", ""), INCIDENT), [])
        ends.extend(Vector(entry["position"]) + Vector(end) for end in PIN)
    for colour, ends in pins.items():
        draw_lines(ends, to_world, colour)
    chosen = bpy.context.window_manager.plumb64_row
    if 0 <= chosen < len(entries):
        way = entries[chosen].get("route") or entries[chosen].get("path") or []
        if len(way) > 1:
            draw_lines([end for pair in itertools.pairwise(way) for end in pair], to_world, ROUTE)


def draw() -> None:
    if not (current.player or current.entries()) or not bpy.context.space_data.overlay.show_overlays:
        return
    try:
        to_world = model.to_game(bpy.context.scene).inverted_safe()
    except Problem:
        return
    gpu.state.blend_set("ALPHA")
    draw_entries(current.entries(), to_world)
    if current.player:
        facing = Matrix.Rotation(current.player["yaw"] / 0x8000 * math.pi, 4, "Y")
        draw_lines(FIGURE, to_world @ Matrix.Translation(current.player["position"]) @ facing, LINK)
    gpu.state.blend_set("NONE")


def register() -> None:
    handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(handles.pop(), "WINDOW")
