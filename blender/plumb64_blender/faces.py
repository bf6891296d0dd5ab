"""From a model's triangles back to the faces of Blender's meshes.

They are found by their corners, so it does not matter how the mesh has been renumbered, and what a modifier made is
simply not found.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bmesh
import bpy
from mathutils import Vector, kdtree
from mathutils.geometry import normal

from .client import Problem
from .model import Model, Part

# In the game's units.
TOLERANCE = 0.25


class EditableMesh:
    """One object's own mesh, in object mode."""

    def __init__(self, model: Model, part: Part) -> None:
        self.model, self.part, self.obj = model, part, bpy.data.objects.get(part.name)
        if self.obj is None or self.obj.data.library:
            raise Problem(f"{part.name} is gone, or is linked from another file.")
        self.to_game = model.to_game @ self.obj.matrix_world
        self.mesh = bmesh.new()
        self.mesh.from_mesh(self.obj.data)
        self.vertices = list(self.mesh.verts)
        self.tree = kdtree.KDTree(len(self.vertices))
        for number, vertex in enumerate(self.vertices):
            self.tree.insert(self.to_game @ vertex.co, number)
        self.tree.balance()

    def vertices_at(self, sent_vertex: int) -> list[Any]:
        found = self.tree.find_range(self.model.points[sent_vertex].tolist(), TOLERANCE)
        return [self.vertices[number] for _, number, _ in found]

    def face_of(self, sent_triangle: int) -> tuple[Any, list[Any]] | None:
        """The face that the triangle is a part of, and its three corners there."""
        corners = self.model.triangles[sent_triangle]
        candidates = [self.vertices_at(corner) for corner in corners]
        front = normal(self.model.points[corners].tolist()) * (-1 if self.part.is_turned_over else 1)
        fitting = []
        for face in {face for vertex in candidates[0] for face in vertex.link_faces}:
            own = [next((vertex for vertex in there if vertex in face.verts), None) for there in candidates]
            if None not in own:
                fitting.append((face, own))
        # Of the two sides of a wall, it is the one that faces its way.
        return max(fitting, key=lambda fit: self.front_of(fit[0]).dot(front), default=None)

    def front_of(self, face: Any) -> Vector:
        return normal([self.to_game @ vertex.co for vertex in face.verts])

    def whole_faces(self, sent_triangles: list[int]) -> tuple[list[Any], int]:
        """Faces that are just these triangles, cut out of larger ones if need be, and how many were not found."""
        found = [self.face_of(triangle) for triangle in sent_triangles]
        by_face: dict[Any, list[list[Any]]] = defaultdict(list)
        for face, corners in filter(None, found):
            by_face[face].append(corners)
        faces = []
        for face, triangles in by_face.items():
            faces += [face] if len(triangles) == len(face.verts) - 2 else cut_out(face, triangles)
        return faces, found.count(None)

    def save(self) -> None:
        self.mesh.normal_update()
        self.mesh.to_mesh(self.obj.data)
        self.obj.data.update()


def cut_out(face: Any, triangles: list[list[Any]]) -> list[Any]:
    pieces = [face]
    for corners in triangles:
        for one, other in zip(corners, corners[1:] + corners[:1], strict=True):
            piece = next(piece for piece in pieces if one in piece.verts and other in piece.verts)
            if not any(edge.other_vert(one) == other for edge in piece.edges):
                pieces.append(bmesh.utils.face_split(piece, one, other)[0])
    wanted = [set(corners) for corners in triangles]
    return [piece for piece in pieces if set(piece.verts) in wanted]


class EditableMeshes:
    """Each object's mesh is opened when it is first needed. Blender is left in object mode."""

    def __init__(self, model: Model) -> None:
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        self.model = model
        self.opened: dict[str, EditableMesh] = {}

    def of(self, part: Part) -> EditableMesh:
        if part.name not in self.opened:
            self.opened[part.name] = EditableMesh(self.model, part)
        return self.opened[part.name]

    def by_object(self, sent_triangles: Iterable[int]) -> dict[EditableMesh, list[int]]:
        triangles = defaultdict(list)
        for triangle in sent_triangles:
            triangles[self.of(self.model.part_of_triangle(triangle))].append(triangle)
        return triangles

    def save(self) -> None:
        for editable in self.opened.values():
            editable.save()


def select(model: Model, sent_triangles: list[int]) -> int:
    """Goes into edit mode with just their faces selected. Returns how many have no face."""
    meshes, missing = EditableMeshes(model), 0
    for obj in bpy.context.selected_objects:
        obj.select_set(False)
    for editable, triangles in meshes.by_object(sent_triangles).items():
        if editable.obj.name not in bpy.context.view_layer.objects:
            raise Problem(f"{editable.obj.name} is in a collection that is left out of this view layer.")
        editable.mesh.select_mode = {"FACE"}
        for element in [*editable.mesh.faces, *editable.mesh.edges, *editable.mesh.verts]:
            element.select = False
        for found in map(editable.face_of, triangles):
            if found:
                found[0].hide_set(False)
                found[0].select_set(True)
            else:
                missing += 1
        editable.obj.hide_viewport = False
        editable.obj.hide_set(False)
        editable.obj.select_set(True)
        bpy.context.view_layer.objects.active = editable.obj
    meshes.save()
    if bpy.context.selected_objects:
        bpy.context.tool_settings.mesh_select_mode = (False, False, True)
        bpy.ops.object.mode_set(mode="EDIT")
    return missing
