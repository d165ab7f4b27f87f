// The painting that lies over the doodles while they stand still.

import { html } from "../ui/dom.js";
import { swell } from "./motion.js";

export class Painting {
  /** The doodles below it have the description. */
  element = html("img", { class: "painting", alt: "", draggable: "false" });
  #url;

  get isShown() {
    return this.element.classList.contains("shown");
  }

  /** Fades it in once the doodles are drawn. */
  async show(url, doodles) {
    if (url === this.#url) return;
    this.hide();
    this.element.src = this.#url = url;
    const drawing = doodles.getAnimations({ subtree: true }).map(({ finished }) => finished);
    await Promise.allSettled([this.element.decode(), ...drawing]);
    if (url === this.#url) this.element.classList.add("shown");
  }

  hide() {
    this.#url = null;
    this.element.classList.remove("shown");
  }

  /** Nobody in a painting can hop, so the part that has them swells for a moment. */
  swell({ x0, y0, x1, y1 }) {
    const part = this.element.cloneNode();
    const [x, y, width, height] = [(x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0].map((share) => `${100 * share}%`);
    part.style.maskImage = `radial-gradient(${width} ${height} at ${x} ${y}, black 55%, transparent 80%)`;
    part.style.transformOrigin = `${x} ${100 * y1}%`;
    this.element.after(part);
    swell(part).finally(() => part.remove());
  }
}
