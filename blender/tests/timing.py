"""Moves a vertex of 10,082 triangles in edit mode with Live and Explore on, for the benchmark.

For each move it prints when that was, and for how many milliseconds the add-on kept Blender busy until the game had the
mesh and its findings were in.
"""

import sys
import time
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from harness import add_ground, bmesh, edit, install, new_collection, rules_found, settle

session = install()
ground = add_ground(new_collection(), "Ground#Raw0000000000000008", 71, 3.3)
edit(ground)
bpy.ops.plumb64.live()
settle(session)
rules_found(session)
print("timing ready", flush=True)
for number in range(31):
    time.sleep(0.3 + number / 1000)
    mesh = bmesh.from_edit_mesh(ground.data)
    mesh.verts.ensure_lookup_table()
    mesh.verts[number * 7].co.z += 0.3
    moved = time.time()
    bmesh.update_edit_mesh(ground.data)
    bpy.context.view_layer.update()
    # On average, the timer is half-way through its interval.
    time.sleep(session.WHILE_LIVE / 2)
    busy = 0.0
    while not (busy and session.current.review.is_current()):
        start = time.perf_counter()
        pause = session.tick()
        busy += time.perf_counter() - start
        time.sleep(pause)
    print("timing", moved, busy * 1000, flush=True)
    settle(session)
session.current.disconnect()
