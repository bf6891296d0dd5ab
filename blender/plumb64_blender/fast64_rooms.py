"""What fast64 would export of a scene's rooms: their actors and objects, and the paths that actors follow."""

import sys
from typing import Any

from mathutils import Matrix

from . import fast64_scene
from .client import Document

INDOORS = ("0x02", "ROOM_TYPE_INDOORS")


def game_data() -> Any:
    """fast64's own tables, under whatever name it was installed. Older versions have none."""
    modules = [module for name, module in sys.modules.items() if name.endswith(".fast64_internal.game_data")]
    return modules[0].game_data.z64 if modules else None


def contents(scene: Any, to_game: Matrix) -> Document:
    objects = list(fast64_scene.members(scene, fast64_scene.root(scene)))
    rooms = sorted(fast64_scene.of_kind(objects, "Room"), key=lambda room: room.ootRoomHeader.roomIndex)
    empties = fast64_scene.of_kind(objects, "Actor")
    placed = [obj for obj in empties if fast64_scene.is_in_main_header(obj.ootActorProperty)]
    actors = [actor(scene, obj, to_game) for obj in placed if fast64_scene.room_around(obj) is not None]
    keep = fast64_scene.chosen(fast64_scene.root(scene).ootSceneHeader, "globalObject")
    headers = [room.ootRoomHeader for room in rooms]
    indoors = [header.roomIndex for header in headers if fast64_scene.chosen(header, "roomBehaviour") in INDOORS]
    data = game_data()
    return {
        "actors": actors,
        "objects": [object_list(header, actors, data) for header in headers] if data else [],
        "keep": [keep] if keep.endswith("_KEEP") else [],
        "indoor_rooms": indoors,
        "paths": paths(objects, to_game),
    }


def actor(scene: Any, obj: Any, to_game: Matrix) -> Document:
    what = fast64_scene.actor_type(scene, obj.ootActorProperty)
    return {**fast64_scene.placed(obj, to_game), **what, "room": fast64_scene.room_around(obj)}


def object_list(header: Any, actors: list[Document], data: Any) -> list[str]:
    """fast64 adds the objects of the actors that it knows, but for the keeps."""
    by_key = data.objects.objects_by_key
    names = [one.objectIDCustom if one.objectKey == "Custom" else by_key[one.objectKey].id for one in header.objectList]
    for placed in actors:
        known = data.actors.actorsByID.get(placed["actor"])
        if known and placed["room"] == header.roomIndex:
            needed = [by_key[key].id for key in known.tiedObjects if not key.endswith("_keep")]
            names += [name for name in dict.fromkeys(needed) if name not in names]
    return names


def paths(objects: list[Any], to_game: Matrix) -> list[list[list[int]]]:
    curves = [obj for obj in objects if obj.type == "CURVE" and obj.ootSplineProperty.splineType == "Path"]
    curves = [obj for obj in curves if fast64_scene.has_main_header(obj.ootSplineProperty) and obj.data.splines]
    found = []
    for curve in sorted(curves, key=lambda curve: curve.ootSplineProperty.index):
        points = [to_game @ curve.matrix_world @ point.co.xyz for point in curve.data.splines[0].points]
        found.append([[round(coordinate) for coordinate in point] for point in points])
    return found
