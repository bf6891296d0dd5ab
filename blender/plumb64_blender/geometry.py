"""One object's triangles, with its modifiers, as arrays."""

from dataclasses import dataclass
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

Array = np.ndarray[Any, Any]


@dataclass
class Geometry:
    """In the object's own space. It holds nothing of Blender's, so an undo cannot leave it dangling."""

    points: Array
    triangles: Array
    slots: Array


def of_mesh(mesh: Any) -> Geometry:
    mesh.calc_loop_triangles()
    points = np.empty(3 * len(mesh.vertices), np.float32)
    triangles = np.empty(3 * len(mesh.loop_triangles), np.int32)
    slots = np.empty(len(mesh.loop_triangles), np.int32)
    mesh.vertices.foreach_get("co", points)
    mesh.loop_triangles.foreach_get("vertices", triangles)
    mesh.loop_triangles.foreach_get("material_index", slots)
    return Geometry(points.reshape(-1, 3).astype(np.float64), triangles.reshape(-1, 3), slots)


def of_evaluated(obj: Any, depsgraph: Any) -> Geometry:
    evaluated = obj.evaluated_get(depsgraph)
    geometry = of_mesh(evaluated.to_mesh())
    evaluated.to_mesh_clear()
    return geometry


def read(obj: Any, applied: Matrix) -> Geometry:
    """`applied` is a rotation and scale that the exporter applies to the mesh before its modifiers run."""
    modifiers = [modifier for modifier in obj.modifiers if modifier.show_viewport]
    is_as_shown = obj.visible_get() and (obj.mode != "EDIT" or all(each.show_in_editmode for each in modifiers))
    if not modifiers or (is_as_shown and np.allclose(applied, np.identity(3), atol=1e-6)):
        return of_evaluated(obj, bpy.context.evaluated_depsgraph_get())
    geometry = of_copy(obj, applied)
    geometry.points = geometry.points @ np.array(applied.inverted_safe()).T
    return geometry


def of_copy(obj: Any, applied: Matrix) -> Geometry:
    """Runs the modifiers on a copy in a scene of its own, all of which is gone again afterwards."""
    scene, copy, mesh = bpy.data.scenes.new("plumb64"), obj.copy(), obj.data.copy()
    try:
        if obj.mode == "EDIT":
            bmesh.from_edit_mesh(obj.data).to_mesh(mesh)
        mesh.transform(applied.to_4x4())
        copy.data, copy.parent, copy.hide_viewport = mesh, None, False
        copy.matrix_world = obj.matrix_world @ applied.inverted_safe().to_4x4()
        scene.collection.objects.link(copy)
        scene.view_layers[0].update()
        return of_evaluated(copy, scene.view_layers[0].depsgraph)
    finally:
        bpy.data.batch_remove([scene, copy, mesh])


def transformed(points: Array, matrix: Matrix) -> Array:
    numbers = np.array(matrix)
    result: Array = points @ numbers[:3, :3].T + numbers[:3, 3]
    return result
