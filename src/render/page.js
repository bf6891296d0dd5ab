"use strict";

const FILTERS = ["tester", "kind", "build"];
/** Of what the filters leave of one cause: how many incidents get a pin, the way there, and a row before Show All. */
const MOST_PINS = 200, MOST_LEAD_UPS = 20, FIRST_ROWS = 2;
const WHOLE = { x: 0, y: 0, width: 1000, height: 760 };
const LARGEST_ZOOM = 100, ZOOM_STEP = 1.5;

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
/** @param {string} id */
const byId = (id) => document.getElementById(id);
/** @param {Element} part */
const isLeft = (part) => !part.closest(".filtered");
/** @param {number} n @param {string} noun */
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

const figures = all("figure");
/** The pins of each cause and leak. @type {Map<string, Element[]>} */
const pins = new Map(all("article").map((entry) => [entry.dataset.place, []]));
for (const spot of all("g[data-place]")) pins.get(spot.dataset.place).push(spot);

// The map.

const shownMap = () => document.querySelector("figure.shown svg");

/** Keeps the pins one size on the screen. @param {SVGSVGElement} map */
function sizePins(map) {
  map.style.setProperty("--pixel", String(1 / map.getScreenCTM().a));
}

/** @param {HTMLElement} figure */
function showFigure(figure) {
  figures.forEach((other) => other.classList.toggle("shown", other === figure));
  byId("shown").value = String(figures.indexOf(figure));
  if (shownMap()) sizePins(shownMap());
}

/** Puts a point of the map in the middle. @param {SVGSVGElement} map @param {{x: number, y: number}} point */
function lookAt(map, point, width = map.viewBox.baseVal.width) {
  const height = (width * WHOLE.height) / WHOLE.width;
  const [x, y] = [Math.min(Math.max(point.x, 0), WHOLE.width), Math.min(Math.max(point.y, 0), WHOLE.height)];
  Object.assign(map.viewBox.baseVal, { x: x - width / 2, y: y - height / 2, width, height });
  sizePins(map);
}

/** @param {SVGSVGElement} map */
function middleOf(map) {
  const box = map.viewBox.baseVal;
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Zooms in by a factor, and leaves a point of the screen where it is. @param {SVGSVGElement} map @param {number} by */
function zoom(map, by, screen = null) {
  const [middle, old] = [middleOf(map), map.viewBox.baseVal.width];
  const width = Math.min(Math.max(old / by, WHOLE.width / LARGEST_ZOOM), 1.2 * WHOLE.width);
  const at = screen ? new DOMPoint(screen.x, screen.y).matrixTransform(map.getScreenCTM().inverse()) : middle;
  lookAt(map, { x: at.x + ((middle.x - at.x) * width) / old, y: at.y + ((middle.y - at.y) * width) / old }, width);
}

/** By pixels of the screen. @param {SVGSVGElement} map @param {number} right @param {number} down */
function drag(map, right, down) {
  const [middle, scale] = [middleOf(map), map.getScreenCTM().a];
  lookAt(map, { x: middle.x - right / scale, y: middle.y - down / scale });
}

/** @type {Record<string, (map: SVGSVGElement) => void>} */
const KEYS = {
  "+": (map) => zoom(map, ZOOM_STEP),
  "=": (map) => zoom(map, ZOOM_STEP),
  "-": (map) => zoom(map, 1 / ZOOM_STEP),
  0: (map) => lookAt(map, { x: WHOLE.width / 2, y: WHOLE.height / 2 }, WHOLE.width),
  ArrowLeft: (map) => drag(map, 60, 0),
  ArrowRight: (map) => drag(map, -60, 0),
  ArrowUp: (map) => drag(map, 0, 60),
  ArrowDown: (map) => drag(map, 0, -60),
};

/** @param {TouchList} touches */
function pinchOf([one, other]) {
  const [x, y] = [(one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2];
  return { x, y, spread: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1 };
}

/** One finger and the plain wheel are left to scroll the page. @param {SVGSVGElement} map */
function steer(map) {
  let pinch = null, dragged = 0;
  const onTouch = (event) => {
    const now = event.touches.length === 2 ? pinchOf(event.touches) : null;
    if (now && event.cancelable) event.preventDefault();
    if (now && pinch) {
      drag(map, now.x - pinch.x, now.y - pinch.y);
      zoom(map, now.spread / pinch.spread, now);
    }
    pinch = now;
  };
  for (const kind of ["touchstart", "touchmove", "touchend", "touchcancel"]) map.addEventListener(kind, onTouch, { passive: false });
  map.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(map, ZOOM_STEP ** -Math.max(-1, Math.min(event.deltaY / 50, 1)), { x: event.clientX, y: event.clientY });
  }, { passive: false });
  map.addEventListener("pointerdown", () => (dragged = 0));
  map.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || event.buttons !== 1) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    drag(map, event.movementX, event.movementY);
  });
  map.addEventListener("click", (event) => {
    const spot = event.target.closest("[data-place]");
    if (spot && dragged < 5) choose(spot.dataset.place).scrollIntoView({ block: "start" });
  });
  map.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key](map);
  });
}

// The list.

/** Marks an entry of the list and its pins, which go on top. Returns the entry. @param {string} place */
function choose(place) {
  all(".chosen").forEach((part) => part.classList.remove("chosen"));
  const entry = document.querySelector(`article[data-place="${place}"]`);
  for (const part of [entry, ...pins.get(place)]) part.classList.add("chosen");
  pins.get(place).forEach((spot) => spot.parentNode.append(spot));
  return entry;
}

