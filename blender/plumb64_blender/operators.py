"""The panel's buttons."""

from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, IntProperty, StringProperty
from mathutils import Vector

from . import faces, fast64_rooms, model, pull
from .client import Document, Problem
from .geometry import transformed
from .model import Model
from .session import current

# In the game's units: the least that the view takes in.
NEIGHBOURHOOD = 300.0


class Button:
    """Whatever goes wrong becomes a line in the panel."""

    def press(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            self.press(context)
        except Problem as problem:
            current.complain(str(problem))
            return {"CANCELLED"}
        return {"FINISHED"}


def point_words(point: Vector) -> list[str]:
    return [f"{coordinate:.2f}" for coordinate in point]


def frame(context: Any, points: list[Vector], unit: float) -> None:
    centre = sum(points, Vector()) / len(points)
    reach = max(NEIGHBOURHOOD * unit, *((point - centre).length for point in points))
    for area in context.screen.areas if context.screen else []:
        if area.type == "VIEW_3D":
            view = area.spaces.active.region_3d
            view.view_location, view.view_distance = centre, 3 * reach


def show_triangles(context: Any, shown: Model, triangles: list[int], places: list[list[float]]) -> None:
    missing = faces.select(shown, triangles) if triangles else 0
    to_world = shown.to_game.inverted()
    corners = places or shown.points[shown.triangles[triangles].ravel()]
    frame(context, [Vector(point) for point in transformed(np.array(corners), to_world)], to_world.median_scale)
    if missing:
        current.say(f"{missing} of its triangles have no face to select: a modifier made them, or they have changed.")


def finding_at(index: int) -> tuple[Model, Document]:
    if current.checked is None or not 0 <= index < len(current.findings):
        raise Problem("Choose a finding first.")
    return current.checked, current.findings[index]


class Connect(Button, bpy.types.Operator):
    """Start or end plumb64, which finds the emulator and shows where Link is"""

    bl_idname, bl_label = "plumb64.connect", "Connect"

    def press(self, _context: Any) -> None:
        if current.client:
            current.disconnect()
        else:
            current.connected()
        current.say()


class ToggleLive(Button, bpy.types.Operator):
    """While this is on, each change to the collision goes into the scene that is in play"""

    bl_idname, bl_label = "plumb64.live", "Live"

    def press(self, _context: Any) -> None:
        if current.live:
            current.live = None
        else:
            current.go_live()
        current.say()


class Check(Button, bpy.types.Operator):
    """Find the faults of this collision. It needs no game"""

    bl_idname, bl_label = "plumb64.check", "Check"
    explores: BoolProperty(description="Walk the level too, from its spawns or else from the 3D cursor")
    from_cursor: BoolProperty(description="Walk from the 3D cursor, whatever spawns there are")

    def press(self, context: Any) -> None:
        checked, body = current.gatherer.gather(context.scene), context.scene.plumb64.body
        if checked.is_fast64:
            checked.mesh |= fast64_rooms.contents(context.scene, checked.to_game)
        words = ["explore", "--as", body] if self.explores else ["check"]
        words += ["--game", "oot" if body in ("adult", "child") else "mm"]
        if self.explores and (self.from_cursor or not checked.mesh.get("spawns")):
            # The cursor may lie a hair under the floor that it was put on.
            words += ["--from", *point_words(checked.to_game @ context.scene.cursor.location + Vector((0, 2, 0)))]
        current.connected().send(words, checked.mesh, lambda answer: current.show_findings(checked, answer))
        current.say("Looking.")


class Show(Button, bpy.types.Operator):
    """Select this finding's faces, and look at them"""

    bl_idname, bl_label, bl_options = "plumb64.show", "Show", {"INTERNAL"}
    index: IntProperty()

    def press(self, context: Any) -> None:
        if len(current.findings) <= self.index < len(current.entries()):
            to_world = model.to_game(context.scene).inverted()
            place = to_world @ Vector(current.entries()[self.index]["position"])
            return frame(context, [place], to_world.median_scale)
        checked, finding = finding_at(self.index)
        is_at_a_place = "route" in finding or not finding["sent_triangles"]
        at_fault = (finding["caused_by"] or finding)["sent_triangles"]
        show_triangles(context, checked, at_fault, [finding["position"]] if is_at_a_place else [])


class Turn(Button, bpy.types.Operator):
    """Make this finding's faces face the other way"""

    bl_idname, bl_label, bl_options = "plumb64.turn", "Turn It Over", {"UNDO"}

    def press(self, context: Any) -> None:
        checked, finding = finding_at(context.window_manager.plumb64_row)
        meshes = faces.EditableMeshes(checked)
        flipped = finding["caused_by"] or finding
        unmapped = pull.flip(meshes, flipped["sent_triangles"])
        meshes.save()
        if not unmapped:
            # Another leak may have the same cause, and must not turn it back.
            current.findings = [found for found in current.findings if (found["caused_by"] or found) is not flipped]
            current.fill_list()
            context.window_manager.plumb64_row = -1
        current.say(*(unmapped or ["It is turned over."]))


class Warp(Button, bpy.types.Operator):
    """Move Link to the 3D cursor"""

    bl_idname, bl_label = "plumb64.warp", "Warp to Cursor"

    def press(self, context: Any) -> None:
        place = model.to_game(context.scene) @ context.scene.cursor.location
        current.say("Link is at the cursor.", *current.choose_game().ask(["warp", *point_words(place)])["notes"])


class SelectUnderfoot(Button, bpy.types.Operator):
    """Select the face that is under Link"""

    bl_idname, bl_label = "plumb64.underfoot", "Select Under Link"

    def press(self, context: Any) -> None:
        sent = current.gatherer.gather(context.scene)
        triangle = current.connected().ask(["underfoot"], sent.mesh)["triangle"]
        current.say(f"He is on {sent.part_of_triangle(triangle).name}.")
        show_triangles(context, sent, [triangle], [])


class Pull(Button, bpy.types.Operator):
    """Make the flips, moved vertices and surface changes that the game has in this mesh too"""

    bl_idname, bl_label, bl_options = "plumb64.pull", "Pull Edits", {"UNDO"}

    def press(self, context: Any) -> None:
        sent = current.gatherer.gather(context.scene)
        pulled = current.connected().ask(["pull"], sent.mesh)
        surfaces = sum(len(surface["triangles"]) for surface in pulled["surfaces"])
        unmapped = pull.apply(sent, pulled)
        counts = f"Triangles flipped: {len(pulled['flipped'])}. Vertices moved: {len(pulled['moved'])}."
        current.say(f"{counts} Surfaces changed: {surfaces}.", *(f"Not pulled: {line}" for line in unmapped))


class OpenPlaytest(Button, bpy.types.Operator):
    """Show the incidents of a playtest's log. With a game running, those of the scene in play"""

    bl_idname, bl_label = "plumb64.playtest", "Open Playtest"
    filepath: StringProperty(subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.plog", options={"HIDDEN"})

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def press(self, _context: Any) -> None:
        current.connected().send(["report", "--json", "--", bpy.path.abspath(self.filepath)], None, on_report)


def on_report(answer: Document) -> None:
    if "error" in answer:
        return current.complain(answer["error"])
    incidents = answer["result"]["incidents"]
    if current.scene:
        incidents = [incident for incident in incidents if incident["scene_id"] == current.scene["scene_id"]]
    current.show_incidents(incidents)
    current.say(f"Incidents: {len(incidents)} of the log's {len(answer['result']['incidents'])}.")


register, unregister = bpy.utils.register_classes_factory(
    (Connect, ToggleLive, Check, Show, Turn, Warp, SelectUnderfoot, Pull, OpenPlaytest)
)
