"""The part of the tab that is about actors: whose collision an object is, and what Live has done with each."""

from typing import Any

import bpy

from . import actor_objects, model
from .moving import ANY_SLOT, called
from .panel import MOST_LINES, paragraph
from .session import current


def is_exported_with_level(scene: Any, obj: Any) -> bool:
    if not model.uses_fast64(scene) or obj.ignore_collision:
        return False
    while obj and obj != scene.ootSceneExportObj:
        obj = obj.parent
    return obj is not None


class PLUMB64_PT_actors(bpy.types.Panel):
    bl_label, bl_category = "Actors", "plumb64"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: Any) -> None:
        obj = actor_objects.owner(context.object) or context.object
        if obj and obj.type == "MESH":
            self.draw_choice(context, obj)
        elif not current.live:
            paragraph(context, self.layout, "Select a mesh to make it an actor's collision.")
        if current.live:
            statuses = current.moves.statuses() + current.live.meshes.statuses(current.moving)
            for status in sorted(statuses, key=lambda status: not status.is_trouble)[:MOST_LINES]:
                paragraph(context, self.layout, status.words, status.is_trouble)

    def draw_choice(self, context: Any, obj: Any) -> None:
        box, settings = self.layout.box(), obj.plumb64
        paragraph(context, box, f"{obj.name} is the collision of:")
        box.prop(settings, "actor", text="", icon="OUTLINER_OB_EMPTY")
        if not actor_objects.is_chosen(obj):
            return
        slots = [str(mesh["slot"]) for mesh in called(settings.actor, current.moving)]
        if len(slots) > 1 or settings.slot != ANY_SLOT:
            box.prop(settings, "slot", text=f"Slot ({', '.join(slots)})" if slots else "Slot")
        if is_exported_with_level(context.scene, obj):
            level = context.scene.ootSceneExportObj.name
            paragraph(context, box, f"Export Scene would add it to the level. Move it out from under {level}.", True)


register, unregister = bpy.utils.register_classes_factory((PLUMB64_PT_actors,))
