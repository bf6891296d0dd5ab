"""What fast64 would export of a scene's rooms: their actors and objects, and the paths that actors follow."""

import sys
from typing import Any, NamedTuple

from mathutils import Matrix

from . import fast64_scene
from .client import Document
from .fast64_scene import Places

INDOORS = ("0x02", "ROOM_TYPE_INDOORS")


class Tables(NamedTuple):
    actors_by_id: dict[str, Any]
    objects_by_key: dict[str, Any]


def tables() -> Tables | None:
    """fast64's own, under whatever name it was installed. They moved in 2.5."""
    for name, module in list(sys.modules.items()):
        if name.endswith(".fast64_internal.game_data"):
            return Tables(module.game_data.z64.actors.actorsByID, module.game_data.z64.objects.objects_by_key)
        if name.endswith(".fast64_internal.oot.oot_constants") and hasattr(module, "ootData"):
            return Tables(module.ootData.actorData.actorsByID, module.ootData.objectData.objectsByKey)
    return None


def contents(scene: Any, to_game: Matrix) -> Document:
    root = fast64_scene.root(scene)
    objects = fast64_scene.members(scene, root)
    places = Places(scene, root, objects, to_game)
    rooms = sorted(fast64_scene.of_kind(objects, "Room"), key=lambda room: room.ootRoomHeader.roomIndex)
    empties = fast64_scene.of_kind(objects, "Actor")
    placed = [actor(scene, obj, places) for obj in empties if fast64_scene.is_in_main_header(obj.ootActorProperty)]
    actors = sorted((one for one in placed if one["room"] is not None), key=lambda one: one["room"])
    keep = fast64_scene.chosen(root.ootSceneHeader, "globalObject")
    headers = [room.ootRoomHeader for room in rooms]
    indoors = [header.roomIndex for header in headers if fast64_scene.chosen(header, "roomBehaviour") in INDOORS]
    data = tables()
    adds_objects = getattr(scene.ootSceneExportSettings, "auto_add_room_objects", True)
    return {
        "actors": actors,
        "objects": [object_list(header, actors if adds_objects else [], data) for header in headers] if data else [],
        "keep": [keep] if keep.endswith("_KEEP") else [],
        "indoor_rooms": indoors,
        "paths": paths(objects, places),
    }


def actor(scene: Any, obj: Any, places: Places) -> Document:
    what = fast64_scene.actor_type(scene, obj.ootActorProperty)
    room = fast64_scene.room_of_actor(fast64_scene.root(scene), obj)
    return {**fast64_scene.placed(obj, places), **what, "room": room}


def object_list(header: Any, actors: list[Document], data: Tables) -> list[str]:
    """fast64 adds the objects of the actors that it knows, but for the keeps."""
    by_key = data.objects_by_key
    names = [one.objectIDCustom if one.objectKey == "Custom" else by_key[one.objectKey].id for one in header.objectList]
    for placed in actors:
        known = data.actors_by_id.get(placed["actor"])
        if known and placed["room"] == header.roomIndex:
            needed = [by_key[key].id for key in known.tiedObjects if not key.endswith("_keep")]
            names += [name for name in dict.fromkeys(needed) if name not in names]
    return names


def paths(objects: list[Any], places: Places) -> list[list[list[int]]]:
    curves = [obj for obj in objects if obj.type == "CURVE" and obj.ootSplineProperty.splineType == "Path"]
    curves = [obj for obj in curves if fast64_scene.has_main_header(obj.ootSplineProperty) and obj.data.splines]
    found = []
    for curve in sorted(curves, key=lambda curve: curve.ootSplineProperty.index):
        points = [places.in_game(curve) @ point.co.xyz for point in curve.data.splines[0].points]
        found.append([[round(coordinate) for coordinate in point] for point in points])
    return found
