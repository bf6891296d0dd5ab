"""All that the add-on knows, which is kept outside Blender's data, and the timer that keeps it current."""

import os
import traceback
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import fast64_actors, settings
from .client import PROTOCOL, Client, Document, Problem
from .live_meshes import LiveMeshes, brought
from .live_moves import LiveMoves
from .model import Gatherer, Model, has_level

WHILE_LIVE = 0.01
OTHERWISE = 0.1
MOST_INCIDENTS = 200


def sentence(words: str) -> str:
    line = " ".join(words.split())
    return line if line.startswith("plumb64") else line[:1].upper() + line[1:]


def list_items(findings: list[Document]) -> list[Document]:
    """A leak and its cause are one item, which has the cause under `caused_by`."""
    by_id = {found["id"]: found for found in findings}
    shown = [found for found in findings if not found["housekeeping"] and not found.get("leads_to")]
    return [{**found, "caused_by": by_id.get(found.get("cause"))} for found in shown]


@dataclass
class Live:
    # The first scene that is in play is the only one that gets the mesh.
    scene_id: int | None = None
    is_due: bool = True
    is_sending: bool = False
    sent: Document | None = None
    meshes: LiveMeshes = field(default_factory=LiveMeshes)


@dataclass
class Session:
    client: Client | None = None
    gatherer: Gatherer = field(default_factory=Gatherer)
    live: Live | None = None
    moves: LiveMoves = field(default_factory=LiveMoves)
    game_line: str = "Not connected."
    # The outcome of the last thing that was done, and whether it failed.
    lines: list[str] = field(default_factory=list)
    has_failed: bool = False
    scene: Document | None = None
    player: Document | None = None
    moving: list[Document] = field(default_factory=list)
    findings: list[Document] = field(default_factory=list)
    # What the findings were found in.
    checked: Model | None = None
    incidents: list[Document] = field(default_factory=list)

    def say(self, *lines: str) -> None:
        self.lines, self.has_failed = [sentence(line) for line in lines], False
        redraw()

    def complain(self, line: str) -> None:
        self.say(line)
        self.has_failed = True

    def connected(self) -> Client:
        folder = os.path.dirname(bpy.data.filepath) or None
        if self.client and self.client.folder != folder and not self.live:
            self.disconnect()
        if self.client is None:
            self.client = Client(settings.serve_command(), folder, self.on_event)
            self.game_line = "Looking for the game."
        return self.client

    def choose_game(self) -> Client:
        """For a button that writes: the user means the game that is running now."""
        client = self.connected()
        client.send(["attach"], None, lambda _answer: None)
        return client

    def go_live(self) -> None:
        self.choose_game()
        self.moves.begin(fast64_actors.empties(bpy.context.scene))
        self.live = Live()

    def disconnect(self) -> None:
        if self.client:
            self.client.close()
        self.client = self.live = self.scene = self.player = None
        self.moving, self.moves = [], LiveMoves()
        self.game_line = "Not connected."

    def entries(self) -> list[Document]:
        """Those of the list, in its order."""
        return self.findings + self.incidents

    def on_event(self, event: Document) -> None:
        kind = event["event"]
        if kind == "hello" and event["protocol"] != PROTOCOL:
            raise Problem("This plumb64 and the add-on do not match. Install the one that `plumb64 blender` writes.")
        if kind == "waiting":
            self.scene = self.player = None
            self.moving, self.game_line = [], sentence(event["reason"])
        elif kind == "ended":
            if self.live:
                self.complain("The game has ended, so Live is off. Turn it on to send the mesh to the next.")
            self.live, self.moves = None, LiveMoves()
        elif kind == "scene":
            if self.scene is None or self.scene["scene_id"] != event["scene_id"]:
                self.moves.on_scene()
            self.scene = event
            self.game_line = f"In {event['scene_name'] or 'scene'} (0x{event['scene_id']:02X})."
        elif kind == "moving":
            self.moves.on_moving(self.moving, event["meshes"])
            self.moving = event["meshes"]
            if self.live:
                self.live.meshes.retry_refused()
        elif kind == "player":
            self.player = event
        elif kind == "incident":
            self.show_incidents([*self.incidents, event])
        elif kind == "loaded" and "error" in event:
            self.complain(event["error"])

    def show_incidents(self, incidents: list[Document]) -> None:
        self.incidents = incidents[-MOST_INCIDENTS:]
        self.fill_list()

    def show_findings(self, checked: Model, answer: Document) -> None:
        if "error" in answer:
            return self.complain(answer["error"])
        result = answer["result"]
        self.checked, self.findings = checked, list_items(result["findings"])
        self.fill_list()
        bpy.context.window_manager.plumb64_row = -1
        left_out = ", ".join(result["not_looked_at"])
        accepted = f", and {result['in_baseline']} in the baseline" if result["in_baseline"] else ""
        self.say(f"{len(self.findings)} found{accepted}. Not looked at: {left_out}.", *result["notes"])

    def fill_list(self) -> None:
        rows = bpy.context.window_manager.plumb64_rows
        rows.clear()
        for entry in self.entries():
            row = rows.add()
            row.name = entry.get("rule") or f"incident: {entry['kind']}"
            if entry.get("caused_by"):
                row.name += f": {entry['caused_by']['rule']}"
            row.icon = {"error": "CANCEL", "warning": "ERROR"}.get(entry.get("severity", ""), "USER")
            if self.checked and entry.get("sent_triangles"):
                row.name += f" in {self.checked.part_of_triangle(entry['sent_triangles'][0]).name}"

    def send_live(self, live: Live) -> None:
        if self.scene is None:
            return
        if live.scene_id is None:
            live.scene_id = self.scene["scene_id"]
        if live.scene_id != self.scene["scene_id"]:
            return
        if live.is_due and not live.is_sending:
            live.is_due = False
            live.meshes.read(bpy.context.scene, self.gatherer)
            self.moves.read(fast64_actors.empties(bpy.context.scene))
            redraw()
            self.send_level(live)
        live.meshes.send_next(self.connected(), live.scene_id, self.moving)
        self.moves.send_next(self.connected(), live.scene_id)

    def send_level(self, live: Live) -> None:
        """A file that has only actors' collision leaves the game its own level."""
        if live.meshes.chosen and not has_level(bpy.context.scene):
            return
        mesh = self.gatherer.gather(bpy.context.scene).mesh
        if mesh != live.sent and (mesh["triangles"] or not live.meshes.chosen):
            live.is_sending, live.sent = True, mesh
            words = ["load", f"Blender: {bpy.context.scene.name}", "--scene", str(live.scene_id)]
            self.connected().send(words, mesh, lambda answer: self.on_loaded(live, answer))

    def on_loaded(self, live: Live, answer: Document) -> None:
        live.is_sending = False
        if live is not self.live:
            return
        if "error" in answer:
            live.sent = None
            return self.complain(f"The game keeps the mesh that it has: {answer['error']}")
        result = answer["result"]
        self.say("The game has this mesh.", *brought(result), *result["notes"])

    def step(self) -> None:
        if self.client is None:
            return
        was_in = self.scene and self.scene["scene_id"]
        if self.client.pump():
            redraw()
        if self.client.has_ended:
            last_words = self.client.last_words
            self.disconnect()
            raise Problem(f"plumb64 has ended. {last_words or 'Any button starts it again.'}")
        if self.live:
            # A mesh that was refused in a menu or between scenes gets another try.
            self.live.is_due |= was_in != (self.scene and self.scene["scene_id"])
            self.send_live(self.live)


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
        current.live = None
        current.complain(f"The add-on has failed, and Live is off: {fault!r}")
    return WHILE_LIVE if current.live else OTHERWISE


@persistent
def on_change(scene: Any, depsgraph: Any) -> None:
    if scene != bpy.context.scene:
        return
    for update in depsgraph.updates:
        if isinstance(update.id, bpy.types.Object) and (update.is_updated_geometry or update.is_updated_transform):
            current.gatherer.known.pop(update.id.name, None)
    if current.live:
        current.live.is_due = True


@persistent
def on_undo(*_arguments: Any) -> None:
    current.gatherer.known.clear()
    current.fill_list()
    if current.live:
        current.live.is_due = True


@persistent
def on_other_file(*_arguments: Any) -> None:
    """Another file's mesh must not go into the game unasked."""
    current.gatherer.known.clear()
    current.live, current.checked, current.findings = None, None, []
    current.moves = LiveMoves()
    current.fill_list()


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
    current.disconnect()
