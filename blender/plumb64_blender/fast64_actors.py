"""Where fast64's actor empties put their actors."""

from typing import Any, NamedTuple

import bpy

from . import fast64_members, fast64_scene, model


class Placed(NamedTuple):
    actor: str
    position: tuple[int, ...]
    # It has none if fast64 exports a parameter in its place.
    yaw: int | None


def empties(scene: Any) -> dict[str, Placed]:
    """By the empty's name. They are those of every header, as the game may be in any."""
    if not (model.uses_fast64(scene) and model.has_level(scene)):
        return {}
    bpy.context.evaluated_depsgraph_get()
    root = fast64_scene.root(scene)
    # An empty that is hidden for a while is still its actor's.
    found = fast64_scene.of_kind(root.children_recursive, "Actor")
    places = fast64_scene.Places(scene, root, fast64_members.under(scene, root).members, model.to_game(scene))
    found = [obj for obj in found if fast64_scene.actor_id(obj.ootActorProperty) != "None"]
    return {obj.name: placed(scene, obj, places) for obj in found}


def placed(scene: Any, obj: Any, places: fast64_scene.Places) -> Placed:
    settings, place = obj.ootActorProperty, fast64_scene.placed(obj, places)
    name = fast64_scene.actor_name(settings).strip()
    # To `move-actor`, a bare number is a place in the list of running actors.
    actor = name if name[:1].isalpha() else f"actor {name}"
    return Placed(actor, tuple(place["position"]), None if overrides_yaw(scene, settings) else place["yaw"])


def overrides_yaw(scene: Any, settings: Any) -> bool:
    if fast64_scene.is_before_2_4(scene):
        return bool(settings.rotOverride)
    if settings.actor_id == "Custom" or not scene.fast64.oot.use_new_actor_panel:
        return bool(settings.rot_override)
    try:
        return bool(settings.is_rotation_used("YRot"))
    except ValueError:
        # Its type is custom text that fast64 cannot work out.
        return True
