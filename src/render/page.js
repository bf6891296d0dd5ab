"use strict";

/** Marks a place's pin and its entry in the list. @param {string} place */
function choose(place) {
  for (const part of document.querySelectorAll("[data-place]")) {
    const chosen = part.dataset.place === place;
    part.classList.toggle("chosen", chosen);
    if (chosen && part.tagName === "ARTICLE") part.scrollIntoView({ block: "nearest" });
  }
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
    box.x -= (event.movementX * box.width) / map.clientWidth;
    box.y -= (event.movementY * box.width) / map.clientWidth;
  });
  map.addEventListener("dblclick", () => show(whole));
}

for (const part of document.querySelectorAll("[data-place]")) {
  part.addEventListener("click", () => choose(part.dataset.place));
  part.addEventListener("keydown", (event) => event.key === "Enter" && choose(part.dataset.place));
}
document.querySelectorAll("svg").forEach(steer);
