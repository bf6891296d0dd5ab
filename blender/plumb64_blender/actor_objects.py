"""Which objects are an actor's collision, and how they lie in the actor's space."""

from typing import Any

from mathutils import Matrix

from . import fast64_scene
from .client import Problem


def is_chosen(obj: Any) -> bool:
    return bool(obj.type == "MESH" and obj.plumb64.actor.strip())


def chosen(scene: Any) -> list[Any]:
    return sorted(filter(is_chosen, scene.objects), key=lambda obj: obj.name)


def owner(obj: Any) -> Any:
    """The object with an actor that this one is, or is nearest below. The scene's own objects have none."""
    while obj and not is_chosen(obj):
        obj = obj.parent
    return obj


def meshes(scene: Any, root: Any, is_fast64: bool) -> list[Any]:
    """With fast64, they are those that its Export Collision takes."""
    if not is_fast64:
        return [obj for obj in scene.objects if obj.type == "MESH" and owner(obj) == root]
    if root.ignore_collision:
        raise Problem(f"{root.name} has Ignore Collision, with which fast64 does not export it.")
    has_children = scene.fast64.oot.collisionExportSettings.includeChildren
    below = fast64_scene.members(scene, root) if has_children else []
    return [obj for obj in (root, *below) if obj.type == "MESH" and not obj.ignore_collision and owner(obj) == root]


def placement(obj: Any) -> Matrix:
    """As in fast64, the owner's own rotation and scale count, and its location does not."""
    if is_chosen(obj):
        return obj.matrix_basis.to_3x3().to_4x4()
    return placement(obj.parent) @ obj.matrix_local
