"""Which objects are an actor's collision, and how they lie in the actor's space."""

from typing import Any

from mathutils import Matrix

from . import fast64_scene
from .client import Problem
from .fast64_members import Hierarchy


def is_chosen(obj: Any) -> bool:
    return bool(obj.type == "MESH" and obj.plumb64.actor.strip())


def chosen(scene: Any) -> list[Any]:
    return sorted(filter(is_chosen, scene.objects), key=lambda obj: obj.name)


def owner(obj: Any) -> Any:
    """The object with an actor that this one is, or is nearest below. The scene's own objects have none."""
    while obj and not is_chosen(obj):
        obj = obj.parent
    return obj


def owned_by(root: Any | None, found: Hierarchy) -> Hierarchy:
    """With no root, it is the level's part."""
    members = [obj for obj in found.members if owner(obj) == root]
    return Hierarchy(members, [one for one in found.missed if one.obstacle.stops_export or owner(one.obj) == root])


def meshes(scene: Any, root: Any) -> list[Any]:
    return [obj for obj in scene.objects if obj.type == "MESH" and owner(obj) == root]


def exported_below(scene: Any, root: Any) -> Hierarchy:
    """What fast64's Export Collision takes besides the root."""
    if root.ignore_collision:
        raise Problem(f"{root.name} has Ignore Collision, with which fast64 does not export it.")
    found = fast64_scene.hierarchy(scene, root)
    if scene.fast64.oot.collisionExportSettings.includeChildren:
        return owned_by(root, found)
    return Hierarchy(missed=[one for one in found.missed if one.obstacle.stops_export])


def placement(obj: Any) -> Matrix:
    """As in fast64, the owner's own rotation and scale count, and its location does not."""
    if is_chosen(obj):
        return obj.matrix_basis.to_3x3().to_4x4()
    return placement(obj.parent) @ obj.matrix_local
