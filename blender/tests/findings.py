"""Findings that keep themselves current, and their buttons."""

import unittest
from pathlib import Path

import bpy
from harness import (
    add_object,
    add_room,
    bmesh,
    edit,
    module,
    new_collection,
    preferences,
    rules_found,
    selected_faces,
    settle,
    stand_in,
    until,
)
from mathutils import Vector


def remove_face(obj, index):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    bmesh.ops.delete(mesh, geom=[list(mesh.faces)[index]], context="FACES_ONLY")
    mesh.to_mesh(obj.data)
    obj.data.update()


class InARoom(unittest.TestCase):
    """With no game."""

    def setUp(self):
        self.session = module("session")
        self.current = self.session.current
        self.addCleanup(setattr, preferences(), "source", preferences().source)
        self.addCleanup(self.current.disconnect)
        preferences().source = ""
        self.current.show_incidents([])
        self.collection = new_collection()
        self.ground = add_room(self.collection)
        self.walls = bpy.data.objects["Walls"]

    def explore(self):
        bpy.ops.plumb64.check(explores=True)
        return self.rules()

    def rules(self):
        return rules_found(self.session)

    def said(self):
        return " ".join(words for words, _ in module("panel").paragraphs(bpy.context))


class Findings(InARoom):
    def test_they_follow_the_mesh_and_the_headline_says_what_a_change_did(self):
        self.assertEqual((self.explore(), self.current.review.headline()), ([], ("Nothing found.", False)))
        remove_face(self.ground, 5)
        self.assertEqual(self.rules(), ["leak"])
        self.assertEqual(self.current.review.headline(), ("This change opened a leak. 1 finding.", True))
        self.assertEqual(self.current.chosen()["route"][0], [600, 0, -600])
        self.assertNotRegex(self.said(), "emulator|--|`|triangle [0-9]")
        self.assertEqual(module("panel").game_status(), "Not connected")
        bpy.ops.plumb64.check(explores=True)
        self.assertEqual((self.current.review, len(bpy.context.window_manager.plumb64_rows)), (None, 0))

    def test_a_click_selects_the_faces_in_the_right_object(self):
        self.ground.data.polygons[5].flip()
        self.ground.data.update()
        bpy.ops.plumb64.check()
        self.assertEqual(self.rules(), ["flipped"])
        self.assertIn("Ground", bpy.context.window_manager.plumb64_rows[0].name)
        bpy.context.window_manager.plumb64_row = 0
        self.assertEqual((self.ground.mode, self.walls.mode, selected_faces(self.ground)), ("EDIT", "OBJECT", [5]))

    def test_the_view_gets_a_face_from_its_front_and_under_a_roof(self):
        add_object(self.collection, "Roof", [(-80, -80, 9), (-80, 80, 9), (80, 80, 9), (80, -80, 9)], [(0, 1, 2, 3)])
        up, best_view = Vector((0, 0, 1)), module("framing").best_view
        direction, distance = best_view(bpy.context, Vector(), up, up, 90, 0.1)
        self.assertTrue(direction.z > 0.3 and 0.5 + direction.z * distance < 9, (direction, distance))
        direction, _ = best_view(bpy.context, Vector((80, 0, 4)), Vector((-1, 0, 0)), Vector((1, 0, 0)), 90, 0.1)
        self.assertLess(direction.x, -0.3)

    def test_the_floor_that_he_does_not_reach_is_tinted(self):
        add_object(self.collection, "Shelf", [(0, 0, 30), (9, 0, 30), (0, 9, 30)], [(0, 1, 2)])
        self.explore()
        self.assertEqual(self.current.review.unreached.round().tolist(), [[0, 300, 0], [90, 300, 0], [0, 300, -90]])

    def test_a_mesh_that_cannot_be_looked_at_is_said_and_the_next_is_looked_at(self):
        self.explore()
        self.walls.location.x = 9000
        until(self.session, "the refusal", lambda: self.current.review.problem)
        self.assertRegex(self.current.review.headline()[0], "^A vertex comes to .* check the scale")
        self.walls.location.x = 0
        self.assertEqual(self.rules(), [])

    def test_show_me_has_link_play_it_once_the_game_has_the_mesh(self):
        remove_face(self.ground, 5)
        with stand_in() as game:
            preferences().source = f"--pid {game.pid}"
            game.order("pad 16")
            self.explore()
            bpy.ops.plumb64.replay()
            until(self.session, "the refusal", lambda: self.current.has_failed)
            self.assertIn("turn on Live first", self.current.lines[0])
            bpy.ops.plumb64.live()
            settle(self.session)
            bpy.ops.plumb64.warp()
            bpy.ops.plumb64.replay()
            until(self.session, "the replay", lambda: "tries it" not in self.current.lines[0])
            self.assertRegex(self.current.lines[0], "^It happened")


