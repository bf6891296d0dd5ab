"""What is gathered is what fast64 exports, and the author is told where that is not what Blender shows."""

import contextlib
import math
import unittest

import bmesh
import bpy
import harness
import like_fast64
from harness import add_object, edit, new_collection

CORNERS = {(10, 0, 0), (30, 0, 0), (10, 0, -20)}


class Exported(unittest.TestCase):
    version = (2, 5)

    def setUp(self):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        self.collection, self.scene = new_collection(), bpy.context.scene
        stack.enter_context(like_fast64.enabled(self.version))
        stack.callback(new_collection)
        stack.callback(setattr, self.scene, "exportHiddenGeometry", True)
        self.scene.plumb64.collection, self.stone = None, bpy.data.materials.new("Stone")
        self.root = self.scene.ootSceneExportObj = self.add("Scene", None)
        self.room = self.add("Room", self.root, "Room")
        self.bridge = self.add_mesh("Bridge", self.room)
        # Nothing tells it of changes, so it must notice those of the settings by itself.
        self.gatherer = harness.module("model").Gatherer()

    def add(self, name, parent, kind="", data=None):
        obj = bpy.data.objects.new(name, data)
        self.collection.objects.link(obj)
        obj.parent, obj.ootEmptyType = parent, kind
        return obj

    def add_mesh(self, name, parent):
        obj = add_object(self.collection, name, [(1, 0, 0), (3, 0, 0), (1, 2, 0)], [(0, 1, 2)])
        obj.data.materials.append(self.stone)
        obj.parent = parent
        return obj

    def gather(self):
        return self.gatherer.gather(self.scene)

    def contents(self):
        return harness.module("fast64_rooms").contents(self.scene, self.gather().to_game)

    def corners(self):
        return {tuple(round(coordinate) for coordinate in point) for point in self.gather().points}

    def expect(self, names, *warnings, model=None):
        """Each warning is given as how it begins and something else that it says."""
        model = model or self.gather()
        self.assertEqual(sorted(part.name for part in model.parts), names)
        self.assertEqual(len(model.warnings), len(warnings), model.warnings)
        for said, (start, words) in zip(model.warnings, warnings, strict=True):
            self.assertTrue(said.startswith(start) and words in said, said)


class LeftOut(Exported):
    def nest(self, *names):
        """Moves Bridge into the last of these collections, each inside the one before. Returns their layers."""
        layers = [bpy.context.view_layer.layer_collection]
        for name in names:
            layers[-1].collection.children.link(bpy.data.collections.new(name))
            layers.append(layers[-1].children[name])
        self.collection.objects.unlink(self.bridge)
        layers[-1].collection.objects.link(self.bridge)
        return layers[1:]

    def test_an_object_that_cannot_be_selected_takes_its_children_with_it(self):
        self.add_mesh("Rail", self.bridge)
        for setting, words in (("hide_select", "unselectable"), ("hide_viewport", "disabled in viewports")):
            self.expect(["Bridge", "Rail"])
            setattr(self.bridge, setting, True)
            self.expect([], ("Bridge is left out", words), ("Rail is left out, as it is under Bridge", words))
            setattr(self.bridge, setting, False)

    def test_a_collection_hands_its_settings_down_unless_the_object_is_in_another_too(self):
        outer, _ = self.nest("Outer", "Inner")
        for setting in ("hide_select", "hide_viewport"):
            setattr(outer.collection, setting, True)
            self.expect([], ("Bridge is left out", "Outer"))
            self.collection.objects.link(self.bridge)
            self.expect(["Bridge"])
            self.collection.objects.unlink(self.bridge)
            setattr(outer.collection, setting, False)

    def test_hidden_objects_and_collections_follow_export_hidden_geometry(self):
        outer, _ = self.nest("Outer", "Inner")
        outer.hide_viewport = True
        self.add_mesh("Rail", self.room).hide_set(True)
        self.expect(["Bridge", "Rail"])
        self.scene.exportHiddenGeometry = False
        self.expect([], ("Bridge is left out", "Show Outer"), ("Rail is left out", "Export Hidden Geometry"))

    def test_an_excluded_collection_makes_the_export_fail_even_for_what_ignores_collision(self):
        outer, inner = self.nest("Outer", "Inner")
        outer.exclude = self.bridge.ignore_collision = True
        self.expect([], ("Bridge is left out, and fast64's export fails", "excluded"))
        inner.exclude = self.bridge.ignore_collision = False
        self.expect(["Bridge"])

    def test_ignore_collision_is_meant_and_spares_the_children(self):
        self.add_mesh("Rail", self.bridge)
        self.bridge.ignore_collision = True
        self.expect(["Rail"])
        bpy.data.objects["Rail"].parent, self.bridge.hide_select = self.room, True
        self.expect(["Rail"])

    def test_what_is_under_an_armature_or_is_no_mesh_is_left_out(self):
        self.bridge.parent = self.add("Rig", self.room, data=bpy.data.armatures.new("Rig"))
        self.add("Sign", self.room, data=bpy.data.curves.new("Sign", "FONT"))
        self.expect([], ("Sign is left out", "Convert"), ("Bridge is left out, as it is under Rig", "Armature"))

    def test_a_room_and_the_scene_object_are_needed(self):
        self.room.hide_select = True
        self.expect([], ("Room is left out", "fails"), ("Bridge is left out", "under Room"))
        self.root.hide_select = True
        self.assertRaisesRegex(harness.module("client").Problem, "Scene, as it is unselectable", self.gather)

    def test_spawns_doors_water_and_actors_are_left_out_too(self):
        kinds = ("Actor", "Entrance", "Transition Actor", "Water Box")
        for kind in kinds:
            self.add(kind, self.room, kind).hide_select = True
        self.expect(["Bridge"], *((f"{kind} is left out", "unselectable") for kind in kinds))
        mesh = self.gather().mesh
        self.assertEqual(mesh["spawns"] + mesh["doors"] + mesh["water"] + self.contents()["actors"], [])

    def test_doors_and_actors_need_a_room_and_spawns_their_numbers(self):
        self.add("Door", self.root, "Transition Actor")
        self.add("Pot", self.root, "Actor")
        self.add("Spawn", self.room, "Entrance").ootEntranceProperty.spawnIndex = 1
        self.expect(["Bridge"], ("Spawn makes", "0 is next"), ("Door makes", "no room"), ("Pot is left out", "no room"))
        self.assertEqual(self.contents()["actors"], [])

    def test_an_actors_collision_loses_the_same_children_and_the_level_says_nothing_of_them(self):
        self.bridge.plumb64.actor = "Obj_Lift"
        self.add_mesh("Step", self.bridge)
        self.add_mesh("Rail", self.bridge).hide_select = True
        model = self.gatherer.actor_model(self.scene, self.bridge)
        self.expect(["Bridge", "Step"], ("Rail is left out", "unselectable"), model=model)
        self.expect([])


