"""One object's triangles, with its modifiers, as arrays."""

import math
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
    # How far an export is from what the viewport shows, in Blender's units.
    deviation: float = 0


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


def as_shown(obj: Any) -> Geometry:
    modifiers = [modifier for modifier in obj.modifiers if modifier.show_viewport]
    if modifiers and not is_evaluated_in_full(obj):
        return of_copy(obj, Matrix.Identity(3), for_export=False)
    return of_evaluated(obj, bpy.context.evaluated_depsgraph_get())


def as_exported(obj: Any, applied: Matrix) -> Geometry:
    """fast64 applies the rotation and scale in `applied` and then every modifier, which shape keys prevent."""
    shown = as_shown(obj)
    is_plain = all(modifier.show_viewport for modifier in obj.modifiers) and np.allclose(
        applied, np.identity(3), atol=1e-6
    )
    if obj.data.shape_keys:
        exported = of_bare_mesh(obj)
    elif obj.modifiers and not is_plain:
        exported = of_copy(obj, applied, for_export=True)
    else:
        return shown
    exported.deviation = deviation(exported, shown, applied)
    return exported


def is_evaluated_in_full(obj: Any) -> bool:
    in_edit_mode = (modifier.show_in_editmode for modifier in obj.modifiers if modifier.show_viewport)
    return bool(obj.visible_get() and (not obj.data.is_editmode or all(in_edit_mode)))


def deviation(one: Geometry, other: Geometry, applied: Matrix) -> float:
    if (len(one.points), len(one.triangles)) != (len(other.points), len(other.triangles)):
        return math.inf
    # Sorted, as a modifier may number the same vertices differently.
    first, second = (np.sort(transformed(each.points, applied.to_4x4()), axis=0) for each in (one, other))
    return float(np.abs(first - second).max(initial=0))


def copy_of_mesh(obj: Any) -> Any:
    """As it will be when edit mode is left."""
    mesh = obj.data.copy()
    if obj.data.is_editmode:
        bmesh.from_edit_mesh(obj.data).to_mesh(mesh)
    return mesh


def of_bare_mesh(obj: Any) -> Geometry:
    if not obj.data.is_editmode:
        return of_mesh(obj.data)
    mesh = copy_of_mesh(obj)
    try:
        return of_mesh(mesh)
    finally:
        bpy.data.meshes.remove(mesh)


def of_copy(obj: Any, applied: Matrix, for_export: bool) -> Geometry:
    """Runs the modifiers on a copy in a scene of its own, all of which is gone again afterwards."""
    scene, copy, mesh = bpy.data.scenes.new("plumb64"), obj.copy(), copy_of_mesh(obj)
    try:
        mesh.transform(applied.to_4x4())
        copy.data, copy.parent, copy.hide_viewport = mesh, None, False
        copy.matrix_world = obj.matrix_world @ applied.inverted_safe().to_4x4()
        if for_export and obj.parent and obj.parent.type == "MESH":
            # All of its rotation and scale is applied, and any shear is lost.
            copy.matrix_world = Matrix.Translation(obj.matrix_world.translation)
        for modifier in copy.modifiers:
            modifier.show_viewport |= for_export
        scene.collection.objects.link(copy)
        scene.view_layers[0].update()
        geometry = of_evaluated(copy, scene.view_layers[0].depsgraph)
    finally:
        bpy.data.batch_remove([scene, copy, mesh])
    geometry.points = transformed(geometry.points, applied.inverted_safe().to_4x4())
    return geometry


def settings_of(obj: Any) -> tuple[Any, ...]:
    """What decides how the object is read, and is cheap enough to compare each time."""
    keys = obj.data.shape_keys
    shape = keys and (
        obj.show_only_shape_key,
        obj.active_shape_key_index,
        [(key.value, key.mute) for key in keys.key_blocks],
    )
    return obj.as_pointer(), obj.mode, [(modifier.name, modifier.show_viewport) for modifier in obj.modifiers], shape


def transformed(points: Array, matrix: Matrix) -> Array:
    numbers = np.array(matrix)
    result: Array = points @ numbers[:3, :3].T + numbers[:3, 3]
    return result
