// Draws a sheet's doodles line by line when it comes into view, and then fades in its painting.
// Without this script, the pictures are simply there.
const PIXELS_A_MILLISECOND = 1.6;
const LONGEST_MILLISECONDS = 6000;

function replay(sheet) {
  for (const animation of sheet.getAnimations({ subtree: true })) animation.cancel();
  const doodles = [...sheet.querySelectorAll("[data-node]")].map((doodle) => {
    const shapes = [...doodle.querySelectorAll(":not(g, title)")];
    const lines = shapes.filter((shape) => shape.matches("path[fill=none]"));
    const washes = shapes.filter((shape) => !lines.includes(shape));
    return { washes, lines: lines.map((line) => ({ line, length: line.getTotalLength() + 1 })) };
  });
  const total = doodles.flatMap(({ lines }) => lines).reduce((sum, { length }) => sum + length, 0);
  const speed = Math.max(PIXELS_A_MILLISECOND, total / LONGEST_MILLISECONDS);
  let delay = 0;
  for (const { washes, lines } of doodles) {
    for (const { line, length } of lines) {
      const strokeDasharray = [`0 ${length}`, `${length} ${length}`];
      const visibility = ["hidden", "visible"]; // else its round cap waits there as a dot
      line.animate({ strokeDasharray, visibility }, { delay, duration: length / speed, fill: "backwards" });
      delay += length / speed;
    }
    for (const wash of washes) wash.animate([{ opacity: 0, offset: 0 }], { delay, duration: 450, fill: "backwards" });
  }
  const fading = { delay: delay + 450, duration: 1200, fill: "backwards" };
  sheet.querySelector(".painting")?.animate([{ opacity: 0, offset: 0 }], fading);
}

const arrivals = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      arrivals.unobserve(target);
      replay(target);
    }
  },
  { rootMargin: "-10% 0px" },
);

for (const sheet of document.querySelectorAll(".sheet")) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) arrivals.observe(sheet);
  for (const button of sheet.querySelectorAll("button")) {
    button.hidden = false;
    button.addEventListener("click", () => replay(sheet));
  }
}
