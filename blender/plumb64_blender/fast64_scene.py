"""What fast64 would export of a scene: which objects, how they are transformed, and the level around them."""

import math
from collections.abc import Iterator
from typing import Any

import bpy
from mathutils import Matrix, Quaternion

from .client import Document, Problem

ALL_ROOMS = 0x3F


def is_enabled() -> bool:
    return hasattr(bpy.types.Scene, "ootSceneExportObj")


def root(scene: Any) -> Any:
    if scene.ootSceneExportObj is None:
        raise Problem("Choose a Scene Object in fast64's scene exporter, or a collection here.")
    return scene.ootSceneExportObj


def members(scene: Any, parent: Any) -> Iterator[Any]:
    """fast64 exports a copy of the hierarchy, which ends at whatever it cannot select."""
    children: dict[Any, list[Any]] = {}
    for obj in scene.objects:
        children.setdefault(obj.parent, []).append(obj)
    waiting = [parent]
    while waiting:
        for obj in children.get(waiting.pop(), []):
            if obj.type in ("MESH", "EMPTY", "CAMERA", "CURVE") and (scene.exportHiddenGeometry or obj.visible_get()):
                waiting.append(obj)
                yield obj


def applied_matrix(obj: Any, placement: Matrix) -> Matrix:
    """The rotation and scale that fast64 applies to a mesh. Applying a parent mesh's moves those into its children."""
    return (placement if obj.parent and obj.parent.type == "MESH" else obj.matrix_basis).to_3x3()


def turns_faces_over(obj: Any, placement: Matrix) -> bool:
    """Whether the exported winding is the reverse of the mesh's own.

    fast64 keeps a face's side through a mirror that is left in the parents. Applying a mirror turns the mesh inside
    out, unless this Blender corrects for that.
    """
    corrects = "corrective_flip_normals" in bpy.ops.object.transform_apply.get_rna_type().properties
    is_mirrored = bool(placement.determinant() < 0)
    return is_mirrored if corrects else is_mirrored != (applied_matrix(obj, placement).determinant() < 0)


def of_kind(objects: list[Any], kind: str) -> list[Any]:
    found = [obj for obj in objects if obj.type == "EMPTY" and obj.ootEmptyType == kind]
    return sorted(found, key=lambda obj: obj.name)


def level(scene: Any, objects: list[Any], to_game: Matrix) -> Document:
    entrances = [obj for obj in of_kind(objects, "Entrance") if is_in_main_header(obj.ootEntranceProperty.actor)]
    entrances.sort(key=lambda obj: obj.ootEntranceProperty.spawnIndex)
    doors = of_kind(objects, "Transition Actor")
    doors = [obj for obj in doors if is_in_main_header(obj.ootTransitionActorProperty.actor)]
    return {
        "water": [water_box(obj, to_game) for obj in of_kind(objects, "Water Box")],
        "spawns": [
            {**placed(obj, to_game), "room": room_number(obj.ootEntranceProperty.tiedRoom)} for obj in entrances
        ],
        "doors": [door(scene, obj, to_game) for obj in doors],
        "exits": len(root(scene).ootSceneHeader.exitList),
        "rooms": len(of_kind(objects, "Room")),
    }


def has_main_header(settings: Any) -> bool:
    headers = settings.headerSettings
    return bool(headers.sceneSetupPreset != "Custom" or headers.childDayHeader)


def is_in_main_header(actor: Any) -> bool:
    return actor.actor_id != "None" and has_main_header(actor)


def chosen(settings: Any, name: str) -> str:
    """A list's choice, or the text that stands in for it."""
    value = getattr(settings, name)
    return str(getattr(settings, name + "Custom") if value == "Custom" else value)


def actor_type(scene: Any, actor: Any) -> Document:
    """Both are C, as fast64 writes them."""
    if actor.actor_id == "Custom":
        return {"actor": actor.actor_id_custom, "parameters": actor.params_custom}
    has_panel = scene.fast64.oot.use_new_actor_panel
    return {"actor": actor.actor_id, "parameters": actor.params if has_panel else actor.params_custom}


def room_number(room: Any) -> int | None:
    return room.ootRoomHeader.roomIndex if room else None


def room_around(obj: Any) -> int | None:
    while obj and not (obj.type == "EMPTY" and obj.ootEmptyType == "Room"):
        obj = obj.parent
    return room_number(obj)


def placed(obj: Any, to_game: Matrix) -> Document:
    position, rotation, _ = (to_game @ obj.matrix_world).decompose()
    x, _, z = (rotation @ Quaternion((1, 0, 0), math.pi / 2)).to_matrix().col[2]
    yaw = (round(math.atan2(x, z) / math.pi * 0x8000) + 0x8000) % 0x10000 - 0x8000
    return {"position": [round(coordinate) for coordinate in position], "yaw": yaw}


def door(scene: Any, obj: Any, to_game: Matrix) -> Document:
    settings = obj.ootTransitionActorProperty
    rooms = [room_number(settings.fromRoom), room_number(settings.toRoom)]
    if not settings.isRoomTransition:
        rooms = [room_around(obj)] * 2
    numbers = [-1 if room is None else room for room in rooms]
    return {**placed(obj, to_game), **actor_type(scene, settings.actor), "rooms": numbers}


def water_box(obj: Any, to_game: Matrix) -> Document:
    """The water is the top of the empty's box."""
    x, y, z = placed(obj, to_game)["position"]
    half_x, half_z, half_y = (to_game @ obj.matrix_world).decompose()[2] * obj.empty_display_size
    west, east, north, south = round(x - half_x), round(x + half_x), round(z - half_z), round(z + half_z)
    settings, room = obj.ootWaterBoxProperty, room_around(obj)
    properties = settings.camera & 0xFF | (settings.lighting & 0x1F) << 8 | settings.flag19 << 19
    properties |= (ALL_ROOMS if room is None else room & ALL_ROOMS) << 13
    return {"corner": [west, round(y + half_y), north], "size": [east - west, south - north], "properties": properties}
