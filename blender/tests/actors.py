"""Live with actors' collision and fast64's actor empties, each test against a furnished stand-in of its own."""

import contextlib
import math
import unittest

import bpy
import like_fast64
from harness import add_ground, add_object, module, new_collection, plumb64, preferences, settle, stand_in, until

CRATE, LIFT, GATE = "Obj_Kibako2", "Obj_Lift", "Obj_Elevator"


class Furnished(unittest.TestCase):
    def setUp(self):
        self.session = module("session")
        self.current, self.stack = self.session.current, contextlib.ExitStack()
        self.addCleanup(self.stack.close)
        self.game = self.stack.enter_context(stand_in())
        self.game.order("furnish")
        self.addCleanup(setattr, preferences(), "source", preferences().source)
        self.addCleanup(self.current.disconnect)
        preferences().source = f"--pid {self.game.pid}"
        self.collection = new_collection()
        self.ground = add_ground(self.collection, "Ground", 2, 100)

    def tearDown(self):
        self.assertEqual(self.game.order("status")["trips"], 0)

    def ask(self, *words):
        return plumb64(*words, pid=self.game.pid)

    def wait_for(self, actor):
        until(self.session, actor, lambda: actor in [mesh["name"] for mesh in self.current.moving])
        settle(self.session)

    def go_live(self):
        bpy.ops.plumb64.live()
        self.wait_for(LIFT)

    def said(self, is_trouble):
        settle(self.session)
        statuses = self.current.moves.statuses() + self.current.live.meshes.statuses(self.current.moving)
        return " ".join(status.words for status in statuses if status.is_trouble == is_trouble)

    def add_deck(self, name, actor=""):
        deck = add_object(self.collection, name, [(0, 0, 0), (4, 0, 0), (0, 2, 0)], [(0, 1, 2)])
        deck.plumb64.actor = actor
        return deck

    def corners(self, actor):
        settle(self.session)
        return {tuple(corner) for row in self.ask("list", "--slot", actor) for corner in row["corners"]}


class ActorMeshes(Furnished):
    def test_an_object_and_its_children_are_the_actors_and_not_the_levels_until_it_is_cleared(self):
        deck, step = self.add_deck("Deck"), self.add_deck("Step")
        deck.location, deck.rotation_euler.z, deck.scale.x = (30, 30, 30), math.pi / 2, 2
        step.parent, step.location.z = deck, 1
        self.go_live()
        own = self.corners(CRATE)
        deck.plumb64.actor = "ACTOR_OBJ_KIBAKO2"
        sent = {(x, y, z) for x, z in ((0, 0), (0, -800), (-200, 0)) for y in (0, 100)}
        self.assertEqual((self.corners(CRATE), len(self.ask("list"))), (sent, 8))

        step.location.z = 2
        self.assertIn((0, 200, 0), self.corners(CRATE))
        deck.scale.x = 900
        self.assertIn("Deck was refused", self.said(True))
        deck.scale.x = 1
        self.add_deck("Rival", CRATE)
        self.assertEqual(self.said(True), "Deck is Obj_Kibako2's collision already. Make Rival its child.")
        self.assertIn((0, 0, -400), self.corners(CRATE))

        bpy.data.objects.remove(bpy.data.objects["Rival"])
        slots = {mesh["name"]: mesh["slot"] for mesh in self.current.moving}
        deck.plumb64.slot = slots[LIFT]
        self.assertEqual(self.corners(CRATE), own)
        self.assertIn("Deck waits for ACTOR_OBJ_KIBAKO2 in slot", self.said(False))
        deck.plumb64.slot = slots[CRATE]
        self.assertIn((0, 0, -400), self.corners(CRATE))
        deck.plumb64.actor = ""
        self.assertEqual((self.corners(CRATE), len(self.ask("list"))), (own, 10))

    def test_a_mesh_waits_for_its_actor_and_needs_no_level(self):
        level = self.ask("list")
        bpy.context.scene.plumb64.collection = None
        self.add_deck("Gate", GATE)
        self.go_live()
        self.assertIn("Gate waits for Obj_Elevator", self.said(False))
        self.game.order("door")
        self.wait_for(GATE)
        self.assertEqual((len(self.corners(GATE)), self.ask("list"), self.current.lines), (3, level, []))


class ActorMoves(Furnished):
    def setUp(self):
        super().setUp()
        self.stack.enter_context(like_fast64.enabled())
        self.root = self.ground.parent = bpy.context.scene.ootSceneExportObj = self.add_empty("Scene")
        self.ground.data.materials.append(bpy.data.materials.new("Stone"))
        bpy.context.scene.plumb64.collection = None

    def add_empty(self, name):
        empty = bpy.data.objects.new(name, None)
        self.collection.objects.link(empty)
        return empty

    def add_actor(self, name, actor, position):
        empty, (x, y, z) = self.add_empty(name), position
        empty.parent, empty.ootEmptyType, empty.location = self.root, "Actor", (x / 10, -z / 10, y / 10)
        empty.ootActorProperty.actor_id = actor
        return empty

    def places(self, actor):
        settle(self.session)
        return sorted(one["position"] for one in self.ask("level")["actors"] if one["name"] == actor)

    def test_an_actor_follows_its_empty_also_after_it_spawns_again_and_one_that_goes_back_gets_a_line(self):
        crate = self.add_actor("Crate", "ACTOR_OBJ_KIBAKO2", (300, 100, -500))
        gate = self.add_actor("Gate", "Custom", (-300, 100, -500))
        gate.ootActorProperty.actor_id_custom = "0x12B"
        self.add_deck("Deck", CRATE).data.materials.append(bpy.data.materials["Stone"])
        self.go_live()
        level = self.current.live.sent
        crate.location.x = 50
        settle(self.session)
        crate.name = "Box"
        settle(self.session)
        self.assertIs(self.current.live.sent, level)
        bpy.ops.plumb64.live()
        crate.location.x, crate.rotation_euler.z = 70, math.pi / 2
        self.go_live()
        moved = [[-300, 100, -500], [700, 100, -500]]
        self.assertEqual(self.places(CRATE), moved)
        slots = [mesh["slot"] for mesh in self.current.moving if mesh["name"] == CRATE]
        self.assertIn([700, 100, -540], self.ask("list", "--slot", slots[1])[0]["world_corners"])

        copy = self.add_actor("Copy", "ACTOR_OBJ_KIBAKO2", (700, 100, -500))
        settle(self.session)
        copy.location.x = 0
        self.assertIn("new since Live began: Copy", self.said(False))

        self.game.order("door")
        self.wait_for(GATE)
        gate.location.x += 30
        self.assertIn("Gate: Obj_Elevator goes back by itself", self.said(True))
        self.game.order("door")
        self.wait_for(LIFT)
        self.assertEqual(self.places(CRATE), moved)