class Shapes(Exported):
    def add_raising_key(self):
        self.bridge.shape_key_add(name="Basis")
        key = self.bridge.shape_key_add(name="Raised")
        key.value = 0
        for point in key.data:
            point.co.z = 5
        return key

    def test_shape_keys_do_not_count_and_keep_the_modifiers_from_counting(self):
        key = self.add_raising_key()
        self.expect(["Bridge"])
        key.value = 1
        self.expect(["Bridge"], ("Bridge is exported without its shape keys,", "delete"))
        self.assertEqual(self.corners(), CORNERS)
        self.bridge.modifiers.new("Mirror", "MIRROR")
        self.expect(["Bridge"], ("Bridge is exported without its shape keys and modifiers", "delete"))
        self.assertEqual(self.corners(), CORNERS)
        self.bridge.shape_key_clear()
        self.expect(["Bridge"])
        self.assertIn((-30, 0, 0), self.corners())

    def test_the_mesh_counts_and_not_a_basis_that_differs_from_it(self):
        self.bridge.shape_key_add(name="Basis").data[0].co.z = 1
        self.assertEqual(self.corners(), CORNERS)
        self.expect(["Bridge"], ("Bridge is exported without", "shape keys"))

    def test_in_edit_mode_only_an_edit_of_the_basis_counts_and_no_copy_stays(self):
        self.add_raising_key()
        before = len(bpy.data.meshes), len(bpy.data.shape_keys)
        for key, corner in ((1, (10, 0, 0)), (0, (20, 0, 0))):
            self.bridge.active_shape_key_index = key
            edit(self.bridge)
            next(iter(bmesh.from_edit_mesh(self.bridge.data).verts)).co.x = 2
            bmesh.update_edit_mesh(self.bridge.data)
            self.assertEqual(self.corners(), CORNERS - {(10, 0, 0)} | {corner})
            bpy.ops.object.mode_set(mode="OBJECT")
        self.assertEqual((len(bpy.data.meshes), len(bpy.data.shape_keys)), before)

    def test_a_modifier_counts_even_when_the_viewport_does_not_show_it(self):
        mirror = self.bridge.modifiers.new("Other Half", "MIRROR")
        self.expect(["Bridge"])
        mirror.show_viewport = False
        self.expect(["Bridge"], ("Bridge is exported with Other Half", "viewport"))
        self.assertIn((-30, 0, 0), self.corners())

    def test_rotation_is_applied_before_the_modifiers_which_is_said_only_if_it_matters(self):
        self.bridge.rotation_euler.z = math.pi / 2
        self.bridge.modifiers.new("Triangulate", "TRIANGULATE")
        self.expect(["Bridge"])
        self.bridge.modifiers.new("Mirror", "MIRROR")
        self.expect(["Bridge"], ("Bridge is exported in another shape", "Apply its rotation"))
        self.assertIn((20, 0, -10), self.corners())

    def test_a_negative_scale_turns_a_mesh_inside_out_if_applying_it_does(self):
        self.bridge.scale.x = -1
        before = self.gather()
        bpy.context.view_layer.objects.active = self.bridge
        self.bridge.select_set(True)
        bpy.ops.object.transform_apply()
        is_inside_out = self.bridge.data.polygons[0].normal.z < 0
        self.expect(["Bridge"], *[("Bridge is exported inside out", "negative")] * is_inside_out, model=before)

    def test_without_fast64_it_is_what_the_viewport_shows(self):
        self.add_raising_key().value, self.bridge.hide_select = 1, True
        self.bridge.modifiers.new("Mirror", "MIRROR").show_viewport = False
        self.scene.plumb64.collection = self.collection
        self.assertEqual(self.corners(), {(x, 50, z) for x, _, z in CORNERS})
        self.expect(["Bridge"])


