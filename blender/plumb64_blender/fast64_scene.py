"""What fast64 would export of a scene: how its objects are transformed, and the level around them."""

import functools
import math
from typing import Any

import bpy
from mathutils import Matrix, Quaternion

from . import fast64_members, fast64_parents
from .client import Document, Problem

ALL_ROOMS = 0x3F


class Places:
    """Where the export has a root's members."""

    def __init__(self, scene: Any, root: Any, members: list[Any], to_game: Matrix) -> None:
        in_turn = fast64_members.as_copies_are_listed(members)
        self.misplaced = fast64_parents.misplaced(root, in_turn, moves_origins=not is_before_2_5(scene))
        self.to_game = to_game

    def in_world(self, obj: Any) -> Matrix:
        return self.misplaced.get(obj, obj.matrix_world)

    def in_game(self, obj: Any) -> Matrix:
        return self.to_game @ self.in_world(obj)


def is_enabled() -> bool:
    return hasattr(bpy.types.Scene, "ootSceneExportObj")


def root(scene: Any) -> Any:
    if scene.ootSceneExportObj is None:
        raise Problem("Choose a Scene Object in fast64's scene exporter, or a collection here.")
    return scene.ootSceneExportObj


def is_before_2_4(scene: Any) -> bool:
    return not hasattr(scene.fast64.oot, "use_new_actor_panel")


def is_before_2_5(scene: Any) -> bool:
    return not hasattr(scene.fast64.oot, "mm_version")


def hierarchy(scene: Any, parent: Any) -> fast64_members.Hierarchy:
    found = fast64_members.under(scene, parent)
    if obstacle := found.root_obstacle:
        raise Problem(f"fast64 cannot export {parent.name}, as it is {obstacle.state}. {obstacle.remedy}")
    return found


def members(scene: Any, parent: Any) -> list[Any]:
    return hierarchy(scene, parent).members


def applied_matrix(obj: Any, placement: Matrix) -> Matrix:
    """The rotation and scale that fast64 applies to a mesh. Applying a parent mesh's moves those into its children."""
    return (placement if obj.parent and obj.parent.type == "MESH" else obj.matrix_basis).to_3x3()


@functools.cache
def keeps_normals_when_applying() -> bool:
    return "corrective_flip_normals" in bpy.ops.object.transform_apply.get_rna_type().properties


def turns_faces_over(obj: Any, placement: Matrix) -> bool:
    """Whether the exported winding is the reverse of the mesh's own.

    fast64 keeps a face's side through a mirror that is left in the parents. Applying a mirror turns the mesh inside
    out, unless this Blender corrects for that.
    """
    is_mirrored = bool(placement.determinant() < 0)
    if keeps_normals_when_applying():
        return is_mirrored
    return is_mirrored != bool(applied_matrix(obj, placement).determinant() < 0)


def of_kind(objects: list[Any], kind: str) -> list[Any]:
    return fast64_members.as_copies_sort([obj for obj in objects if obj.type == "EMPTY" and obj.ootEmptyType == kind])


def entrances(objects: list[Any]) -> list[Any]:
    found = [obj for obj in of_kind(objects, "Entrance") if is_in_main_header(obj.ootEntranceProperty.actor)]
    return sorted(found, key=lambda obj: obj.ootEntranceProperty.spawnIndex)


def level(scene: Any, objects: list[Any], places: Places) -> Document:
    doors = sorted(of_kind(objects, "Transition Actor"), key=lambda obj: room_around(obj) or 0)
    doors = [obj for obj in doors if is_in_main_header(obj.ootTransitionActorProperty.actor)]
    return {
        "water": [water_box(obj, places) for obj in of_kind(objects, "Water Box")],
        "spawns": [
            {**placed(obj, places), "room": room_number(obj.ootEntranceProperty.tiedRoom)} for obj in entrances(objects)
        ],
        "doors": [door(scene, obj, places) for obj in doors],
        "exits": len(root(scene).ootSceneHeader.exitList),
        "rooms": len(of_kind(objects, "Room")),
    }


def has_main_header(settings: Any) -> bool:
    headers = settings.headerSettings
    return bool(headers.sceneSetupPreset != "Custom" or headers.childDayHeader)


def is_in_main_header(actor: Any) -> bool:
    return actor_id(actor) != "None" and has_main_header(actor)


def chosen(settings: Any, name: str) -> str:
    """A list's choice, or the text that stands in for it."""
    value = getattr(settings, name)
    return str(getattr(settings, name + "Custom") if value == "Custom" else value)


def actor_id(actor: Any) -> str:
    """The list's choice, which may be Custom or None. fast64 2.4 renamed an actor's settings."""
    return str(actor.actor_id if hasattr(actor, "actor_id") else actor.actorID)


def actor_name(actor: Any) -> str:
    if not hasattr(actor, "actor_id"):
        return chosen(actor, "actorID")
    return str(actor.actor_id_custom if actor.actor_id == "Custom" else actor.actor_id)


def actor_type(scene: Any, actor: Any) -> Document:
    """Both are C, as fast64 writes them."""
    if is_before_2_4(scene):
        parameters = actor.actorParam
    elif actor.actor_id != "Custom" and scene.fast64.oot.use_new_actor_panel:
        parameters = actor.params
    else:
        parameters = actor.params_custom
    return {"actor": actor_name(actor), "parameters": parameters}


def room_number(room: Any) -> int | None:
    return room.ootRoomHeader.roomIndex if room else None


def room_around(obj: Any) -> int | None:
    while obj and not (obj.type == "EMPTY" and obj.ootEmptyType == "Room"):
        obj = obj.parent
    return room_number(obj)


def room_of_actor(root: Any, obj: Any) -> int | None:
    """fast64 looks for actors only in the rooms that are the root's own children."""
    while obj.parent != root:
        obj = obj.parent
    return room_number(obj) if obj.type == "EMPTY" and obj.ootEmptyType == "Room" else None


def placed(obj: Any, places: Places) -> Document:
    position, rotation, _ = places.in_game(obj).decompose()
    # For a tilted empty this is not where it points, but it is the angle that fast64 writes.
    angle = (rotation @ Quaternion((1, 0, 0), math.pi / 2)).to_euler().y
    yaw = (round(angle / math.pi * 0x8000) + 0x8000) % 0x10000 - 0x8000
    return {"position": [round(coordinate) for coordinate in position], "yaw": yaw}


def door(scene: Any, obj: Any, places: Places) -> Document:
    settings = obj.ootTransitionActorProperty
    rooms = [room_number(settings.fromRoom), room_number(settings.toRoom)]
    if not settings.isRoomTransition:
        rooms = [room_around(obj)] * 2
    numbers = [-1 if room is None else room for room in rooms]
    return {**placed(obj, places), **actor_type(scene, settings.actor), "rooms": numbers}


def water_box(obj: Any, places: Places) -> Document:
    """The water is the top of the empty's box."""
    x, y, z = placed(obj, places)["position"]
    half_x, half_z, half_y = places.in_game(obj).decompose()[2] * obj.empty_display_size
    west, east, north, south = round(x - half_x), round(x + half_x), round(z - half_z), round(z + half_z)
    settings, room = obj.ootWaterBoxProperty, room_around(obj)
    properties = settings.camera & 0xFF | (settings.lighting & 0x1F) << 8 | settings.flag19 << 19
    properties |= (ALL_ROOMS if room is None else room & ALL_ROOMS) << 13
    return {"corner": [west, round(y + half_y), north], "size": [east - west, south - north], "properties": properties}
