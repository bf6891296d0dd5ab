"""The buttons that look for findings, and those for the chosen one."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from mathutils import Vector

from . import framing, mends, model
from .buttons import Button, show_triangles
from .client import Document, Problem
from .review import Review
from .session import current

# In seconds. Its proof walks the level again for each repair that is tried.
LONGEST_MEND = 300.0
VIEW_EVENTS = ("MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM")


def chosen_finding() -> tuple[Review, Document]:
    finding = current.chosen()
    if current.review is None or finding is None or "id" not in finding:
        raise Problem("Choose a finding first.")
    if not current.review.is_current():
        raise Problem("The mesh has changed. Its findings come in a moment.")
    return current.review, finding


class FindingButton(Button):
    @classmethod
    def poll(cls, _context: Any) -> bool:
        return "id" in (current.chosen() or {})


class Check(Button, bpy.types.Operator):
    bl_idname, bl_label = "plumb64.check", "Check"
    explores: BoolProperty()
    from_cursor: BoolProperty()

    @classmethod
    def description(cls, _context: Any, button: Any) -> str:
        if button.from_cursor:
            return "Explore from the 3D cursor, whatever spawns there are"
        if button.explores:
            return "Walk the level from its spawns, or else from the 3D cursor, and again after each change"
        return "Find faulty faces with no walk, now and after each change"

    def press(self, _context: Any) -> None:
        current.say()
        search = current.review and current.review.search
        if search and not self.from_cursor and (search.explores, search.from_cursor) == (self.explores, False):
            current.end_review()
        else:
            current.begin_review(self.explores, self.from_cursor)


class Show(Button, bpy.types.Operator):
    """Select this finding's faces, and look at them"""

    bl_idname, bl_label, bl_options = "plumb64.show", "Show", {"INTERNAL", "UNDO"}
    row: IntProperty()

    def press(self, context: Any) -> None:
        current.chosen_row = self.row
        entry, checked = current.chosen(), current.review and current.review.checked
        if entry and "pin" in entry:
            to_world = model.to_game(context.scene).inverted()
            framing.frame(context, [to_world @ Vector(entry["pin"])], to_world.median_scale)
        elif entry and checked:
            is_at_a_place = "route" in entry or not entry["sent_triangles"]
            at_fault = (entry["caused_by"] or entry)["sent_triangles"]
            show_triangles(context, checked, at_fault, entry["position"] if is_at_a_place else None)


class Replay(FindingButton, bpy.types.Operator):
    """Have Link play this leak or clip in the running game"""

    bl_idname, bl_label = "plumb64.replay", "Show Me"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return (current.chosen() or {}).get("rule") in ("leak", "clip")

    def press(self, _context: Any) -> None:
        review, finding = chosen_finding()
        assert review.sent
        current.choose_game().send(["replay", finding["id"], *review.sent.options], review.sent.mesh, on_replayed)
        current.say("Link tries it as soon as the game runs. Watch the game's window.")


def on_replayed(answer: Document) -> None:
    if "error" in answer:
        return current.complain(answer["error"].partition(" could not be tried: ")[2] or answer["error"])
    replay = answer["result"]["replays"][0]
    if replay["verdict"] == "happened":
        diagnosis = (replay["incident"] or {}).get("diagnosis")
        current.say(f"It happened in the game. {diagnosis['message'] if diagnosis else ''}")
    else:
        current.say(f"It did not happen in the game: {replay['reason']}")


class Mend(FindingButton, bpy.types.Operator):
    """Make the smallest change to the mesh that is proved to end this finding"""

    bl_idname, bl_label, bl_options = "plumb64.mend", "Mend", {"UNDO"}

    def press(self, context: Any) -> None:
        review, finding = chosen_finding()
        self.make(context, review, current.connected().ask(["model", "mend", finding["id"]], patience=LONGEST_MEND))

    def invoke(self, context: Any, _event: Any) -> set[str]:
        return self.attempt(lambda: self.begin(context), "RUNNING_MODAL")

    def begin(self, context: Any) -> None:
        """It takes all input meanwhile, so that the mesh stays the one that the mend is for."""
        self.review, finding = chosen_finding()
        self.client = current.connected()
        self.answers: list[Document] = []
        self.client.send(["model", "mend", finding["id"]], None, self.answers.append)
        self.timer = context.window_manager.event_timer_add(0.05, window=context.window)
        context.window_manager.modal_handler_add(self)
        current.say("Working out a mend. Esc gives up.")

    def modal(self, context: Any, event: Any) -> set[str]:
        is_given_up = event.type == "ESC" or current.client is not self.client
        if not (self.answers or is_given_up):
            return {"PASS_THROUGH" if event.type in VIEW_EVENTS else "RUNNING_MODAL"}
        context.window_manager.event_timer_remove(self.timer)
        return self.attempt(lambda: self.finish(context))

    def finish(self, context: Any) -> None:
        if not self.answers or "error" in self.answers[0]:
            raise Problem(self.answers[0]["error"] if self.answers else "Nothing was mended.")
        self.make(context, self.review, self.answers[0]["result"])

    def make(self, context: Any, review: Review, result: Document) -> None:
        if not result["mended"]:
            raise Problem(f"Nothing was mended: {result['not_mended'][0]['reason']}")
        assert review.checked
        current.say(*mends.apply(context.scene, review.checked, result["mended"][0]), *result["notes"])
        current.notice_change()


class Accept(FindingButton, bpy.types.Operator):
    """List this finding no more. That is kept in the project's baseline, or with no project in this file"""

    bl_idname, bl_label, bl_options = "plumb64.accept", "This Is Intended", {"UNDO"}
    reason: StringProperty(name="Why", description="For whoever reads the baseline", options={"SKIP_SAVE"})

    def invoke(self, context: Any, _event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def press(self, context: Any) -> None:
        _, finding = chosen_finding()
        result = current.connected().ask(["model", "accept", finding["id"], f"--reason={self.reason}"])
        if "baseline" in result:
            context.scene.plumb64.baseline = result["baseline"]
            current.notice_change()
            current.say("It is kept as intended in this file.")
        else:
            current.say(f"It is kept as intended in {result['accepted'][0]['baseline']}", *result["notes"])


class ListAll(Button, bpy.types.Operator):
    """List again all the findings that this file keeps as intended"""

    bl_idname, bl_label, bl_options = "plumb64.list_all", "List All Again", {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.plumb64.baseline)

    def press(self, context: Any) -> None:
        context.scene.plumb64.baseline = ""
        current.notice_change()
        current.say()


register, unregister = bpy.utils.register_classes_factory((Check, Show, Replay, Mend, Accept, ListAll))
