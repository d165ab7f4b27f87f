// How doodles arrive and move. With reduced motion, they are simply there.

import { prefersStillness } from "../ui/dom.js";

const DOODLE_MS = 1500;
const ALL_BEGUN_MS = 1100;
const WASH_MS = 800;

/** Draws each doodle stroke by stroke, and then fades in its colours and the backdrop. */
export function drawIn(doodles, backdrop = []) {
  if (prefersStillness()) return;
  const gap = ALL_BEGUN_MS / Math.max(doodles.length, 3);
  doodles.forEach((doodle, index) => drawDoodle(doodle, index * gap));
  for (const shape of backdrop) fadeIn(shape, DOODLE_MS / 2, 2 * WASH_MS);
}

export function glide(doodle, from) {
  if (!prefersStillness()) doodle.animate({ translate: [from, "0px 0px"] }, { duration: 350, easing: "ease-out" });
}

export function hop(doodle) {
  if (prefersStillness()) return;
  doodle.animate({ translate: ["0 0", "0 -16px", "0 0"] }, { duration: 420, easing: "ease-out", composite: "add" });
}

export async function swell(part) {
  if (!prefersStillness()) await part.animate({ scale: [1, 1.08, 1] }, { duration: 420, easing: "ease-out" }).finished;
}

function drawDoodle(doodle, start) {
  const shapes = [...doodle.querySelectorAll(":not(g, title)")];
  const lines = shapes.filter((shape) => shape.getAttribute("fill") === "none");
  for (const wash of shapes.filter((shape) => !lines.includes(shape))) fadeIn(wash, start + DOODLE_MS * 0.8, WASH_MS);
  const lengths = lines.map((line) => line.getTotalLength() + 1);
  const pace = DOODLE_MS / lengths.reduce((sum, length) => sum + length, 0);
  lines.forEach((line, index) => {
    const length = lengths[index];
    // Hidden until its turn, or its round cap would show as a dot.
    const frames = { strokeDasharray: [`0 ${length}`, `${length} ${length}`], visibility: ["hidden", "visible"] };
    line.animate(frames, { delay: start, duration: length * pace, fill: "backwards" });
    start += length * pace;
  });
}

function fadeIn(shape, delay, duration) {
  shape.animate({ opacity: 0, offset: 0 }, { delay, duration, fill: "backwards", easing: "ease-in-out" });
}
