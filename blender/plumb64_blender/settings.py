"""The add-on's preferences, its settings in a scene and an object, and the rows of its list, which are never saved."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from .moving import ANY_SLOT
from .session import current

BODIES = ["adult", "child", "human", "deku", "goron", "zora", "deity"]


def was_changed(_settings: Any, _context: Any) -> None:
    current.notice_change()


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    binary: StringProperty(name="plumb64", subtype="FILE_PATH", description="By default, the one inside this add-on")
    source: StringProperty(name="Source", description="Such as --pid 4242 or --gdb. By default it finds the emulator")

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "binary")
        self.layout.prop(self, "source")


class SceneSettings(bpy.types.PropertyGroup):
    collection: PointerProperty(
        name="Collection",
        type=bpy.types.Collection,
        description="The collision, with SharpOcarina's tags in its names. Leave it empty to send fast64's scene",
        update=was_changed,
    )
    scale: FloatProperty(
        name="Scale", default=1.0, min=0.001, description="The game's units in one of Blender's", update=was_changed
    )
    body: EnumProperty(
        name="As", items=[(body, body.title(), "") for body in BODIES], description="Who explores", update=was_changed
    )
    baseline: StringProperty(description="The findings that are intended, in a file that is in no project")


def running_actors(_settings: Any, _context: Any, _typed: str) -> list[str]:
    return sorted({mesh["name"] for mesh in current.moving})


class ObjectSettings(bpy.types.PropertyGroup):
    actor: StringProperty(
        name="Actor",
        description="The actor whose collision this object is, with its children. Connect lists those in the game",
        search=running_actors,
        update=was_changed,
    )
    slot: IntProperty(
        name="Slot",
        default=ANY_SLOT,
        min=ANY_SLOT,
        description="Which of them, if actors of this name have different meshes. Otherwise leave it at -1",
        update=was_changed,
    )


class Row(bpy.types.PropertyGroup):
    """One line of the list. Its name is its text."""

    icon: StringProperty()


def chosen_row(_manager: Any) -> int:
    return current.chosen_row


def choose_row(_manager: Any, row: int) -> None:
    current.chosen_row = row


def row_was_clicked(manager: Any, _context: Any) -> None:
    if manager.plumb64_row >= 0:
        bpy.ops.plumb64.show(row=manager.plumb64_row)


CLASSES = (Preferences, SceneSettings, ObjectSettings, Row)


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Scene.plumb64 = PointerProperty(type=SceneSettings)
    bpy.types.Object.plumb64 = PointerProperty(type=ObjectSettings)
    bpy.types.WindowManager.plumb64_rows = CollectionProperty(type=Row, options={"SKIP_SAVE"})
    bpy.types.WindowManager.plumb64_row = IntProperty(
        name="Finding", get=chosen_row, set=choose_row, update=row_was_clicked, options={"SKIP_SAVE"}
    )


def unregister() -> None:
    del bpy.types.WindowManager.plumb64_row
    del bpy.types.WindowManager.plumb64_rows
    del bpy.types.Object.plumb64
    del bpy.types.Scene.plumb64
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
