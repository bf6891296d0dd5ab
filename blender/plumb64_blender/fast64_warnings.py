"""What to tell the author where fast64's export is not what Blender shows."""

from collections.abc import Iterable
from typing import Any

from . import fast64_parents, fast64_scene
from .fast64_members import Hierarchy, Missed

PLACED_KINDS = ("Room", "Entrance", "Transition Actor", "Water Box", "Actor")
EVEN_ENOUGH = 1.001


def kind_of(obj: Any) -> str:
    return str(obj.ootEmptyType) if obj.type == "EMPTY" else ""


def looks_solid(obj: Any) -> bool:
    if obj.type == "CURVE":
        return bool(obj.data.bevel_depth or obj.data.bevel_object or obj.data.extrude)
    if obj.type == "EMPTY":
        return obj.instance_type == "COLLECTION" and obj.instance_collection is not None
    return obj.type in ("MESH", "SURFACE", "META", "FONT")


def is_collision(obj: Any) -> bool:
    """As far as the author can tell."""
    return looks_solid(obj) and not obj.ignore_collision and kind_of(obj) not in PLACED_KINDS


def of_unconverted(obj: Any) -> str:
    if obj.type == "EMPTY":
        return f"{obj.name} is left out, as fast64 does not export a collection instance. Use Make Instances Real."
    return f"{obj.name} is left out, as fast64 takes collision only from meshes. Convert it to a mesh."


def of_missed(scene: Any, missed: Missed) -> str | None:
    obj, culprit, (state, remedy, stops_export) = missed
    is_needed_room = kind_of(obj) == "Room" and not fast64_scene.is_before_2_4(scene)
    if obj == culprit and (stops_export or is_needed_room):
        return f"{obj.name} is left out, and fast64's export fails, as it is {state}. {remedy}"
    if not (is_collision(obj) or kind_of(obj) in PLACED_KINDS):
        return None
    if obj != culprit:
        return f"{obj.name} is left out, as it is under {culprit.name}, which is {state}. {remedy}"
    if obj.type not in ("MESH", "EMPTY"):
        return of_unconverted(obj)
    return f"{obj.name} is left out, as fast64 does not export an object that is {state}. {remedy}"


def of_hierarchy(scene: Any, hierarchy: Hierarchy) -> list[str]:
    """A parent comes before its children, and what makes the export fail before all else."""
    missed = sorted(hierarchy.missed, key=lambda missed: not missed.obstacle.stops_export)
    unconverted = [obj for obj in hierarchy.members if obj.type != "MESH" and is_collision(obj)]
    return [*filter(None, (of_missed(scene, one) for one in missed)), *map(of_unconverted, unconverted)]


def of_roomless(root: Any, members: list[Any]) -> list[str]:
    doors, actors = (fast64_scene.of_kind(members, kind) for kind in ("Transition Actor", "Actor"))
    return [
        f"{door.name} makes fast64's export fail, as it is in no room. Parent it to a room."
        for door in doors
        if fast64_scene.room_around(door) is None
    ] + [
        f"{actor.name} is left out, as it is in no room that is a child of {root.name}. Parent it to such a room."
        for actor in actors
        if fast64_scene.room_of_actor(root, actor) is None
    ]


def of_spawn_numbers(members: list[Any]) -> list[str]:
    """A spawn that is left out leaves a gap, too."""
    for number, spawn in enumerate(fast64_scene.entrances(members)):
        if (index := spawn.ootEntranceProperty.spawnIndex) != number:
            cause = f"its Spawn Index is {index} where {number} is next"
            return [f"{spawn.name} makes fast64's export fail, as {cause}. Number the exported spawns from 0."]
    return []


def of_root(root: Any) -> list[str]:
    """In these two cases the add-on sends what Blender shows, and does not follow fast64."""
    if root.parent and not fast64_parents.is_same(root.matrix_world, root.matrix_basis):
        cause = f"its parent {root.parent.name} moves it"
        return [f"{root.name} may be exported shifted or turned, as {cause}. Use Clear and Keep Transformation on it."]
    if root.type == "EMPTY" and max(map(abs, root.scale)) > min(map(abs, root.scale)) * EVEN_ENOUGH:
        return [f"{root.name} may be exported skewed, as its scale differs between the axes. Apply its scale."]
    return []


def of_misplaced(root: Any, objects: Iterable[Any]) -> list[str]:
    remedy = "Join the meshes." if root.type == "MESH" else "Parent it to an empty that is under no mesh."
    return [
        f"{obj.name} is not exported where it is shown, as fast64 shifts or skews what is under the mesh "
        f"{fast64_parents.mesh_above(root, obj).name}. {remedy}"
        for obj in objects
        if is_collision(obj) or kind_of(obj) in PLACED_KINDS
    ]


def of_shape(obj: Any) -> str:
    """For a mesh whose export has another shape than the viewport shows."""
    if obj.data.shape_keys:
        lost = "shape keys and modifiers" if obj.modifiers else "shape keys"
        return (
            f"{obj.name} is exported without its {lost}, as fast64 takes the bare mesh of an object with shape keys. "
            "Apply or delete the shape keys."
        )
    if disabled := [modifier.name for modifier in obj.modifiers if not modifier.show_viewport]:
        return (
            f"{obj.name} is exported with {' and '.join(disabled)}, as fast64 also applies a modifier that is not "
            "displayed in the viewport. Turn on its Realtime switch, or remove it."
        )
    return (
        f"{obj.name} is exported in another shape, as fast64 applies rotation and scale before the modifiers. "
        "Apply its rotation and scale."
    )


def of_inside_out(obj: Any) -> str:
    return (
        f"{obj.name} is exported inside out, as fast64 applies a negative scale without flipping the normals. "
        "Apply the scale, then flip its normals."
    )
