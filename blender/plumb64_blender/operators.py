"""The buttons that are about the running game, and about playtests of it."""

from typing import Any

import bpy
from bpy.props import StringProperty

from . import model, pull
from .buttons import Button, show_triangles
from .client import Document
from .review import point_words
from .session import current


class Connect(Button, bpy.types.Operator):
    """Find the running game, and show where Link is"""

    bl_idname, bl_label = "plumb64.connect", "Connect"

    def press(self, _context: Any) -> None:
        if current.wants_game:
            current.disconnect()
            current.show_incidents([])
        else:
            current.choose_game()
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


class ToggleOverlay(Button, bpy.types.Operator):
    """Draw the collision in the game's own window"""

    bl_idname, bl_label = "plumb64.overlay", "Overlay"

    def press(self, _context: Any) -> None:
        def on_answer(answer: Document) -> None:
            if "error" in answer:
                current.has_overlay = False
                current.complain(answer["error"])

        current.choose_game().send(["overlay", "off" if current.has_overlay else "all"], None, on_answer)
        current.has_overlay = not current.has_overlay
        current.say()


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
        show_triangles(context, sent, [triangle])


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
    (Connect, ToggleLive, ToggleOverlay, Warp, SelectUnderfoot, Pull, OpenPlaytest)
)
