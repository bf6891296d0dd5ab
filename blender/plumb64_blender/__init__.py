"""plumb64 in Blender: live collision, findings in the viewport, and edits pulled back from the game."""

from . import finding_buttons, operators, panel, session, settings, viewport

bl_info = {
    "name": "plumb64",
    "description": "Send Zelda 64 collision to a running game, and see its faults in the viewport",
    "author": "The plumb64 maintainers",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > plumb64",
    "category": "3D View",
}

PARTS = (settings, session, operators, finding_buttons, panel, viewport)


def register() -> None:
    for part in PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(PARTS):
        part.unregister()