/** Brings the map that has an entry's first pin into view, with that pin on it. @param {HTMLElement} entry */
function showPlace(entry) {
  const spot = pins.get(entry.dataset.place).find(isLeft);
  const build = entry.closest("[data-build]").dataset.build;
  showFigure(spot ? spot.closest("figure") : figures.find((figure) => figure.dataset.build === build));
  const map = shownMap();
  if (spot) {
    const { e: x, f: y } = spot.querySelector(".pin").parentNode.transform.baseVal[0].matrix;
    if (map.viewBox.baseVal.width < WHOLE.width) lookAt(map, { x, y });
    else KEYS[0](map);
  }
  byId("maps").scrollIntoView({ block: "nearest" });
}

/** Counts a cause by what the filters leave of it, and only then cuts its rows and pins short. @param {HTMLElement} cause */
function recount(cause) {
  const rows = all("li:not(.filtered)", cause), isOpen = "open" in cause.dataset;
  const testers = new Set(rows.map((row) => row.dataset.tester));
  cause.classList.toggle("filtered", rows.length === 0);
  cause.querySelector(".count").textContent = `${count(testers.size, "tester")}, ${count(rows.length, "incident")}`;
  rows.forEach((row, k) => row.classList.toggle("beyond", !isOpen && k >= FIRST_ROWS));
  const more = cause.querySelector(".more");
  Object.assign(more, { hidden: rows.length <= FIRST_ROWS, textContent: isOpen ? "Show fewer" : `Show all ${rows.length}` });
  pins.get(cause.dataset.place).filter(isLeft).forEach((spot, k) => {
    spot.classList.toggle("beyond", k >= MOST_PINS);
    spot.querySelector(".detail")?.classList.toggle("beyond", k >= MOST_LEAD_UPS);
  });
}

/** @param {number} frames */
function duration(frames) {
  const seconds = Math.floor(frames / 20), two = (n) => String(Math.floor(n) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

function writeTotals() {
  const tester = byId("tester").value, builds = all("section").filter(isLeft);
  const plays = builds.flatMap((build) => all(".play", build));
  const sum = (key) => plays.filter((play) => !play.hidden).reduce((total, play) => total + Number(play.dataset[key]), 0);
  const testers = new Set(plays.map((play) => play.dataset.who).filter((who) => who !== "" && (tester === "" || who === tester)));
  const scenes = new Set(builds.map((build) => build.dataset.scene));
  byId("totals").textContent =
    `${count(all("li").filter(isLeft).length, "incident")} in ${count(scenes.size, "scene")}, over ${duration(sum("frames"))} ` +
    `of play by ${count(testers.size, "tester")}. ${sum("frames")} frames were seen and ${sum("missed")} missed.`;
}

/** Hides what the menus rule out, and the builds that the chosen tester has not played. */
function filter() {
  const wanted = FILTERS.map((key) => [key, byId(key).value]).filter(([, value]) => value !== "");
  all(".play").forEach((play) => (play.hidden = play.dataset.who !== byId("tester").value));
  const played = new Set(all(".play:not([hidden])").map((play) => play.closest("section").dataset.build));
  for (const part of all("[data-tester], [data-kind], [data-build]")) {
    const isRuledOut = wanted.some(([key, value]) => key in part.dataset && part.dataset[key] !== value);
    part.classList.toggle("filtered", isRuledOut || ("build" in part.dataset && !played.has(part.dataset.build)));
  }
  const causes = all("#causes article");
  causes.forEach(recount);
  byId("nothing").hidden = causes.some(isLeft);
  writeTotals();

  const left = figures.filter(isLeft);
  const option = (figure) => new Option(figure.querySelector("figcaption").textContent, String(figures.indexOf(figure)));
  byId("shown").replaceChildren(...left.map(option));
  const firstPin = causes.filter(isLeft).flatMap((cause) => pins.get(cause.dataset.place)).find(isLeft);
  showFigure(left.find((figure) => figure.classList.contains("shown")) ?? firstPin?.closest("figure") ?? left[0]);
}

/** The clipboard's own interface is missing on a page that came by plain HTTP. @param {HTMLElement} button */
function copy(button) {
  getSelection().selectAllChildren(button.parentNode.querySelector("code"));
  all(".copy").forEach((other) => (other.textContent = "Copy"));
  if (document.execCommand("copy")) button.textContent = "Copied";
}

document.documentElement.classList.add("has-script");
all("figure svg").forEach(steer);
for (const entry of all("article")) {
  entry.addEventListener("click", ({ target }) => {
    if (target.matches(".copy")) return copy(target);
    if (!target.matches(".more")) return showPlace(choose(entry.dataset.place));
    entry.toggleAttribute("data-open");
    recount(entry);
  });
}
for (const button of all("[data-key]")) button.addEventListener("click", () => shownMap() && KEYS[button.dataset.key](shownMap()));
byId("shown").addEventListener("change", () => showFigure(figures[Number(byId("shown").value)]));
for (const key of FILTERS) byId(key).addEventListener("change", filter);
window.addEventListener("resize", () => shownMap() && sizePins(shownMap()));
// A browser puts the menus back as they were when the page is loaded again.
window.addEventListener("pageshow", filter);
for (const part of all("[data-seconds]")) {
  const date = new Date(1000 * Number(part.dataset.seconds));
  if (Number.isNaN(date.getTime())) continue;
  if (part.matches("option")) part.text = `${date.toLocaleDateString([], { dateStyle: "medium" })}: ${part.text}`;
  else part.textContent = date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
