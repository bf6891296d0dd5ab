"use strict";

const FILTERS = ["tester", "kind", "build"];
const causes = [...document.querySelectorAll("#causes article")];

/** Marks a place's pins and its entry in the list, and brings both into view. @param {string} place */
function choose(place) {
  for (const part of document.querySelectorAll("[data-place]")) {
    part.classList.toggle("chosen", part.dataset.place === place);
  }
  document.querySelector("g.chosen:not(.filtered)")?.closest("figure").scrollIntoView({ block: "nearest" });
  document.querySelector("article.chosen")?.scrollIntoView({ block: "nearest" });
}

/** @param {number} n @param {string} noun */
function count(n, noun) {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/** Hides what the menus rule out, and counts each cause again by what is left. */
function filter() {
  const wanted = FILTERS.map((key) => [key, document.getElementById(key).value]).filter(([, value]) => value !== "");
  for (const part of document.querySelectorAll("[data-tester], [data-kind], [data-build]")) {
    part.classList.toggle("filtered", wanted.some(([key, value]) => key in part.dataset && part.dataset[key] !== value));
  }
  for (const cause of causes) {
    const left = [...cause.querySelectorAll("li:not(.filtered)")];
    const testers = new Set(left.map((incident) => incident.dataset.tester));
    cause.classList.toggle("filtered", left.length === 0);
    cause.querySelector(".count").textContent = `${count(testers.size, "tester")}, ${count(left.length, "incident")}`;
  }
  document.getElementById("nothing").hidden = causes.some((cause) => !cause.classList.contains("filtered"));
}

/** Lets a map be zoomed and panned. @param {SVGSVGElement} map */
function steer(map) {
  const box = map.viewBox.baseVal;
  const whole = { x: box.x, y: box.y, width: box.width, height: box.height };
  /** @param {{x: number, y: number, width: number, height: number}} view */
  const show = (view) => {
    Object.assign(box, view);
    map.style.setProperty("--zoom", String(box.width / whole.width));
  };
  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
    const by = Math.min(event.deltaY > 0 ? 1.25 : 0.8, (2 * whole.width) / box.width);
    show({ x: at.x - (at.x - box.x) * by, y: at.y - (at.y - box.y) * by, width: box.width * by, height: box.height * by });
  }, { passive: false });
  map.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1) return;
    const scale = map.getScreenCTM().a;
    box.x -= event.movementX / scale;
    box.y -= event.movementY / scale;
  });
  map.addEventListener("dblclick", () => show(whole));
}

for (const part of document.querySelectorAll("[data-place]")) {
  part.addEventListener("click", () => choose(part.dataset.place));
  part.addEventListener("keydown", (event) => event.key === "Enter" && choose(part.dataset.place));
}
document.querySelectorAll("figure svg").forEach(steer);
for (const key of FILTERS) document.getElementById(key).addEventListener("change", filter);
// A browser puts the menus back as they were when the page is loaded again.
window.addEventListener("pageshow", filter);
for (const time of document.querySelectorAll("time")) {
  const date = new Date(1000 * Number(time.dataset.seconds));
  if (!Number.isNaN(date.getTime())) time.textContent = date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
