"""What the panel's buttons share."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from mathutils import Vector
from mathutils.geometry import normal

from . import faces, framing
from .client import Problem
from .geometry import transformed
from .model import Model
from .session import current


class Button:
    """Whatever goes wrong becomes a line in the panel, and in Blender's status bar."""

    def press(self, context: Any) -> None:
        raise NotImplementedError

    def attempt(self, work: Callable[[], None], outcome: str = "FINISHED") -> set[str]:
        try:
            work()
        except Problem as problem:
            current.complain(str(problem))
            cast(Any, self).report({"WARNING"}, current.lines[0])
            return {"CANCELLED"}
        return {outcome}

    def execute(self, context: Any) -> set[str]:
        return self.attempt(lambda: self.press(context))


def show_triangles(context: Any, shown: Model, triangles: list[int], place: list[float] | None = None) -> None:
    """Selects their faces. The view goes to `place`, or else to them."""
    missing = faces.select(shown, triangles) if triangles else 0
    to_world = shown.to_game.inverted()
    corners = np.array([place]) if place else shown.points[shown.triangles[triangles].ravel()]
    points = [Vector(point) for point in transformed(corners, to_world)]
    front = framing.UP if place else normal(points[:3])
    # A floor that faces down is still looked for from above.
    framing.frame(context, points, to_world.median_scale, framing.UP if abs(front.z) > 0.8 else front)
    if missing:
        current.say("Some of it has no face to select: a modifier made it, or it has changed.")
