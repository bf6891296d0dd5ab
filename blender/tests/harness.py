"""What the scripts that Blender runs share. Their arguments are plumb64, the add-on's zip, and the stand-in's pid."""

import contextlib
import importlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import bpy

# As a Python module, Blender has this only once it has been imported itself.
import bmesh  # isort: skip

BINARY, ZIP, PID = sys.argv[-3:]
PATIENCE = 60
IS_EXTENSION = bpy.app.version >= (4, 2)
PACKAGE = "bl_ext.user_default.plumb64_blender" if IS_EXTENSION else "plumb64_blender"


def install():
    """As a user of this Blender would. Returns the add-on's `session` module."""
    if IS_EXTENSION:
        bpy.ops.extensions.package_install_files(filepath=ZIP, repo="user_default", enable_on_install=True)
    else:
        bpy.ops.preferences.addon_install(filepath=ZIP)
        bpy.ops.preferences.addon_enable(module=PACKAGE)
    preferences().source = f"--pid {PID}"
    return module("session")


def module(name):
    return importlib.import_module(f"{PACKAGE}.{name}")


def preferences():
    return bpy.context.preferences.addons[PACKAGE].preferences


class Game:
    def __init__(self, process):
        self.process, self.pid = process, process.stdout.readline().split()[1]

    def order(self, words):
        print(words, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


@contextlib.contextmanager
def stand_in(profile=""):
    """Another game, which the automatic search can see. `profile` has lines for its emulator's profile."""
    path = Path(os.environ["PLUMB64_CONFIG_DIR"], "emulators", "own.toml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"version = 1\nname = 'own'\nprocesses = ['plumb64']\nargument = '--headless'\n{profile}")
    os.environ["PLUMB64_MATCH"] = label = f"stand-in-of-{os.getpid()}"
    command = [BINARY, "demo", "--headless", "--with-parent", "--label", label]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as game:
        try:
            yield Game(game)
        finally:
            game.kill()
            path.unlink()


def plumb64(*words, pid=PID):
    """Another plumb64 on the same game, as the dashboard would be."""
    ran = subprocess.run([BINARY, *map(str, words), "--pid", pid, "--json"], capture_output=True, check=False)
    assert ran.returncode != 2, ran.stderr
    return json.loads(ran.stdout)


def until(session, what, holds):
    """With no window Blender runs no timers, so this does."""
    deadline = time.monotonic() + PATIENCE
    while True:
        bpy.context.view_layer.update()
        pause = session.tick()
        if holds():
            return
        assert time.monotonic() < deadline, f"gave up waiting for {what}: {session.current.lines}"
        time.sleep(min(pause, 0.02))


def settle(session):
    def is_idle():
        live = session.current.live
        return not (live.is_due or live.is_sending or live.meshes.is_sending or session.current.moves.is_sending)

    until(session, "Live", is_idle)


def rules_found(session):
    """Once the findings are those of the mesh as it now is."""
    until(session, "the findings", lambda: session.current.review.is_current())
    return [finding["rule"] for finding in session.current.findings()]


def new_collection():
    module("session").current.end_review()
    bpy.context.scene.plumb64.baseline = ""
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections, *bpy.data.materials])
    collection = bpy.data.collections.new("Collision")
    bpy.context.scene.collection.children.link(collection)
    bpy.context.scene.plumb64.collection, bpy.context.scene.plumb64.scale = collection, 10
    return collection


def add_object(collection, name, vertices, faces):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    obj = bpy.data.objects.new(name, mesh)
    collection.objects.link(obj)
    return obj


def add_ground(collection, name, side, step):
    """Squares around the origin, row by row."""
    vertices = [((x - side / 2) * step, (y - side / 2) * step, 0) for y in range(side + 1) for x in range(side + 1)]
    corners = [y * (side + 1) + x for y in range(side) for x in range(side)]
    return add_object(collection, name, vertices, [(at, at + 1, at + side + 2, at + side + 1) for at in corners])


def add_room(collection):
    """A floor of 4 by 4 squares of 400, between high walls. The 3D cursor is on it."""
    corners = [(-80, -80), (80, -80), (80, 80), (-80, 80)]
    vertices = [(x, y, z) for z in (0, 40) for x, y in corners]
    add_object(collection, "Walls", vertices, [(k, k + 4, (k + 1) % 4 + 4, (k + 1) % 4) for k in range(4)])
    bpy.context.scene.cursor.location = (60, 60, 0)
    return add_ground(collection, "Ground#Raw0000000000000008", 4, 40)


def selected_faces(obj):
    return [face.index for face in bmesh.from_edit_mesh(obj.data).faces if face.select]


def edit(obj):
    bpy.context.view_layer.objects.active = obj
    obj.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
