"""plumb64's messages as the panel has them."""

import unittest

from harness import module

SAID = {
    "It faces down. `flip 3,7-9` mends it, as does Flip Normals in Blender.": (
        "It faces down. Mend turns it over, as does Flip Normals."
    ),
    "He falls. Its cause is `flipped`, on triangles 4, 5 and 3 more.": "He falls. Its cause: flipped faces.",
    "this change opened a leak at -10.5 0 200, a trap at 1 2 3": "This change opened a leak, a trap.",
    "Link, at 1 2 3, is left with no floor; `warp` moves him": (
        "Link is left with no floor; Warp to Cursor moves him."
    ),
    "a wall, triangle 12, stopped him at 1 2 3": "A wall stopped him.",
    "the plane is wrong in triangles 1, 2; --fix recomputes it": "The plane is wrong in some faces.",
    "It has length 0.5. `fix` recomputes it. Look.": "It has length 0.5. Look.",
    "Lift goes back by itself, and is at 9 1 8: it follows a path": "Lift goes back by itself: it follows a path.",
    "It is full (the usual budget; --game and --scene choose another).": "It is full (the usual budget).",
    "A game was assumed; give --game mm or set it in plumb64.toml.": "A game was assumed.",
    "Walk the rest with --from X Y Z.": "Walk the rest with the cursor button beside Explore.",
}


class Words(unittest.TestCase):
    def test_they_name_buttons_and_no_flags_or_numbers_of_triangles(self):
        for message, shown in SAID.items():
            self.assertEqual(module("wording").sentence(message), shown)
