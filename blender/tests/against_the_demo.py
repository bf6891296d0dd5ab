"""The add-on, installed from its zip in a real Blender with no window, against the stand-in."""

import sys
import unittest
from pathlib import Path

import bmesh
import bpy
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
from actors import ActorMeshes, ActorMoves  # noqa: F401
from harness import add_ground, add_object, edit, install, new_collection, plumb64, preferences, settle, stand_in, until

session = install()
current = session.current


def corners_in_game():
    return {tuple(corner) for row in plumb64("list") for corner in row["corners"]}


def selected_faces(obj):
    return [face.index for face in bmesh.from_edit_mesh(obj.data).faces if face.select]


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
        self.assertEqual(current.lines[0], "The game has this mesh.")

    def look(self, **options):
        bpy.ops.plumb64.check(**options)
        until(session, "the findings", lambda: current.lines != ["Looking."])
        return [finding["rule"] for finding in current.findings]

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
        self.assertTrue(current.has_failed and "check the scale" in current.lines[0], current.lines)
        self.ground.location.x = 1
        settle(session)
        self.assertIn((810, 0, 800), corners_in_game())

    def test_a_finding_selects_its_faces_in_the_right_object_and_its_button_turns_them(self):
        first = add_object(self.collection, "A ledge", [(0, 0, 30), (9, 0, 30), (0, 9, 30)], [(0, 1, 2)])
        self.ground.data.polygons[5].flip()
        self.ground.data.update()
        self.assertEqual(self.look(), ["flipped"])
        self.assertIn("Ground", bpy.context.window_manager.plumb64_rows[0].name)
        bpy.context.window_manager.plumb64_row = 0
        self.assertEqual((self.ground.mode, first.mode, selected_faces(self.ground)), ("EDIT", "OBJECT", [5]))
        bpy.ops.plumb64.turn()
        self.assertGreater(self.ground.data.polygons[5].normal.z, 0)
        self.assertEqual(self.look(), [])

    def test_a_leak_has_its_route_from_the_cursor(self):
        bpy.context.scene.cursor.location = (10, -20, 0)
        self.assertIn("leak", self.look(explores=True))
        self.assertEqual(current.findings[0]["route"][0], [100, 0, 200])

    def test_a_leak_through_a_flipped_face_is_one_row_whose_button_turns_that_face(self):
        self.ground.data.polygons[5].flip()
        self.ground.data.update()
        bpy.context.scene.cursor.location = (40, 40, 0)
        self.assertEqual(self.look(explores=True), ["leak", "leak"])
        rows = [row.name for row in bpy.context.window_manager.plumb64_rows]
        bpy.context.window_manager.plumb64_row = [name.startswith("leak: flipped") for name in rows].index(True)
        self.assertEqual(selected_faces(self.ground), [5])
        bpy.ops.plumb64.turn()
        self.assertGreater(self.ground.data.polygons[5].normal.z, 0)
        self.assertEqual([finding["caused_by"] for finding in current.findings], [None])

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

    def test_the_settings_beside_the_saved_file_count(self):
        self.assertIn("leak", self.look(explores=True))
        folder = Path(bpy.app.tempdir, "project")
        folder.mkdir()
        (folder / "plumb64.toml").write_text('version = 1\nallow = ["leak"]')
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "level.blend"))
        self.addCleanup((folder / "plumb64.toml").unlink)
        self.assertEqual(self.look(explores=True), [])

    def test_a_missing_binary_and_a_missing_game_each_get_a_line(self):
        preferences().binary = "no-such-plumb64"
        self.assertEqual(bpy.ops.plumb64.connect(), {"CANCELLED"})
        self.assertIn("cannot be started", current.lines[0])
        preferences().binary, source = "", preferences().source
        self.addCleanup(setattr, preferences(), "source", source)
        preferences().source = ""
        bpy.ops.plumb64.connect()
        until(session, "the search", lambda: "emulator" in current.game_line)
        self.assertEqual(self.look(), [])

    def test_a_playtests_incidents_are_listed(self):
        log = Path(__file__).parents[2] / "tests/stored/v2/fall.plog"
        current.show_incidents([])
        bpy.ops.plumb64.playtest(filepath=str(log))
        until(session, "the report", lambda: current.lines and current.lines[0].startswith("Incidents"))
        self.assertIn("incident: fell-through", [row.name for row in bpy.context.window_manager.plumb64_rows])

    def test_the_saved_file_gets_only_the_settings(self):
        kinds = [name for name in dir(bpy.data) if isinstance(getattr(bpy.data, name), bpy.types.bpy_prop_collection)]
        before = [len(getattr(bpy.data, kind)) for kind in kinds]
        self.go_live()
        self.assertIn("leak", self.look(explores=True))
        self.assertEqual([len(getattr(bpy.data, kind)) for kind in kinds], before)
        path = Path(bpy.app.tempdir, "saved.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False)
        self.assertTrue(b"plumb64" in path.read_bytes() and b"leak in" not in path.read_bytes())


result = unittest.main(argv=["blender"], exit=False).result
sys.exit(not (result.wasSuccessful() and result.testsRun))
