"""As many of fast64's settings as Live reads, for a Blender that has no fast64."""

import contextlib
from types import SimpleNamespace

import bpy
from bpy.props import BoolProperty, PointerProperty, StringProperty
from bpy.types import Material, Object, Scene


class Actor(bpy.types.PropertyGroup):
    actor_id: StringProperty()
    actor_id_custom: StringProperty()
    rot_override: BoolProperty()


class PlainSurface:
    echo, conveyorOption = "0", "None"

    def __getattr__(self, _name):
        return 0


@contextlib.contextmanager
def enabled():
    oot = SimpleNamespace(use_new_actor_panel=False, collisionExportSettings=SimpleNamespace(includeChildren=True))
    settings = [
        (Scene, "ootSceneExportObj", PointerProperty(type=Object)),
        (Scene, "ootBlenderScale", 10),
        (Scene, "exportHiddenGeometry", True),
        (Scene, "fast64", SimpleNamespace(oot=oot)),
        (Object, "ootEmptyType", StringProperty()),
        (Object, "ootActorProperty", PointerProperty(type=Actor)),
        (Object, "ootSceneHeader", SimpleNamespace(exitList=[])),
        (Object, "ignore_collision", BoolProperty()),
        (Material, "ootCollisionProperty", PlainSurface()),
    ]
    bpy.utils.register_class(Actor)
    for kind, name, value in settings:
        setattr(kind, name, value)
    try:
        yield
    finally:
        for kind, name, _ in settings:
            delattr(kind, name)
        bpy.utils.unregister_class(Actor)
