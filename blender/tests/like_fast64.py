"""As many of fast64's settings as the add-on reads, for a Blender that has no fast64."""

import contextlib
from types import SimpleNamespace

import bpy
from bpy.props import BoolProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Material, Object, PropertyGroup, Scene

EVERY_HEADER = SimpleNamespace(sceneSetupPreset="All Scene Setups")


class Actor(PropertyGroup):
    actor_id: StringProperty()
    actor_id_custom: StringProperty()
    params_custom: StringProperty(default="0x0000")
    rot_override: BoolProperty()
    headerSettings = EVERY_HEADER


class ActorBefore24(PropertyGroup):
    actorID: StringProperty()
    actorIDCustom: StringProperty()
    actorParam: StringProperty(default="0x0000")
    rotOverride: BoolProperty()
    headerSettings = EVERY_HEADER


class Room(PropertyGroup):
    roomIndex: IntProperty()
    roomBehaviour = "0x00"


class PlainSurface:
    echo, conveyorOption, conveyorSpeed = "0", "None", "0x01"

    def __getattr__(self, _name):
        return 0


@contextlib.contextmanager
def enabled(version=(2, 5)):
    actor_kind = Actor if version >= (2, 4) else ActorBefore24

    class Door(PropertyGroup):
        actor: PointerProperty(type=actor_kind)
        isRoomTransition, fromRoom, toRoom = False, None, None

    class Entrance(PropertyGroup):
        actor: PointerProperty(type=actor_kind)
        spawnIndex: IntProperty()
        tiedRoom = None

    oot = SimpleNamespace(collisionExportSettings=SimpleNamespace(includeChildren=True))
    if version >= (2, 4):
        oot.use_new_actor_panel = False
    if version >= (2, 5):
        oot.mm_version = ""
    kinds = (actor_kind, Room, Door, Entrance)
    settings = [
        (Scene, "ootSceneExportObj", PointerProperty(type=Object)),
        (Scene, "ootSceneExportSettings", SimpleNamespace()),
        (Scene, "ootBlenderScale", 10),
        (Scene, "exportHiddenGeometry", BoolProperty(default=True)),
        (Scene, "fast64", SimpleNamespace(oot=oot)),
        (Object, "ootEmptyType", StringProperty()),
        (Object, "ootActorProperty", PointerProperty(type=actor_kind)),
        (Object, "ootTransitionActorProperty", PointerProperty(type=Door)),
        (Object, "ootEntranceProperty", PointerProperty(type=Entrance)),
        (Object, "ootRoomHeader", PointerProperty(type=Room)),
        (Object, "ootWaterBoxProperty", SimpleNamespace(camera=0, lighting=0, flag19=False)),
        (Object, "ootSceneHeader", SimpleNamespace(exitList=[], globalObject="")),
        (Object, "ignore_collision", BoolProperty()),
        (Material, "ootCollisionProperty", PlainSurface()),
    ]
    for kind in kinds:
        bpy.utils.register_class(kind)
    for kind, name, value in settings:
        setattr(kind, name, value)
    try:
        yield
    finally:
        for kind, name, _ in settings:
            delattr(kind, name)
        for kind in reversed(kinds):
            bpy.utils.unregister_class(kind)