class Mends(InARoom):
    def mend(self):
        bpy.ops.ed.undo_push()
        self.assertEqual(bpy.ops.plumb64.mend("EXEC_DEFAULT", True), {"FINISHED"}, self.current.lines)
        self.assertEqual(self.rules(), [])

    def undo(self):
        bpy.ops.ed.undo()
        return self.rules()

    def test_a_hole_is_filled_in_the_authors_mesh_and_one_undo_opens_it_again(self):
        remove_face(self.ground, 5)
        self.ground.scale.x, name = -1, self.ground.name
        self.assertEqual(self.explore(), ["leak"])
        self.mend()
        self.assertEqual((len(bpy.data.objects), len(self.ground.data.polygons)), (2, 17))
        self.assertRegex(self.current.review.headline()[0], "^This change closed the leak")
        self.assertEqual((self.undo(), len(bpy.data.objects[name].data.polygons)), (["leak"], 15))

    def test_a_new_wall_is_an_object_that_only_collides_and_one_undo_takes_it_away(self):
        remove_face(self.walls, 0)
        self.assertEqual(self.explore(), ["leak"])
        self.mend()
        self.assertEqual(len(bpy.data.objects["Mend of leak#NoMesh"].data.materials), 1)
        self.assertEqual((self.undo(), len(bpy.data.objects), len(bpy.data.materials)), (["leak"], 2, 0))

    def test_a_leak_through_a_flipped_face_is_one_row_whose_mend_turns_that_face(self):
        self.ground.data.polygons[5].flip()
        self.ground.data.update()
        self.assertEqual(self.explore(), ["leak"])
        self.assertRegex(bpy.context.window_manager.plumb64_rows[0].name, "^leak: flipped")
        bpy.context.window_manager.plumb64_row = 0
        self.assertEqual(selected_faces(self.ground), [5])
        self.rules()
        self.mend()
        self.assertGreater(self.ground.data.polygons[5].normal.z, 0)

    def test_a_mend_of_what_a_modifier_made_changes_nothing(self):
        self.ground.data.polygons[5].flip()
        self.ground.modifiers.new("Finer", "SUBSURF").subdivision_type = "SIMPLE"
        self.explore()
        self.assertEqual(bpy.ops.plumb64.mend(), {"CANCELLED"})
        self.assertRegex(self.current.lines[0], "^Nothing was changed.*a modifier made")
        self.assertLess(self.ground.data.polygons[5].normal.z, 0)

    def test_nothing_is_mended_by_findings_that_are_out_of_date(self):
        remove_face(self.ground, 5)
        self.explore()
        self.ground.location.z = 1
        bpy.context.view_layer.update()
        self.assertEqual((bpy.ops.plumb64.mend(), len(self.ground.data.polygons)), ({"CANCELLED"}, 15))


class Intended(InARoom):
    def setUp(self):
        super().setUp()
        remove_face(self.ground, 5)
        self.folder = Path(bpy.app.tempdir, self.id())
        self.folder.mkdir()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "level.blend"))

    def accept(self):
        self.assertEqual(self.explore(), ["leak"])
        bpy.ops.plumb64.accept(reason="a well")
        until(self.session, "it to go", lambda: self.rules() == [])

    def test_with_no_project_it_is_kept_in_the_file(self):
        self.accept()
        bpy.ops.wm.save_mainfile()
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
        self.assertEqual((self.explore(), list(self.folder.glob("*.toml"))), ([], []))
        remove_face(bpy.data.objects["Walls"], 1)
        self.assertEqual(self.rules(), ["leak"])
        bpy.ops.plumb64.list_all()
        self.assertEqual(self.rules(), ["leak", "leak"])

    def test_in_a_project_it_goes_into_that_baseline(self):
        (self.folder / "plumb64.toml").write_text("version = 1")
        self.accept()
        self.assertIn("a well", next(self.folder.glob("*.json")).read_text())
        self.assertEqual(bpy.context.scene.plumb64.baseline, "")

    def test_the_projects_settings_count(self):
        (self.folder / "plumb64.toml").write_text('version = 1\nallow = ["leak"]')
        self.assertEqual(self.explore(), [])


class Selection(InARoom):
    def reply_to(self, obj, select):
        edit(obj)
        mesh = bmesh.from_edit_mesh(obj.data)
        for element in [*mesh.faces, *mesh.edges, *mesh.verts]:
            element.select = False
        select(mesh)
        bmesh.update_edit_mesh(obj.data)
        self.current.probe.reply = None
        until(self.session, "the reply", lambda: self.current.probe.reply)
        return self.current.probe.reply

    def test_the_active_face_has_its_why_line(self):
        def select(mesh):
            mesh.faces.active = list(mesh.faces)[2]
            mesh.faces.active.select = True

        self.explore()
        reply = self.reply_to(self.walls, select)
        self.assertEqual((reply.passes, [round(x) for x in reply.places[0]]), (False, [0, 200, -800]))
        self.assertIn("400", reply.lines[0])

    def test_two_vertices_are_a_ruler_that_ends_at_the_active_one(self):
        def select(mesh):
            for vertex in (list(mesh.verts)[13], list(mesh.verts)[11]):
                vertex.select = True
                mesh.select_history.add(vertex)

        self.explore()
        reply = self.reply_to(self.ground, select)
        self.assertEqual([round(end.x) for end in reply.places], [400, -400])
        self.assertEqual(reply.lines, ["800 apart: 800 across, 0 up, 0 degrees.", "Adult Link walks there."])
