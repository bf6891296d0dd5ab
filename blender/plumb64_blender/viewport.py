"""Link, the findings, their routes and the floor that he does not reach, drawn over the 3D viewport."""

import itertools
import math
from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from . import labels, model
from .client import Document, Problem
from .geometry import Array
from .labels import Colour
from .session import current
from .wording import sentence

COLOURS: dict[str, Colour] = {"error": (0.9, 0.22, 0.23), "warning": (0.88, 0.65, 0.15)}
INCIDENT: Colour = (0.78, 0.49, 1.0)
ROUTE: Colour = (1.0, 0.91, 0.66)
LINK: Colour = (0.25, 0.95, 0.35)
UNREACHED = (0.15, 0.35, 1.0, 0.45)
MOST_MARKS = 300
# In the game's units: how far a tint lies above its floor, so that the floor does not show through.
LIFT = 1.5

# In the game's units, about the origin, as pairs of ends. He faces +z.
PIN_HEIGHT = 60
PIN_TOP = [(x, PIN_HEIGHT, z) for x, z in ((-12, 0), (0, -12), (12, 0), (0, 12))]
PIN = [end for k in range(4) for end in ((0, 0, 0), PIN_TOP[k], PIN_TOP[k], PIN_TOP[k - 1])]
FIGURE = [
    *((-9, 0, 0), (0, 26, 0), (9, 0, 0), (0, 26, 0), (0, 26, 0), (0, 46, 0)),
    *((-14, 28, 0), (0, 42, 0), (14, 28, 0), (0, 42, 0)),
    *((0, 46, 0), (-6, 52, 0), (-6, 52, 0), (0, 60, 0), (0, 60, 0), (6, 52, 0), (6, 52, 0), (0, 46, 0)),
    *((0, 0, 0), (0, 0, 40), (0, 0, 40), (-8, 0, 28), (0, 0, 40), (8, 0, 28)),
]

handles: list[Any] = []
# The corners that were last tinted, and their batch. There is at most one.
tints: list[tuple[Array, Any]] = []


def builtin_shader(name: str) -> Any:
    return gpu.shader.from_builtin(name if bpy.app.version >= (4, 0) else f"3D_{name}")


def draw_unreached(corners: Array, to_world: Matrix) -> None:
    shader = builtin_shader("UNIFORM_COLOR")
    if not tints or tints[0][0] is not corners:
        lifted = (corners + np.array([0, LIFT, 0])).astype(np.float32)
        tints[:] = [(corners, batch_for_shader(shader, "TRIS", {"pos": lifted}))]
    shader.bind()
    shader.uniform_float("color", UNREACHED)
    gpu.state.depth_test_set("LESS_EQUAL")
    with gpu.matrix.push_pop():
        gpu.matrix.multiply_matrix(to_world)
        tints[0][1].draw(shader)
    gpu.state.depth_test_set("NONE")


def draw_lines(ends: list[Any], matrix: Matrix, colour: Colour) -> None:
    shader = builtin_shader("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", 2.5 * bpy.context.preferences.system.ui_scale)
    shader.uniform_float("color", (*colour, 1.0))
    batch_for_shader(shader, "LINES", {"pos": [matrix @ Vector(end) for end in ends]}).draw(shader)


def draw_entries(entries: list[Document], to_world: Matrix) -> None:
    pins: dict[Colour, list[Vector]] = {}
    for entry in entries[:MOST_MARKS]:
        ends = pins.setdefault(COLOURS.get(entry.get("severity", ""), INCIDENT), [])
        ends.extend(Vector(entry.get("pin") or entry["position"]) + Vector(end) for end in PIN)
    for colour, ends in pins.items():
        draw_lines(ends, to_world, colour)
    chosen = current.chosen() or {}
    way = chosen.get("route") or chosen.get("path") or []
    if len(way) > 1:
        draw_lines([end for pair in itertools.pairwise(way) for end in pair], to_world, ROUTE)


def from_game() -> Matrix | None:
    """None if nothing is to be drawn."""
    if not (current.review or current.wants_game or current.incidents):
        return None
    try:
        to_game = model.to_game(bpy.context.scene)
    except Problem:
        return None
    return to_game.inverted_safe() if bpy.context.space_data.overlay.show_overlays else None


def draw_shapes() -> None:
    if (to_world := from_game()) is None:
        return
    gpu.state.blend_set("ALPHA")
    if current.review and len(current.review.unreached):
        draw_unreached(current.review.unreached, to_world)
    draw_entries(current.entries(), to_world)
    if (reply := current.probe.reply) and len(reply.places) == 2:
        draw_lines(reply.places, to_world, labels.VERDICTS[reply.passes])
    if current.wants_game and current.player:
        facing = Matrix.Rotation(current.player["yaw"] / 0x8000 * math.pi, 4, "Y")
        draw_lines(FIGURE, to_world @ Matrix.Translation(current.player["position"]) @ facing, LINK)
    gpu.state.blend_set("NONE")


def draw_cause(incident: Document, to_world: Matrix) -> None:
    cause = (incident["diagnosis"] or {}).get("message") or incident["note"] or incident["kind"]
    labels.draw(to_world @ (Vector(incident["pin"]) + Vector((0, PIN_HEIGHT, 0))), [sentence(cause)], INCIDENT)


def draw_words() -> None:
    if (to_world := from_game()) is None:
        return
    chosen, reply = current.chosen(), current.probe.reply
    if chosen and "pin" in chosen:
        draw_cause(chosen, to_world)
    elif current.incidents and not reply:
        draw_cause(current.incidents[-1], to_world)
    if reply:
        middle = sum(reply.places, Vector()) / len(reply.places)
        labels.draw(to_world @ middle, reply.lines, labels.VERDICTS[reply.passes])


def register() -> None:
    for draw, moment in ((draw_shapes, "POST_VIEW"), (draw_words, "POST_PIXEL")):
        handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", moment))


def unregister() -> None:
    tints.clear()
    while handles:
        bpy.types.SpaceView3D.draw_handler_remove(handles.pop(), "WINDOW")
