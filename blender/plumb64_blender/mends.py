"""Making one of plumb64's mends in Blender's meshes. It is made whole or not at all, as only the whole is proved."""

from typing import Any

import bpy
from mathutils import Vector

from . import fast64_scene, fast64_surface, pull
from .client import Document, Problem
from .faces import EditableMesh, EditableMeshes
from .model import Model

# In the game's units: how far rounding takes a vertex at most.
ROUNDING = 0.87


def own_vertices(editable: EditableMesh, corners: list[list[int]]) -> list[Any] | None:
    """The mesh's vertices at the corners of a new triangle, wound as its own faces are."""
    found = [editable.tree.find(corner) for corner in corners]
    if any(distance is None or distance > ROUNDING for _, _, distance in found):
        return None
    vertices = [editable.vertices[number] for _, number, _ in found]
    is_new_face = len(set(vertices)) == 3 and editable.mesh.faces.get(vertices) is None
    return (vertices[::-1] if editable.part.is_turned_over else vertices) if is_new_face else None


def fill_hole(meshes: EditableMeshes, added: list[Document]) -> str | None:
    """In the author's mesh, with the material of the floor beside it. Returns the object's name if it can be done."""
    if any("like" not in triangle for triangle in added):
        return None
    parts = {meshes.model.part_of_triangle(triangle["like"]).name for triangle in added}
    editable = meshes.of(meshes.model.part_of_triangle(added[0]["like"]))
    if len(parts) > 1 or editable.obj.modifiers or editable.obj.data.users > 1:
        return None
    plans = []
    for triangle in added:
        vertices, beside = own_vertices(editable, triangle["corners"]), editable.face_of(triangle["like"])
        if vertices is None or beside is None:
            return None
        plans.append((vertices, beside[0]))
    for vertices, example in plans:
        for corner in editable.mesh.faces.new(vertices, example).loops:
            # It takes its place in the texture, and its colour, from a face that has the same vertex.
            others = [other for other in corner.vert.link_loops if other != corner]
            others.sort(key=lambda other: other.face.material_index != example.material_index)
            if others:
                corner.copy_from(others[0])
    return str(editable.obj.name)


def material_for(model: Model, triangle: Document) -> Any:
    if not model.is_fast64:
        return pull.tagged_copy(None, triangle["tags"])
    blank = bpy.data.materials.new("Mend")
    try:
        material = fast64_surface.edited_copy(blank, triangle["fields"], triangle["flags"])
    finally:
        bpy.data.materials.remove(blank)
    material.name = "Mend"
    return material


def add_object(scene: Any, model: Model, name: str, added: list[Document]) -> str:
    """One that gives collision and is not drawn in the game."""
    by_tags = {triangle["tags"]: triangle for triangle in added}
    materials = [material_for(model, triangle) for triangle in by_tags.values()]
    corners = dict.fromkeys(tuple(corner) for triangle in added for corner in triangle["corners"])
    numbers, to_world = {corner: number for number, corner in enumerate(corners)}, model.to_game.inverted()
    mesh = bpy.data.meshes.new(name)
    triangles = [[numbers[tuple(corner)] for corner in triangle["corners"]] for triangle in added]
    mesh.from_pydata([to_world @ Vector(corner) for corner in corners], [], triangles)
    for material in materials:
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", [list(by_tags).index(triangle["tags"]) for triangle in added])

    obj = bpy.data.objects.new(name if model.is_fast64 else f"{name}#NoMesh", mesh)
    obj.display_type, obj.hide_render = "WIRE", True
    if model.is_fast64:
        root = fast64_scene.root(scene)
        obj.parent, obj.matrix_parent_inverse, obj.ignore_render = root, root.matrix_world.inverted(), True
        root.users_collection[0].objects.link(obj)
    else:
        scene.plumb64.collection.objects.link(obj)
    return str(obj.name)


def apply(scene: Any, model: Model, mend: Document) -> list[str]:
    """Returns what it has done."""
    if mend["corrected"]:
        name = model.part_of_triangle(mend["corrected"][0]).name
        raise Problem(f"A material of {name} lets Link through. Turn off its Ignore Actor Collision.")
    meshes, done = EditableMeshes(model), []
    unmapped = pull.flip(meshes, mend["flipped"])
    for moved in mend["moved"]:
        unmapped += pull.move(meshes, moved)
    if unmapped:
        names = ", ".join(meshes.opened)
        raise Problem(f"Nothing was changed, as a modifier made that part of {names}. Apply it, or mend this by hand.")
    for editable in meshes.opened.values():
        deed = "Faces were turned over" if mend["flipped"] else "Vertices were welded"
        done.append(f"{deed} in {editable.obj.name}.")
    if mend["repairs"] == ["fill-hole"] and (filled := fill_hole(meshes, mend["added"])):
        done.append(f"The hole in {filled} is filled.")
    elif mend["added"]:
        name = add_object(scene, model, f"Mend of {mend['rule']}", mend["added"])
        done.append(f"The new faces are in {name}, which has collision and is not drawn in the game.")
    meshes.save()
    return done
