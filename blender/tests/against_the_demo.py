"""The add-on, installed from its zip in a real Blender with no window, against the stand-in."""

import shutil
import sys
import unittest
from pathlib import Path

import bpy
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
from actors import ActorMeshes, ActorMoves  # noqa: F401
from exported import LeftOut, Placed, Shapes, Version23  # noqa: F401
from findings import Findings, Intended, Mends, Selection  # noqa: F401
from harness import (
    add_ground,
    bmesh,
    edit,
    install,
    module,
    new_collection,
    plumb64,
    preferences,
    rules_found,
    selected_faces,
    settle,
    stand_in,
    until,
)
from words import Words  # noqa: F401

session = install()
current = session.current


def corners_in_game():
    return {tuple(corner) for row in plumb64("list") for corner in row["corners"]}


def live_says():
    return current.live.statuses[0].words


def triangle_at(x, z):
    return plumb64("probe", x, 500, z)[0]["triangle"]


class AddOn(unittest.TestCase):
    def setUp(self):
        self.collection = new_collection()
        self.ground = add_ground(self.collection, "Ground#Raw0000000000000008", 4, 40)

    def tearDown(self):
        current.disconnect()
        preferences().binary = ""

    def go_live(self):
        bpy.ops.plumb64.live()
        settle(session)
        self.assertEqual(live_says(), "The game has this mesh.")

    def test_live_sends_transforms_edit_mode_modifiers_and_tags(self):
        self.go_live()
        rows = plumb64("list")
        self.assertEqual((len(rows), rows[0]["normal"], rows[0]["surface_words"]), (32, [0, 32767, 0], [0, 8]))

        self.ground.location.z, self.ground.scale.x = -1, -1
        settle(session)
        self.assertIn((800, -10, 800), corners_in_game())
        self.assertEqual({row["class"] for row in plumb64("list")}, {"floor"})

        edit(self.ground)
        mesh = bmesh.from_edit_mesh(self.ground.data)
        mesh.verts.ensure_lookup_table()
        mesh.verts[1].co.z = 5
        bmesh.update_edit_mesh(self.ground.data)
        settle(session)
        self.assertIn((400, 40, 800), corners_in_game())

        self.ground.modifiers.new("Twice", "ARRAY").show_in_editmode = False
        settle(session)
        self.assertEqual(len(plumb64("list")), 64)
        self.assertEqual((len(bpy.data.scenes), len(bpy.data.objects)), (1, 1))

    def test_a_refused_mesh_gets_a_line_and_the_next_goes_in(self):
        self.go_live()
        self.ground.location.x = 9000
        settle(session)
        self.assertRegex(live_says(), "^The game keeps the mesh that it has.*check the scale")
        self.ground.location.x = 1
        settle(session)
        self.assertIn((810, 0, 800), corners_in_game())

    def test_link_is_followed_warped_and_stood_on(self):
        self.go_live()
        bpy.context.scene.cursor.location = (70, 70, 0)
        bpy.ops.plumb64.warp()

        def is_there():
            return current.player and Vector(current.player["position"]) == Vector((700, 0, -700))

        until(session, "Link", is_there)
        bpy.ops.plumb64.underfoot()
        self.assertEqual(selected_faces(self.ground), [15])

    def test_pulled_edits_make_the_mesh_that_the_game_has(self):
        self.go_live()
        flipped, sandy = triangle_at(-700, 790), triangle_at(700, -790)
        plumb64("set", sandy, "--surface", "material=sand")
        plumb64("flip", flipped)
        row = next(row for row in plumb64("list") if [0, 0, 0] in row["corners"])
        plumb64("move-vertex", row["vertices"][row["corners"].index([0, 0, 0])], 10, 30, -20)

        def shapes():
            return sorted((sorted(row["corners"]), row["normal"], row["surface_words"]) for row in plumb64("list"))

        edited = shapes()
        bpy.ops.plumb64.pull()
        self.assertEqual(current.lines, ["Triangles flipped: 1. Vertices moved: 1. Surfaces changed: 1."])
        self.assertLess((self.ground.data.vertices[12].co - Vector((1, 2, 3))).length, 1e-4)
        self.assertEqual(len(self.ground.data.polygons), 18)
        settle(session)
        self.assertEqual(shapes(), edited)

    def test_what_a_modifier_made_is_listed(self):
        self.ground.modifiers.new("Twice", "ARRAY")
        self.go_live()
        plumb64("flip", triangle_at(1500, 100))
        bpy.ops.plumb64.pull()
        self.assertIn("a modifier made 1 of the triangles that were flipped", current.lines[1])

    def test_a_killed_serve_gets_a_line_and_the_next_button_starts_another(self):
        self.go_live()
        current.client.process.kill()
        until(session, "its end", lambda: current.client is None)
        self.assertTrue(current.has_failed and current.lines[0].startswith("plumb64 has ended"), current.lines)
        self.assertIsNone(current.live)
        self.go_live()

    def test_live_ends_with_its_game_and_sends_nothing_to_the_next(self):
        source = preferences().source
        self.addCleanup(setattr, preferences(), "source", source)
        with stand_in() as first:
            preferences().source = f"--pid {first.pid}"
            self.go_live()
        until(session, "the end of Live", lambda: current.live is None)
        self.assertIn("Live is off", current.lines[0])
        with stand_in() as second:
            own = plumb64("info", pid=second.pid)["triangles"]
            until(session, "the next game", lambda: current.scene)
            self.assertEqual(plumb64("info", pid=second.pid)["triangles"], own)
            self.go_live()
            self.assertEqual(plumb64("info", pid=second.pid)["triangles"], 32)

    def test_a_missing_binary_and_a_missing_game_each_get_a_line(self):
        preferences().binary = "no-such-plumb64"
        self.assertEqual(bpy.ops.plumb64.connect(), {"CANCELLED"})
        self.assertIn("cannot be started", current.lines[0])
        preferences().binary, source = "", preferences().source
        self.addCleanup(setattr, preferences(), "source", source)
        preferences().source = ""
        bpy.ops.plumb64.connect()
        until(session, "the search", lambda: "emulator" in current.why_no_scene)
        self.assertNotIn("--", current.why_no_scene)

    def test_it_runs_the_program_that_its_zip_has(self):
        self.assertIsNone(shutil.which("plumb64"))
        self.assertEqual(Path(current.connected().process.args[0]).parents[1], Path(session.__file__).parent)

    def test_the_source_keeps_its_backslashes(self):
        words = module("program").words_of(r'--file "C:\My hack\its.z64" --name a\b#1')
        self.assertEqual(words, ["--file", "C:\\My hack\\its.z64", "--name", "a\\b#1"])

    def test_a_mesh_that_a_paused_game_cannot_take_goes_in_when_it_runs(self):
        self.addCleanup(setattr, preferences(), "source", preferences().source)
        self.collection.objects.unlink(self.ground)
        ground = add_ground(self.collection, "Wide", 30, 8)
        with stand_in("data_cache = true\nfocus_setting = 'untick Sleep'") as game:
            preferences().source = f"--pid {game.pid}"
            game.order("shrink-heap 180000")
            self.go_live()
            game.order("pause")
            add_ground(self.collection, "More", 8, 8).location.z = 50
            ground.location.z = -1
            until(session, "the refusal", lambda: "when the game runs" in live_says() and current.is_paused())
            self.assertIn("untick Sleep", module("panel").game_lines()[0])
            game.order("resume")
            until(session, "the mesh", lambda: live_says() == "The game has this mesh.")
            self.assertEqual(plumb64("info", pid=game.pid)["triangles"], 1928)

    def test_the_overlay_has_a_switch_and_a_fall_is_pinned_where_he_left_the_floor(self):
        self.addCleanup(setattr, preferences(), "source", preferences().source)
        with stand_in() as game:
            preferences().source = f"--pid {game.pid}"
            for rooms_hooked in (1, 0):
                bpy.ops.plumb64.overlay()
                until(session, "the overlay", lambda now=rooms_hooked: game.order("status")["rooms_hooked"] == now)
            current.show_incidents([])
            until(session, "a fall", lambda: current.incidents)
        fall = current.incidents[0]
        self.assertTrue(abs(fall["pin"][1]) < 1 and fall["position"][1] < -1, fall)
        self.assertRegex(module("panel").story_of(fall), "^He went through a floor")

    def test_a_playtests_incidents_are_listed(self):
        log = Path(__file__).parents[2] / "tests/stored/v2/fall.plog"
        current.show_incidents([])
        bpy.ops.plumb64.playtest(filepath=str(log))
        until(session, "the report", lambda: current.lines and current.lines[0].startswith("Incidents"))
        self.assertIn("in the game: fell-through", [row.name for row in bpy.context.window_manager.plumb64_rows])

    def test_the_saved_file_gets_only_the_settings(self):
        kinds = [name for name in dir(bpy.data) if isinstance(getattr(bpy.data, name), bpy.types.bpy_prop_collection)]
        before = [len(getattr(bpy.data, kind)) for kind in kinds]
        self.go_live()
        self.assertIn("leak", rules_found(session))
        self.assertEqual([len(getattr(bpy.data, kind)) for kind in kinds], before)
        path = Path(bpy.app.tempdir, "saved.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False)
        self.assertTrue(b"plumb64" in path.read_bytes() and b"leak in" not in path.read_bytes())


result = unittest.main(argv=["blender"], exit=False).result
sys.exit(not (result.wasSuccessful() and result.testsRun))
