"""The actors that have moving collision in the running game, and the names that they go by."""

import contextlib
from typing import NamedTuple

from .client import Document

ANY_SLOT = -1


class Status(NamedTuple):
    """What the panel says of one object."""

    words: str
    is_trouble: bool = False


def plain_name(actor: str) -> str:
    """It is the same for Obj_Lift and ACTOR_OBJ_LIFT, and for 0x12C and actor 0x012C."""
    name = actor.strip().upper().removeprefix("ACTOR_").removeprefix("ACTOR ")
    with contextlib.suppress(ValueError):
        return str(int(name, 0))
    return name


def called(actor: str, moving: list[Document]) -> list[Document]:
    name = plain_name(actor)
    return [mesh for mesh in moving if name in (plain_name(mesh["name"]), str(mesh["id"]))]