class Placed(Exported):
    def add_door(self, name, room, x):
        door = self.add(name, room, "Transition Actor")
        door.location.x = x / 10
        return door

    def test_doors_go_by_room_and_then_by_the_names_of_their_copies(self):
        other = self.add("Another Room", self.root, "Room")
        other.ootRoomHeader.roomIndex = 1
        self.add_door("Arch", other, 5)
        for name, x in (("Door.002", 2), ("Door", 3), ("Gate", 4), ("Door 2", 1)):
            self.add_door(name, self.room, x)
        self.assertEqual([door["position"][0] for door in self.gather().mesh["doors"]], [1, 2, 3, 4, 5])

    def test_a_meshs_grandchild_is_moved_by_the_meshs_offset(self):
        self.bridge.location.z = 7
        self.add_door("Door", self.add("Frame", self.bridge), 0)
        self.assertEqual(self.gather().mesh["doors"][0]["position"], [0, 140, 0])
        self.expect(["Bridge"], ("Door is not exported where it is shown", "the mesh Bridge"))

    def test_a_child_loses_the_shear_that_it_has_from_a_mesh(self):
        self.add_mesh("Rail", self.bridge).rotation_euler.z = 0.5
        self.expect(["Bridge", "Rail"])
        self.bridge.scale.x = 3
        self.expect(["Bridge", "Rail"], ("Rail is not exported where it is shown", "skews"))
        corner, along, across = self.gather().points[3:]
        self.assertAlmostEqual((along - corner) @ (across - corner), 0, 2)

    def test_a_scene_object_that_is_stretched_or_moved_by_a_parent_is_doubted(self):
        self.root.scale.x = 2
        self.expect(["Bridge"], ("Scene may be exported skewed", "scale"))
        self.root.scale.x, self.root.parent = 1, self.add("Stand", None)
        self.expect(["Bridge"])
        self.root.parent.location.x = 1
        self.expect(["Bridge"], ("Scene may be exported shifted", "Stand"))


class Version23(Exported):
    version = (2, 3)

    def test_actors_and_doors_have_other_settings(self):
        pot = self.add("Pot", self.room, "Actor").ootActorProperty
        pot.actorID, pot.actorIDCustom, pot.actorParam, pot.rotOverride = "Custom", "ACTOR_MINE", "0x12", True
        self.add("Door", self.room, "Transition Actor").ootTransitionActorProperty.actor.actorID = "ACTOR_EN_DOOR"
        self.add("Spawn", self.room, "Entrance")
        mesh, (actor,) = self.gather().mesh, self.contents()["actors"]
        self.assertEqual((mesh["doors"][0]["actor"], len(mesh["spawns"])), ("ACTOR_EN_DOOR", 1))
        self.assertEqual((actor["actor"], actor["parameters"]), ("ACTOR_MINE", "0x12"))
        self.assertEqual(harness.module("fast64_actors").empties(self.scene)["Pot"], ("ACTOR_MINE", (0, 0, 0), None))

    def test_a_conveyor_for_water_is_one_for_land(self):
        self.stone.ootCollisionProperty.conveyorOption = "Water"
        self.assertEqual(self.gather().mesh["surfaces"][0]["flags"], ["conveyor"])

    def test_a_meshs_grandchild_stays_where_it_is(self):
        self.bridge.location.z = 7
        self.add("Door", self.add("Frame", self.bridge), "Transition Actor")
        self.assertEqual(self.gather().mesh["doors"][0]["position"], [0, 70, 0])
        self.expect(["Bridge"])
