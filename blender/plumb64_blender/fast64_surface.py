"""fast64's collision settings of a material, as plumb64's surface fields and back."""

import math
from typing import Any

import bpy

from . import fast64_scene
from .client import Document, Problem

NUMBERS = {"camera": "cameraID", "exit": "exitID", "light-setting": "lightingSetting"}
SWITCHES = {
    "soft": "decreaseHeight",
    "horse-blocked": "eponaBlock",
    "hookshot": "hookshotable",
    "wall-damage": "isWallDamage",
}
# fast64's names for the two floor fields are older than the games'.
MENUS = {
    "floor-type": "floorProperty",
    "floor-property": "floorSetting",
    "wall-type": "wallSetting",
    "material": "sound",
    "floor-effect": "terrain",
}
FLAGS = {
    "ignore-camera": "ignoreCameraCollision",
    "ignore-actors": "ignoreActorCollision",
    "ignore-projectiles": "ignoreProjectileCollision",
}
KEEPS_MOMENTUM = 4
LAST_DIRECTION = 0x3F


def chosen(settings: Any, menu: str) -> str:
    value: str = getattr(settings, menu)
    return getattr(settings, f"{menu}Custom") if value == "Custom" else value


def read(material: Any) -> Document:
    settings = material.ootCollisionProperty
    fields = {field: getattr(settings, name) for field, name in (NUMBERS | SWITCHES).items()}
    fields |= {field: chosen(settings, menu) for field, menu in MENUS.items()}
    fields["echo"] = "0x" + settings.echo.strip().lower().removeprefix("0x")
    flags = [flag for flag, name in FLAGS.items() if getattr(settings, name)]
    if settings.conveyorOption != "None":
        fields["conveyor-speed"] = chosen(settings, "conveyorSpeed")
        if settings.conveyorSpeed != "Custom" and settings.conveyorKeepMomentum:
            fields["conveyor-speed"] = int(settings.conveyorSpeed, 16) + KEEPS_MOMENTUM
        fields["conveyor-direction"] = int(settings.conveyorRotation / math.tau * LAST_DIRECTION)
    # Before 2.4, fast64 exports a conveyor for water as one for land.
    on_land = ("Land", "Water") if fast64_scene.is_before_2_4(bpy.context.scene) else ("Land",)
    if settings.conveyorOption in on_land:
        flags.append("conveyor")
    return {"name": material.name, "fields": fields, "flags": flags}


def choose(settings: Any, menu: str, value: int) -> None:
    """A value that the menu lacks becomes a custom one."""
    try:
        setattr(settings, menu, f"0x{value:02X}")
    except TypeError:
        setattr(settings, menu, "Custom")
        setattr(settings, f"{menu}Custom", f"0x{value:02X}")


def edited_copy(material: Any, fields: dict[str, int], flags: list[str]) -> Any:
    if fields["unknown"]:
        raise Problem("fast64 has no setting for the surface field `unknown`")
    copy = material.copy()
    settings = copy.ootCollisionProperty
    for field, name in NUMBERS.items():
        setattr(settings, name, fields[field])
    for field, name in SWITCHES.items():
        setattr(settings, name, bool(fields[field]))
    for field, menu in MENUS.items():
        choose(settings, menu, fields[field])
    for flag, name in FLAGS.items():
        setattr(settings, name, flag in flags)
    settings.echo = f"0x{fields['echo']:02X}"
    speed, direction = fields["conveyor-speed"], fields["conveyor-direction"]
    settings.conveyorOption = "Land" if "conveyor" in flags else "Water" if speed or direction else "None"
    settings.conveyorSpeed = f"0x{speed % KEEPS_MOMENTUM:02X}"
    settings.conveyorKeepMomentum = speed >= KEEPS_MOMENTUM
    # The middle of its step, as fast64 rounds down.
    settings.conveyorRotation = min(direction + 0.5, LAST_DIRECTION) / LAST_DIRECTION * math.tau
    return copy
