"""The findings of the level as it now is. plumb64 keeps a copy of it, which is sent again after each change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from mathutils import Vector

from . import fast64_rooms
from .client import Client, Document, Problem
from .geometry import Array
from .model import Model
from .wording import sentence

# In the game's units. The cursor may lie a hair under the floor that it was put on.
ABOVE_THE_CURSOR = Vector((0, 2, 0))


class Search(NamedTuple):
    explores: bool
    from_cursor: bool
    # Where it was at the button's press, so that moving it starts no walk.
    cursor: Vector


class Request(NamedTuple):
    command: str
    options: list[str]
    mesh: Document


def point_words(point: Vector) -> list[str]:
    return [f"{coordinate:.2f}" for coordinate in point]


def list_items(findings: list[Document]) -> list[Document]:
    """A leak and its cause are one item, which has the cause under `caused_by`."""
    by_id = {found["id"]: found for found in findings}
    shown = [found for found in findings if not found["housekeeping"] and not found.get("leads_to")]
    return [{**found, "caused_by": by_id.get(found.get("cause"))} for found in shown]


def request_for(scene: Any, level: Model, search: Search) -> Request:
    mesh = {**level.mesh, "baseline": scene.plumb64.baseline}
    if level.is_fast64:
        mesh |= fast64_rooms.contents(scene, level.to_game)
    body = scene.plumb64.body
    options = ["--game", "oot" if body in ("adult", "child") else "mm"]
    if not search.explores:
        return Request("check", options, mesh)
    if search.from_cursor or not mesh.get("spawns"):
        options += ["--from", *point_words(level.to_game @ search.cursor + ABOVE_THE_CURSOR)]
    return Request("explore", [*options, "--as", body], mesh)


def count_of(findings: list[Document]) -> str:
    return {0: "Nothing found", 1: "1 finding"}.get(len(findings), f"{len(findings)} findings")


@dataclass
class Review:
    search: Search
    is_due: bool = True
    is_sending: bool = False
    sent: Request | None = None
    # The level that plumb64 has, and the one that the findings were found in.
    held: Model | None = None
    checked: Model | None = None
    # Why the level as it now is cannot be looked at.
    problem: str = ""
    findings: list[Document] = field(default_factory=list)
    new_ids: list[str] = field(default_factory=list)
    news: str = ""
    is_bad_news: bool = False
    details: list[str] = field(default_factory=list)
    # The corners of the floor that he does not reach, in the game's units.
    unreached: Array = field(default_factory=lambda: np.empty((0, 3)))

    def is_held(self) -> bool:
        """Whether plumb64 has the level as it now is."""
        return self.held is not None and not (self.is_due or self.is_sending or self.problem)

    def is_current(self) -> bool:
        return self.is_held() and self.checked is self.held

    def headline(self) -> tuple[str, bool]:
        """With whether it is bad."""
        if self.problem:
            return self.problem, True
        if self.checked is None or self.checked is not self.held:
            return "Looking.", False
        return f"{self.news} {count_of(self.findings)}.".strip(), self.is_bad_news

    def send_again(self) -> None:
        self.is_due, self.is_sending, self.sent = True, False, None

    def send_if_due(self, client: Client, scene: Any, gather: Callable[[], Model]) -> None:
        if not self.is_due or self.is_sending:
            return
        self.is_due = False
        try:
            level = gather()
            request = request_for(scene, level, self.search)
        except Problem as problem:
            self.problem, self.sent = str(problem), None
            return
        if request == self.sent:
            # Only names or warnings can have changed.
            if not self.problem:
                self.held, self.checked = level, level if self.checked is self.held else self.checked
            return

        def on_answer(answer: Document) -> None:
            self.is_sending, self.problem = False, sentence(answer.get("error", ""))
            if not self.problem:
                self.held = level

        self.is_sending, self.sent = True, request
        client.send(["model", request.command, *request.options], request.mesh, on_answer)

    def on_findings(self, event: Document) -> None:
        if self.held is None:
            return
        findings, old_ids = list_items(event["findings"]), {found["id"] for found in self.findings}
        new = [found for found in findings if found["id"] not in old_ids] if self.checked else []
        if self.checked is not self.held or event["news"]:
            self.news, self.is_bad_news = self.news_of(event, new)
        self.checked, self.findings, self.new_ids = self.held, findings, [found["id"] for found in new]
        whole = self.held.points[self.held.triangles[event["unreached_triangles"]].ravel()]
        self.unreached = np.concatenate([whole, np.reshape(event["unreached_parts"], (-1, 3))])
        self.details = [f"Not looked at: {', '.join(event['not_looked_at'])}", *event["notes"]]
        if event["in_baseline"]:
            self.details.insert(0, f"{event['in_baseline']} left out as intended")
        if event["explored"]:
            reached = int(event["explored"][0]["floor_reached"] * 100 + 1e-9)
            self.details.insert(0, f"Link reaches {reached}% of the floor" + ("; the rest is blue" * (reached < 100)))
        self.details = [sentence(line) for line in self.details]

    def news_of(self, event: Document, new: list[Document]) -> tuple[str, bool]:
        """The walk's, unless that is only good and the rules have found something new."""
        brought = sorted({found["rule"] for found in new if "route" not in found})
        if brought and not event["is_bad_news"]:
            return f"This change brought: {', '.join(brought)}.", True
        if self.checked is None:
            return "", False
        return sentence((event["news"] or "").split("; the walk still has")[0]), event["is_bad_news"]
