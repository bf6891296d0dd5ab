"""Live's part for actors' collision: each mesh goes in once its actor is there, and out when no object gives it."""

import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import actor_objects
from .client import Client, Document, Problem
from .model import Gatherer
from .moving import ANY_SLOT, Status, called, plain_name

# In seconds: how soon a load is tried again that has to wait for the game.
RETRY = 0.5


class Target(NamedTuple):
    actor: str
    slot: int

    def word(self, moving: list[Document]) -> str | None:
        """For `--slot`, if the actor is there now. A slot may have passed to another actor."""
        for mesh in called(self.actor, moving):
            if self.slot in (ANY_SLOT, mesh["slot"]):
                return str(mesh["name"] if self.slot == ANY_SLOT else self.slot)
        return None


class Wanted(NamedTuple):
    object_name: str
    actor: str
    mesh: Document


def brought(result: Document) -> list[str]:
    rules = sorted({found["rule"] for found in (result.get("findings") or {}).get("brought", [])})
    return [f"This change brought: {', '.join(rules)}."] if rules else []


@dataclass
class LiveMeshes:
    wanted: dict[Target, Wanted] = field(default_factory=dict)
    # By the object's name, why it has no mesh to send.
    problems: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # The last mesh that was sent to each, and what came of it.
    outcomes: dict[Target, tuple[Document, Status]] = field(default_factory=dict)
    chosen: set[Target] = field(default_factory=set)
    loaded: set[Target] = field(default_factory=set)
    is_sending: bool = False
    retry_at: float | None = None

    def read(self, scene: Any, gatherer: Gatherer) -> None:
        self.wanted, self.problems, self.warnings = {}, {}, []
        givers: dict[Target, str] = {}
        for obj in actor_objects.chosen(scene):
            actor = obj.plumb64.actor.strip()
            target = Target(plain_name(actor), obj.plumb64.slot)
            try:
                if givers.setdefault(target, obj.name) != obj.name:
                    raise Problem(f"{givers[target]} is {actor}'s collision already. Make {obj.name} its child.")
                model = gatherer.actor_model(scene, obj)
                self.wanted[target] = Wanted(obj.name, actor, model.mesh)
                self.warnings += model.warnings
            except Problem as problem:
                self.problems[obj.name] = str(problem)
        self.chosen = set(givers)

    def retry_refused(self) -> None:
        """The pools may have room now, or the actor may have finished starting."""
        for target, (_, status) in self.outcomes.items():
            if status.is_trouble:
                self.outcomes[target] = ({}, status)

    def send_next(self, client: Client, scene_id: int, moving: list[Document]) -> None:
        if self.is_sending:
            return
        if self.retry_at is not None and time.monotonic() >= self.retry_at:
            self.retry_at = None
            self.retry_refused()
        for target in self.loaded - self.chosen:
            if word := target.word(moving):
                return self.take_out(client, target, ["--slot", word, "--scene", str(scene_id)])
        for target, wanted in self.wanted.items():
            is_new = target not in self.outcomes or self.outcomes[target][0] != wanted.mesh
            if is_new and (word := target.word(moving)):
                return self.load(client, target, ["--slot", word, "--scene", str(scene_id)])

    def load(self, client: Client, target: Target, where: list[str]) -> None:
        name, actor, mesh = self.wanted[target]

        def on_answer(answer: Document) -> None:
            self.is_sending = False
            if answer.get("try_again"):
                self.retry_at = time.monotonic() + RETRY
                status = Status(f"{name} goes in as soon as the game can take it.", True)
            elif "error" in answer:
                status = Status(f"{name} was refused, and {actor} keeps its mesh: {answer['error']}", True)
            else:
                self.loaded.add(target)
                notes = [f"{note[:1].upper()}{note[1:]}." for note in answer["result"]["notes"]]
                status = Status(" ".join([f"{actor} has the mesh of {name}.", *brought(answer["result"]), *notes]))
            self.outcomes[target] = (mesh, status)

        self.is_sending = True
        client.send(["load", f"Blender: {name}", *where], mesh, on_answer)

    def take_out(self, client: Client, target: Target, where: list[str]) -> None:
        def on_answer(answer: Document) -> None:
            self.is_sending = False
            if "error" in answer:
                self.problems[where[1]] = f"{where[1]} did not get its own mesh back: {answer['error']}"

        self.is_sending = True
        self.loaded.remove(target)
        # Another target may be the same mesh under another name.
        self.outcomes.clear()
        client.send(["undo", "--all", *where], None, on_answer)

    def statuses(self, moving: list[Document]) -> list[Status]:
        found = [Status(words, True) for words in [*self.problems.values(), *self.warnings]]
        for target, (name, actor, _) in self.wanted.items():
            if target.word(moving) is None:
                slot = "" if target.slot == ANY_SLOT else f" in slot {target.slot}"
                found.append(Status(f"{name} waits for {actor}{slot}, which has no collision in the game now."))
            elif target in self.outcomes:
                found.append(self.outcomes[target][1])
        return found
