"""What is selected in edit mode, as a question: why Link can or cannot pass a face, or go between two vertices."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import bmesh
import bpy
import numpy as np
from mathutils import Vector

from .client import Client, Document
from .faces import TOLERANCE
from .model import Model
from .review import point_words
from .wording import sentence


class Question(NamedTuple):
    words: list[str]
    # In the game's units: a face's middle, or a ruler's ends.
    places: list[Vector]


class Reply(NamedTuple):
    places: list[Vector]
    lines: list[str]
    passes: bool | None


def ruler_ends(objects: list[Any], level: Model) -> list[Vector]:
    """From the vertex that was selected first to the active one."""
    ends = []
    for obj in objects:
        if obj.data.total_vert_sel:
            mesh = bmesh.from_edit_mesh(obj.data)
            selected = [vertex for vertex in mesh.verts if vertex.select]
            if selected[0] == mesh.select_history.active:
                selected.reverse()
            ends += [level.to_game @ obj.matrix_world @ vertex.co for vertex in selected]
    return ends


def triangle_of(level: Model, obj: Any, face: Any) -> int | None:
    """The largest of the level's triangles that are a part of the face and look its way."""
    part = next((part for part in level.parts if part.name == obj.name), None)
    if part is None:
        return None
    corners = np.array([level.to_game @ obj.matrix_world @ vertex.co for vertex in face.verts])
    is_near = ((level.points >= corners.min(0) - TOLERANCE) & (level.points <= corners.max(0) + TOLERANCE)).all(1)
    for vertex in np.flatnonzero(is_near):
        is_near[vertex] = np.abs(corners - level.points[vertex]).max(1).min() <= TOLERANCE
    front = np.cross(corners, np.roll(corners, -1, 0)).sum(0) * (-1 if part.is_turned_over else 1)

    def area_in_front(triangle: int) -> float:
        a, b, c = level.points[level.triangles[triangle]]
        return float(np.cross(b - a, c - b) @ front)

    inside = np.flatnonzero(is_near[level.triangles].all(1)).tolist()
    return max((one for one in inside if level.part_of_triangle(one) is part), key=area_in_front, default=None)


def question_of_selection(level: Model) -> Question | None:
    active = bpy.context.view_layer.objects.active
    if active is None or active.type != "MESH" or active.mode != "EDIT":
        return None
    edited = [obj for obj in bpy.context.view_layer.objects if obj.mode == "EDIT" and obj != active] + [active]
    if sum(obj.data.total_vert_sel for obj in edited) == 2:
        ends = ruler_ends(edited, level)
        return Question(["ruler", *(word for end in ends for word in point_words(end))], ends)
    mesh = bmesh.from_edit_mesh(active.data)
    face = mesh.faces.active
    if face is None or not face.select or (triangle := triangle_of(level, active, face)) is None:
        return None
    return Question(["why", str(triangle)], [level.to_game @ active.matrix_world @ face.calc_center_median()])


@dataclass
class Probe:
    is_due: bool = False
    is_sending: bool = False
    reply: Reply | None = None

    def ask_if_due(self, client: Client, level: Model, body: str) -> None:
        if not self.is_due or self.is_sending:
            return
        self.is_due, question = False, question_of_selection(level)
        if question is None:
            self.reply = None
            return

        def on_answer(answer: Document) -> None:
            result = answer.get("result") or {"span": None, "words": answer["error"], "passes": None}
            lines = [sentence(line) for line in (result["span"], result["words"]) if line]
            self.is_sending, self.reply = False, Reply(question.places, lines, result["passes"])

        self.is_sending = True
        client.send(["model", *question.words, "--as", body], None, on_answer)
