"""The part of the tab that is about actors: whose collision an object is, and what Live has done with each."""

from typing import Any

import bpy

from . import actor_objects, model
from .moving import ANY_SLOT, Status, called
from .session import current


def is_exported_with_level(scene: Any, obj: Any) -> bool:
    if not model.uses_fast64(scene) or obj.ignore_collision:
        return False
    while obj and obj != scene.ootSceneExportObj:
        obj = obj.parent
    return obj is not None


def statuses(context: Any) -> list[Status]:
    found = current.moves.statuses() + current.live.meshes.statuses(current.moving) if current.live else []
    obj = actor_objects.owner(context.object)
    if obj and is_exported_with_level(context.scene, obj):
        level = context.scene.ootSceneExportObj.name
        found.append(Status(f"Export Scene would add {obj.name} to the level. Move it out from under {level}.", True))
    return found


class PLUMB64_PT_actors(bpy.types.Panel):
    bl_label, bl_category, bl_order = "Actors", "plumb64", 2
    bl_space_type, bl_region_type, bl_options = "VIEW_3D", "UI", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        obj, column = actor_objects.owner(context.object) or context.object, self.layout.column()
        if not obj or obj.type != "MESH":
            column.label(text="Select a mesh for an actor.")
            return
        column.label(text=f"{obj.name} is the collision of:", translate=False)
        column.prop(obj.plumb64, "actor", text="", icon="OUTLINER_OB_EMPTY")
        slots = [str(mesh["slot"]) for mesh in called(obj.plumb64.actor, current.moving)]
        row = column.row()
        row.enabled = len(slots) > 1 or obj.plumb64.slot != ANY_SLOT
        row.prop(obj.plumb64, "slot", text=f"Slot ({', '.join(slots)})" if slots else "Slot")
