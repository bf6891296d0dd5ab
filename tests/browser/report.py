"""Drives a playtest report in Chromium. Its arguments are plumb64 and the logs, which lie in the current folder."""

import functools
import json
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from playwright.sync_api import sync_playwright

PROGRAM, LOGS = sys.argv[1], sys.argv[2:]
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Whether a pin of the chosen entry is what a finger would meet at its place.
PIN_IS_ON_TOP = """() => [...document.querySelectorAll('.shown g.chosen .target')].some((pin) => {
  const box = pin.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
  return box.width >= 43 && document.elementFromPoint(x, y)?.closest('g.chosen');
})"""


@functools.cache
def report(*words):
    return json.loads(subprocess.run([PROGRAM, "report", *words, "--json"], capture_output=True, check=True).stdout)


def counted(number, noun):
    return f"{number} {noun}{'s' * (number != 1)}"


class AtAnyWidth:
    def setUp(self):
        size = {"width": self.width, "height": 780}
        self.context = browser.new_context(viewport=size, has_touch=True, is_mobile=self.width < 600)
        self.addCleanup(self.context.close)
        self.page, faults = self.context.new_page(), []
        self.page.on("console", lambda message: faults.append(message.text))
        self.page.on("pageerror", lambda error: faults.append(error.message))
        self.addCleanup(lambda: self.assertEqual(faults, []))
        self.page.goto(Path("page.html").resolve().as_uri())
        self.devtools = self.context.new_cdp_session(self.page)

    def view(self):
        return self.page.evaluate("document.querySelector('.shown svg').getAttribute('viewBox').split(' ').map(Number)")

    def left(self, selector):
        return self.page.evaluate(
            "(what) => [...document.querySelectorAll(what)].filter((it) => !it.closest('.filtered')).length", selector
        )

    def swipe(self, *fingers):
        """Each finger goes from its first offset from the map's middle to its second."""
        self.page.locator("#maps").scroll_into_view_if_needed()
        box = self.page.locator(".shown svg").bounding_box()
        middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for step in range(9):
            places = [[middle[k] + a[k] + (b[k] - a[k]) * step / 8 for k in (0, 1)] for a, b in fingers]
            points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(places)]
            kind = "touchMove" if step else "touchStart"
            self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def tab_to(self, selector):
        for _ in range(200):
            self.page.keyboard.press("Tab")
            if self.page.evaluate("(what) => document.activeElement.matches(what)", selector):
                return
        self.fail(f"the keyboard does not reach {selector}")

    def pasted(self):
        self.page.evaluate("document.body.append(document.createElement('textarea'))")
        self.page.locator("textarea").press("Control+v")
        return self.page.locator("textarea").input_value()

    def test_nothing_overflows_and_each_menu_is_beside_its_label(self):
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), self.width)
        for label in self.page.locator(".filters label").all():
            menu = label.locator("select").bounding_box()
            self.assertTrue(label.bounding_box()["height"] == menu["height"] >= 44 and menu["width"] > 80, menu)
        self.assertEqual(self.page.locator("img, li b b").count(), 0)

    def test_a_tap_on_any_entry_shows_its_pin_on_top_also_after_a_pinch(self):
        for number, entry in enumerate(self.page.locator("article h3 button").all()):
            entry.tap()
            self.assertTrue(self.page.evaluate(PIN_IS_ON_TOP), number)
            if number == 0:
                self.swipe(((-20, 0), (-100, 0)), ((20, 0), (100, 0)))
                self.assertAlmostEqual(self.view()[2], 200, delta=5)

    def test_two_fingers_pan_and_one_scrolls_the_page(self):
        self.swipe(((-20, 0), (40, 0)), ((20, 0), (80, 0)))
        view, scrolled = self.view(), self.page.evaluate("scrollY")
        self.assertTrue(view[0] < -50 and abs(view[2] - 1000) < 5, view)
        self.swipe(((0, 80), (0, -80)))
        self.page.wait_for_function("(before) => scrollY > before + 50", arg=scrolled)
        self.assertEqual(self.view(), view)

    def test_a_tap_on_a_pin_brings_its_entry_into_view(self):
        self.page.locator("#maps").scroll_into_view_if_needed()
        box = self.page.locator(".shown .unmet .target").last.bounding_box()
        self.page.touchscreen.tap(box["x"] + 22, box["y"] + 22)
        self.page.locator("article.chosen .copy").first.tap()
        self.assertTrue(self.page.evaluate(PIN_IS_ON_TOP))
        self.assertEqual(self.pasted(), self.page.locator("article.chosen code").first.inner_text())

    def test_the_keyboard_alone_filters_zooms_pans_chooses_and_copies(self):
        self.tab_to("#tester")
        self.page.keyboard.type("few")
        self.assertRegex(self.page.inner_text("#totals"), "^7 incidents")
        self.tab_to(".shown svg")
        for key in ("+", "+", "+", "+", "-", "ArrowLeft", "ArrowLeft", "ArrowUp"):
            self.page.keyboard.press(key)
        x, y, width, height = self.view()
        self.assertTrue(round(width) == 296 and x + width / 2 < 500 and y + height / 2 < 380, self.view())
        self.tab_to("#causes h3 button")
        self.page.keyboard.press("Enter")
        self.assertTrue(self.page.evaluate(PIN_IS_ON_TOP))
        self.tab_to(".copy")
        self.page.keyboard.press("Enter")
        self.tab_to(".more")
        self.page.keyboard.press("Enter")
        self.assertEqual(self.page.locator("li:visible").count(), 7)
        self.assertEqual(self.pasted(), report("few")["incidents"][0]["warp"])

    def assert_counts_are_those_of(self, document, incidents):
        scenes = {(scene["game"], scene["scene_id"]) for scene in document["scenes"]}
        totals = self.page.inner_text("#totals")
        self.assertRegex(totals, f"^{counted(len(incidents), 'incident')} in {counted(len(scenes), 'scene')},")
        self.assertIn(f" {document['frames']} frames were seen and {document['missed_frames']} missed", totals)
        self.assertEqual(self.left("li"), len(incidents))
        shown = [
            int(words.split("; ")[1].split("%")[0]) for words in self.page.locator(".play:visible").all_inner_texts()
        ]
        self.assertEqual(sorted(shown), sorted(int(scene["floor_visited"] * 100) for scene in document["scenes"]))

    def test_the_counts_are_those_of_the_json_under_each_filter(self):
        whole = report(*LOGS, "--output", "page.html")
        self.assert_counts_are_those_of(whole, whole["incidents"])
        causes = [
            f"{counted(len(c['testers']), 'tester')}, {counted(c['incidents'], 'incident')}" for c in whole["causes"]
        ]
        self.assertEqual(self.page.locator("#causes article:has(p b:not(:empty)) .count").all_inner_texts(), causes)
        mended = [cause for cause in whole["causes"] if cause["probably_mended_in"]]
        self.assertTrue(self.left("article.mended") == len(mended) > 0)
        self.assertEqual(self.left("article.unmet"), sum(len(scene["unmet_leaks"] or []) for scene in whole["scenes"]))

        for tester in {log["tester"] or log["log"] for log in whole["logs"]}:
            his = report(*(log["log"] for log in whole["logs"] if (log["tester"] or log["log"]) == tester))
            self.page.select_option("#tester", label=tester)
            self.assert_counts_are_those_of(his, his["incidents"])
            self.assertEqual(self.left(".spot:not(.beyond)"), min(len(his["incidents"]), 200), tester)
            self.assertEqual(self.left(".spot .detail:not(.beyond)"), min(len(his["incidents"]), 20), tester)
            self.assertIn("by 1 tester.", self.page.inner_text("#totals"))
        self.page.select_option("#tester", "")
        for kind in {incident["kind"] for incident in whole["incidents"]}:
            self.page.select_option("#kind", kind)
            self.assert_counts_are_those_of(whole, [one for one in whole["incidents"] if one["kind"] == kind])
        self.page.select_option("#kind", "")
        for number, scene in enumerate(whole["scenes"]):
            self.page.select_option("#build", str(number))
            its = {"scenes": [scene], "frames": scene["frames"], "missed_frames": self.missed_in(number)}
            self.assert_counts_are_those_of(its, [one for one in whole["incidents"] if one["build"] == scene["build"]])
            self.assertRegex(self.page.inner_text("#build option:checked"), r"20\d\d: ")

    def missed_in(self, build):
        """The JSON has only the sum."""
        return self.page.locator(f"section[data-build='{build}'] .play").first.get_attribute("data-missed")


class OnAPhone(AtAnyWidth, unittest.TestCase):
    width = 390


class OnADesktop(AtAnyWidth, unittest.TestCase):
    width = 1280


report(*LOGS, "--output", "page.html")
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    result = unittest.main(argv=["report"], exit=False).result
sys.exit(not (result.wasSuccessful() and result.testsRun))
