"""All that the add-on knows, which is kept outside Blender's data, and the timer that keeps it current."""

import os
import traceback
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import fast64_actors, program
from .client import PROTOCOL, Client, Document, Problem
from .live_level import Live
from .live_moves import LiveMoves
from .model import Gatherer, Model, has_level
from .probe import Probe
from .review import Review, Search
from .wording import sentence

WHILE_LIVE = 0.01
OTHERWISE = 0.1
MOST_INCIDENTS = 200


@dataclass
class Session:
    client: Client | None = None
    gatherer: Gatherer = field(default_factory=Gatherer)
    # The level as it now is, once something has needed it.
    gathered: Model | None = None
    # Set once Check, Explore or Live has been pressed.
    review: Review | None = None
    probe: Probe = field(default_factory=Probe)
    live: Live | None = None
    moves: LiveMoves = field(default_factory=LiveMoves)
    # Until a button asks for the game, nothing is shown of it.
    wants_game: bool = False
    has_overlay: bool = False
    why_no_scene: str = ""
    pause_advice: str = ""
    scene: Document | None = None
    player: Document | None = None
    moving: list[Document] = field(default_factory=list)
    incidents: list[Document] = field(default_factory=list)
    chosen_row: int = -1
    # The outcome of the last thing that was done, and whether it failed.
    lines: list[str] = field(default_factory=list)
    has_failed: bool = False

    def say(self, *lines: str) -> None:
        self.lines, self.has_failed = [sentence(line) for line in lines], False
        redraw()

    def complain(self, line: str) -> None:
        self.say(line)
        self.has_failed = True

    def connected(self) -> Client:
        # A file that has not been saved belongs to no project.
        folder = os.path.dirname(bpy.data.filepath) or bpy.app.tempdir
        if self.client and self.client.folder != folder and not (self.live or self.has_overlay):
            self.end_program()
        if self.client is None:
            self.client = Client(program.serve_command(), folder, self.on_event)
        return self.client

    def choose_game(self) -> Client:
        """For a button that writes: the user means the game that is running now."""
        client, self.wants_game = self.connected(), True
        client.send(["attach"], None, lambda _answer: None)
        return client

    def go_live(self) -> None:
        self.choose_game()
        self.moves.begin(fast64_actors.empties(bpy.context.scene))
        self.live, self.gathered = Live(), None
        if self.review is None and has_level(bpy.context.scene):
            self.begin_review(explores=True, from_cursor=False)

    def begin_review(self, explores: bool, from_cursor: bool) -> None:
        self.connected()
        self.gathered = None
        self.review = Review(Search(explores, from_cursor, bpy.context.scene.cursor.location.copy()))
        self.fill_list()

    def end_review(self) -> None:
        self.review, self.probe = None, Probe()
        self.fill_list()

    def end_program(self) -> None:
        """The findings go on in the next one."""
        if self.client:
            self.client.close()
        if self.review:
            self.review.send_again()
        self.client = self.live = self.scene = self.player = None
        self.moving, self.moves, self.probe = [], LiveMoves(), Probe()
        self.has_overlay, self.why_no_scene = False, ""

    def disconnect(self) -> None:
        self.end_program()
        self.wants_game = False

    def is_paused(self) -> bool:
        return bool(self.player and self.player["paused"])

    def findings(self) -> list[Document]:
        return self.review.findings if self.review else []

    def entries(self) -> list[Document]:
        """Those of the list, in its order."""
        return self.findings() + self.incidents

    def chosen(self) -> Document | None:
        entries = self.entries()
        return entries[self.chosen_row] if 0 <= self.chosen_row < len(entries) else None

    def on_event(self, event: Document) -> None:
        kind = event["event"]
        if kind == "hello" and event["protocol"] != PROTOCOL:
            raise Problem("The plumb64 that the preferences name does not match the add-on. Clear that setting.")
        if kind == "model" and self.review:
            chosen = (self.chosen() or {}).get("id")
            self.review.on_findings(event)
            self.fill_list([*self.review.new_ids, chosen] if self.review.is_bad_news else [chosen])
        elif kind == "waiting":
            self.scene = self.player = None
            self.moving, self.why_no_scene = [], sentence(event["reason"])
        elif kind == "attached":
            self.pause_advice = event["pause_advice"] or ""
        elif kind == "ended":
            self.on_game_ended()
        elif kind == "scene":
            if self.scene is None or self.scene["scene_id"] != event["scene_id"]:
                self.moves.on_scene()
            self.scene = event
        elif kind == "moving":
            self.moves.on_moving(self.moving, event["meshes"])
            self.moving = event["meshes"]
            if self.live:
                self.live.meshes.retry_refused()
        elif kind == "player":
            self.player = event
        elif kind == "incident" and self.wants_game:
            self.show_incidents([*self.incidents, event])
        elif kind in ("loaded", "overlay") and "error" in event and self.wants_game:
            self.complain(event["error"])
        elif kind == "overlay" and event.get("mode", "") is None:
            self.has_overlay = False

    def on_game_ended(self) -> None:
        if self.live:
            self.complain("The game has ended, so Live is off. Turn it on to send the mesh to the next.")
        if self.has_overlay:
            self.connected().send(["overlay", "off"], None, lambda _answer: None)
        self.live, self.moves, self.has_overlay = None, LiveMoves(), False

    def show_incidents(self, incidents: list[Document]) -> None:
        self.incidents = incidents[-MOST_INCIDENTS:]
        self.fill_list([(self.chosen() or {}).get("id")])

    def fill_list(self, ids: list[str | None] | None = None) -> None:
        """The first of `ids` that is listed becomes the chosen row."""
        rows, listed = bpy.context.window_manager.plumb64_rows, [found["id"] for found in self.findings()]
        rows.clear()
        for entry in self.entries():
            row = rows.add()
            row.name = entry.get("rule") or f"in the game: {entry['kind']}"
            if entry.get("caused_by"):
                row.name += f": {entry['caused_by']['rule']}"
            row.icon = {"error": "CANCEL", "warning": "ERROR"}.get(entry.get("severity", ""), "USER")
            if self.review and self.review.checked and entry.get("sent_triangles"):
                row.name += f" in {self.review.checked.part_of_triangle(entry['sent_triangles'][0]).name}"
        same_place = min(max(self.chosen_row, 0), len(rows) - 1)
        self.chosen_row = next((listed.index(one) for one in ids or [] if one in listed), same_place)

    def level(self) -> Model:
        if self.gathered is None:
            self.gathered = self.gatherer.gather(bpy.context.scene)
        return self.gathered

    def send_live(self, live: Live) -> None:
        if self.scene is None:
            return
        if live.scene_id is None:
            live.scene_id = self.scene["scene_id"]
        if live.scene_id != self.scene["scene_id"]:
            return
        scene, client = bpy.context.scene, self.connected()
        if live.is_ready():
            live.is_due, live.retry_at = False, None
            live.meshes.read(scene, self.gatherer)
            self.moves.read(fast64_actors.empties(scene))
            redraw()
            # A file that has only actors' collision leaves the game its own level.
            if not live.meshes.chosen or (has_level(scene) and self.level().mesh["triangles"]):
                live.send(client, scene.name, self.level().mesh)
        live.meshes.send_next(client, live.scene_id, self.moving)
        self.moves.send_next(client, live.scene_id)

    def hear(self, client: Client) -> None:
        was_in = self.scene and self.scene["scene_id"]
        if client.pump():
            redraw()
        if client.has_ended:
            self.disconnect()
            self.end_review()
            raise Problem(f"plumb64 has ended. {client.last_words or 'Any button starts it again.'}")
        if self.live:
            # A mesh that was refused in a menu or between scenes gets another try.
            self.live.is_due |= was_in != (self.scene and self.scene["scene_id"])

    def step(self) -> None:
        if self.client:
            self.hear(self.client)
        scene = bpy.context.scene
        if self.live:
            self.send_live(self.live)
        # The game goes first, and a walk would take the processor from its load.
        if (review := self.review) and not (self.live and self.live.is_sending):
            if review.is_due:
                redraw()
            review.send_if_due(self.connected(), scene, self.level)
            if review.held and review.is_held():
                self.probe.ask_if_due(self.connected(), review.held, scene.plumb64.body)

    def notice_change(self) -> None:
        self.gathered, self.probe.is_due = None, True
        if self.live:
            self.live.is_due = True
        if self.review:
            self.review.is_due = True


