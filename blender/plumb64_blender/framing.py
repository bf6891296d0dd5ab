"""Turning the view to a place, from a side from which nothing hides it."""

import math
from typing import Any

from mathutils import Matrix, Vector

# In the game's units: the least that the view takes in, and how far a line of sight starts from the place.
NEIGHBOURHOOD = 300.0
CLEARANCE = 5.0
UP = Vector((0, 0, 1))
# Heights above the horizon, in degrees, the pleasantest first.
PITCHES = (40, 65, 15, 85, -20, -60)
# The cosine of the flattest angle at which a face is still seen well.
LEAST_FACING = 0.3


def directions(now: Vector) -> list[Vector]:
    """From the place towards the eye. The nearer to the present one, the earlier."""
    ahead = Vector((now.x, now.y, 0)).normalized() if now.xy.length > 1e-3 else Vector((0, -1, 0))
    found = [now]
    for pitch in map(math.radians, PITCHES):
        for turn in (0, 45, -45, 90, -90, 135, -135, 180):
            level = Matrix.Rotation(math.radians(turn), 3, "Z") @ ahead
            found.append(level * math.cos(pitch) + UP * math.sin(pitch))
    return found


def free_distance(context: Any, start: Vector, direction: Vector, most: float) -> float:
    """Objects that are shown as wires hide nothing."""
    depsgraph = context.evaluated_depsgraph_get()
    gone = 0.0
    while gone < most:
        origin = start + direction * gone
        is_hit, place, _, _, obj, _ = context.scene.ray_cast(depsgraph, origin, direction, distance=most - gone)
        if not is_hit:
            break
        gone += float((place - origin).length)
        if obj.display_type not in ("WIRE", "BOUNDS"):
            return gone
        gone += most / 1000
    return most


def best_view(
    context: Any, centre: Vector, front: Vector, now: Vector, distance: float, unit: float
) -> tuple[Vector, float]:
    """A direction, and how far back the eye can go in it, up to `distance`."""
    start, best = centre + front * CLEARANCE * unit, (now, 0.0)
    for direction in directions(now):
        if direction.dot(front) >= LEAST_FACING:
            free = free_distance(context, start, direction, distance)
            if free >= distance:
                return direction, distance
            best = max(best, (direction, 0.9 * free), key=lambda view: view[1])
    return best if best[1] > 0 else (now, distance)


def frame(context: Any, points: list[Vector], unit: float, front: Vector = UP) -> None:
    """`unit` is one of the game's in Blender's, and `front` the side that should be seen."""
    centre = sum(points, Vector()) / len(points)
    reach = max(NEIGHBOURHOOD * unit, *((point - centre).length for point in points))
    for area in context.screen.areas if context.screen else []:
        if area.type == "VIEW_3D":
            space = area.spaces.active
            view, now = space.region_3d, space.region_3d.view_rotation @ UP
            direction, distance = best_view(context, centre, front, now, 3 * reach, unit)
            if direction != now:
                view.view_rotation = direction.to_track_quat("Z", "Y")
            # Any other view sees from beyond all walls and roofs.
            view.view_perspective, view.view_location, view.view_distance = "PERSP", centre, distance
            space.clip_end = max(space.clip_end, 4 * distance)
