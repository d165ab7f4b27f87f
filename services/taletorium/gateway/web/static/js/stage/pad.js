// The clear sheet that a child draws on, with a finger, a pen, a mouse or the arrow keys.

import { POINTS, STROKES } from "../api/limits.js";
import { html, svg } from "../ui/dom.js";
import { ARROWS, HEIGHT, VIEW_BOX, WIDTH, clamp, pathOf } from "./geometry.js";
import { inkLine } from "./picture.js";

const LEAST_STEP = 3;
const KEY_STEP = 24;
const KEYBOARD = "keyboard";

export class Pad {
  /** PenStroke messages, in the picture's units. */
  strokes = [];
  colorHex;
  #onChange;
  #lines = svg("g");
  #nib = svg("circle", { class: "nib", r: 12 });
  #at = [WIDTH / 2, HEIGHT / 2];
  /** What is drawing now: a pointer's id, or the keyboard. A resting palm or a second finger is ignored. */
  #pen = null;
  #pointsLeft = 0;

  /** `onChange` is called when a stroke is finished or taken away. */
  constructor(onChange) {
    this.#onChange = onChange;
    this.element = html(
      "div",
      {
        class: "pad",
        tabindex: 0,
        role: "application",
        "aria-label": "Drawing pad. The arrow keys move the crayon. Space puts it down, and lifts it.",
        onpointerdown: (event) => this.#press(event),
        onpointermove: (event) => event.pointerId === this.#pen && this.#moveTo(this.#pointOf(event)),
        onlostpointercapture: (event) => event.pointerId === this.#pen && this.#lift(),
        onkeydown: (event) => this.#key(event),
        onblur: () => this.#pen === KEYBOARD && this.#lift(),
      },
      svg("svg", { viewBox: VIEW_BOX, "aria-hidden": "true" }, this.#lines, this.#nib),
    );
    this.#moveTo(this.#at);
  }

  setStrokes(strokes) {
    [this.strokes, this.#pen] = [strokes, null];
    this.#lines.replaceChildren(...strokes.map(inkLine));
    this.#onChange();
  }

  #press(event) {
    if (event.button !== 0) return;
    // A stylus wins over the hand that holds it.
    if (this.#pen !== null && event.pointerType === "pen") this.setStrokes(this.strokes.slice(0, -1));
    if (this.#pen !== null) return;
    this.element.setPointerCapture(event.pointerId);
    this.#moveTo(this.#pointOf(event));
    this.#putDown(event.pointerId);
  }

  #key(event) {
    const arrow = ARROWS[event.key];
    if (arrow) this.#moveTo(this.#at.map((value, axis) => value + arrow[axis] * KEY_STEP));
    else if (event.key !== " " && event.key !== "Enter") return;
    else if (this.#pen === null) this.#putDown(KEYBOARD);
    else this.#lift();
    event.preventDefault();
  }

  #putDown(pen) {
    this.#pointsLeft = POINTS - this.strokes.reduce((sum, { x }) => sum + x.length, 1);
    if (this.strokes.length >= STROKES || this.#pointsLeft < 0) return;
    this.#pen = pen;
    this.strokes.push({ x: [this.#at[0]], y: [this.#at[1]], colorHex: this.colorHex });
    this.#lines.append(inkLine(this.strokes.at(-1)));
  }

  #moveTo([across, down]) {
    const [x, y] = (this.#at = [Math.round(clamp(across, 0, WIDTH)), Math.round(clamp(down, 0, HEIGHT))]);
    this.#nib.setAttribute("transform", `translate(${x} ${y})`);
    const stroke = this.strokes.at(-1);
    if (this.#pen === null || !this.#pointsLeft) return;
    if (Math.hypot(x - stroke.x.at(-1), y - stroke.y.at(-1)) < LEAST_STEP) return;
    stroke.x.push(x);
    stroke.y.push(y);
    this.#pointsLeft -= 1;
    this.#lines.lastChild.setAttribute("d", pathOf(stroke));
  }

  #lift() {
    this.#pen = null;
    this.#onChange();
  }

  #pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [((clientX - left) / width) * WIDTH, ((clientY - top) / height) * HEIGHT];
  }
}