current = Session()


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def tick() -> float:
    try:
        current.step()
    except Problem as problem:
        current.complain(str(problem))
    except Exception as fault:
        # Blender would drop the timer, and the panel would go on saying that Live is on.
        traceback.print_exc()
        current.live = current.review = None
        current.complain(f"The add-on has failed, and Live and the findings are off: {fault!r}")
    return WHILE_LIVE if current.live else OTHERWISE


@persistent
def on_change(scene: Any, depsgraph: Any) -> None:
    if scene != bpy.context.scene:
        return
    for update in depsgraph.updates:
        if isinstance(update.id, bpy.types.Object) and (update.is_updated_geometry or update.is_updated_transform):
            current.gatherer.known.pop(update.id.name, None)
    current.notice_change()


@persistent
def on_undo(*_arguments: Any) -> None:
    current.gatherer.known.clear()
    current.fill_list()
    current.notice_change()


@persistent
def on_other_file(*_arguments: Any) -> None:
    """Another file's mesh must not go into the game unasked."""
    current.gatherer.known.clear()
    current.live, current.moves, current.incidents = None, LiveMoves(), []
    current.end_review()


HANDLERS = (
    ("depsgraph_update_post", on_change),
    ("undo_post", on_undo),
    ("redo_post", on_undo),
    ("load_post", on_other_file),
)


def register() -> None:
    for name, handler in HANDLERS:
        getattr(bpy.app.handlers, name).append(handler)
    bpy.app.timers.register(tick, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    for name, handler in HANDLERS:
        getattr(bpy.app.handlers, name).remove(handler)
    client, current.review = current.client, None
    current.disconnect()
    # Windows cannot replace a program that runs, as an update of the add-on must.
    if client:
        client.wait_for_end()
