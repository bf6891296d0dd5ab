"""Making the game's edits in Blender's meshes."""

from typing import Any

import bpy
from mathutils import Vector

from . import fast64_surface
from .client import Document, Problem
from .faces import EditableMesh, EditableMeshes
from .model import Model


def no_face(editable: EditableMesh, count: int, edit: str) -> list[str]:
    cause = "a modifier made" if editable.obj.modifiers else "the mesh no longer has"
    return [f"{editable.obj.name}: {cause} {count} of the triangles that were {edit}"] if count else []


def flip(meshes: EditableMeshes, sent_triangles: list[int]) -> list[str]:
    """Each of these returns a line for whatever it could not do."""
    unmapped = []
    for editable, triangles in meshes.by_object(sent_triangles).items():
        faces, missing = editable.whole_faces(triangles)
        for face in faces:
            face.normal_flip()
        unmapped += no_face(editable, missing, "flipped")
    return unmapped


def tagged_copy(material: Any, tags: str) -> Any:
    name = (material.name.split("#")[0][:20] if material else "") + tags
    copy = bpy.data.materials.get(name) or (material.copy() if material else bpy.data.materials.new(name))
    copy.name = name
    if copy.name != name:
        bpy.data.materials.remove(copy)
        raise Problem(f"the tags {tags} are too long for a material's name")
    return copy


def give_surface(meshes: EditableMeshes, surface: Document) -> list[str]:
    """The faces get a copy of their material, so that the others which use it stay as they are."""
    unmapped = []
    copies: dict[Any, Any] = {}
    for editable, triangles in meshes.by_object(surface["triangles"]).items():
        faces, missing = editable.whole_faces(triangles)
        unmapped += no_face(editable, missing, "given another surface")
        slots, materials = editable.obj.material_slots, editable.obj.data.materials
        if faces and not materials:
            materials.append(None)
        for face in faces:
            old = slots[min(face.material_index, len(slots) - 1)].material
            try:
                if old not in copies and meshes.model.is_fast64:
                    copies[old] = fast64_surface.edited_copy(old, surface["fields"], surface["flags"])
                elif old not in copies:
                    copies[old] = tagged_copy(old, surface["tags"])
            except Problem as problem:
                return [*unmapped, f"{editable.obj.name}: {problem}"]
            if copies[old].name not in materials:
                materials.append(copies[old])
            face.material_index = materials.find(copies[old].name)
    return unmapped


def move(meshes: EditableMeshes, moved: Document) -> list[str]:
    unmapped = []
    for sent_vertex in moved["vertices"]:
        editable = meshes.of(meshes.model.part_of_vertex(sent_vertex))
        vertices = editable.vertices_at(sent_vertex)
        for vertex in vertices:
            vertex.co = editable.to_game.inverted_safe() @ Vector(moved["to"])
        if not vertices:
            unmapped.append(f"{editable.obj.name}: a modifier made the vertex that was moved to {moved['to']}")
    return unmapped


def apply(model: Model, pulled: Document) -> list[str]:
    meshes = EditableMeshes(model)
    unmapped: list[str] = list(pulled["unmapped"])
    # A face is found by where it is and how it faces, so those change last.
    for surface in pulled["surfaces"]:
        unmapped += give_surface(meshes, surface)
    unmapped += flip(meshes, pulled["flipped"])
    for moved in pulled["moved"]:
        unmapped += move(meshes, moved)
    meshes.save()
    return unmapped
