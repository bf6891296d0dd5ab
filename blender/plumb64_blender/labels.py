"""Words beside a point in the 3D viewport."""

import textwrap

import blf
import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

Colour = tuple[float, float, float]
# By whether Link passes.
VERDICTS: dict[bool | None, Colour] = {True: (0.55, 1.0, 0.6), False: (1.0, 0.55, 0.45), None: (0.9, 0.9, 0.9)}
BACKDROP = (0.05, 0.05, 0.05, 0.8)
FONT = 0
LETTERS = 48
# Pixels, at an interface scale of 1.
SIZE, LINE, MARGIN = 13, 17, 6


def draw_backdrop(left: float, bottom: float, width: float, height: float) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR" if bpy.app.version >= (4, 0) else "2D_UNIFORM_COLOR")
    corners = [(x, y) for x in (left, left + width) for y in (bottom, bottom + height)]
    gpu.state.blend_set("ALPHA")
    shader.bind()
    shader.uniform_float("color", BACKDROP)
    batch_for_shader(shader, "TRI_STRIP", {"pos": corners}).draw(shader)
    gpu.state.blend_set("NONE")


def draw(place: Vector, paragraphs: list[str], colour: Colour) -> None:
    """Above the place, and clear of the sidebar."""
    region, scale = bpy.context.region, bpy.context.preferences.system.ui_scale
    at = location_3d_to_region_2d(region, bpy.context.region_data, place)
    if at is None or not (0 <= at.x <= region.width and 0 <= at.y <= region.height):
        return
    lines = [line for words in paragraphs for line in textwrap.wrap(words, LETTERS)]
    blf.size(FONT, round(SIZE * scale))
    width = max(blf.dimensions(FONT, line)[0] for line in lines) + 2 * MARGIN * scale
    sidebar = next(other for other in bpy.context.area.regions if other.type == "UI")
    right = min(sidebar.x - region.x, region.width) if sidebar.width > 1 and sidebar.x > region.x else region.width
    left, bottom = max(min(at.x - width / 2, right - width), 0), at.y + 2 * MARGIN * scale
    draw_backdrop(left, bottom, width, (LINE * len(lines) + MARGIN) * scale)
    blf.color(FONT, *colour, 1.0)
    for row, line in enumerate(reversed(lines)):
        blf.position(FONT, left + MARGIN * scale, bottom + (MARGIN + 1 + LINE * row) * scale, 0)
        blf.draw(FONT, line)
