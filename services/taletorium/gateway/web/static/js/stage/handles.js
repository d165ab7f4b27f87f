// An unseen button over each doodle, to drag it, rub it out or hear its name, by pointer or by keyboard.

import { html } from "../ui/dom.js";
import { say } from "../ui/voice.js";
import { ARROWS, area, shifted } from "./geometry.js";

const LEAST_DRAG_PIXELS = 8;
const KEY_STEP = 0.04;

export class Handles {
  element = html("div", { class: "handles" });
  #picture;
  #actions;
  #tool;
  /** `{ node, button }`, by the node's id. */
  #handles = new Map();
  /** The doodle in hand: `{ id, box }`. */
  #held = null;

  /** `actions` has `move(id, box)` and `remove(node)`. */
  constructor(picture, actions) {
    this.#picture = picture;
    this.#actions = actions;
  }

  /** `tool` is "move", "rub", or "look" on a page that can no longer change. Buttons are reused, to keep the focus. */
  show(nodes, tool) {
    this.#tool = this.element.dataset.tool = tool;
    for (const [id, { button }] of this.#handles) {
      if (nodes.some((node) => node.id === id)) continue;
      if (button === document.activeElement) this.element.closest("[tabindex]").focus();
      button.remove();
      this.#handles.delete(id);
      if (this.#held?.id === id) this.#held = null;
    }
    for (const node of nodes) {
      const button = this.#handles.get(node.id)?.button ?? this.element.appendChild(this.#newButton(node.id));
      this.#handles.set(node.id, { node, button });
      button.ariaLabel =
        { move: `${node.name}: move with the arrow keys`, rub: `Rub out ${node.name}` }[tool] ?? node.name;
      this.#fit(button, node.box);
    }
    if (this.#held) this.#hold(this.#held.id, this.#held.box);
  }

  #newButton(id) {
    const node = () => this.#handles.get(id).node;
    let grip = null;
    let wasDragged = false;

    const onpointerdown = (event) => {
      wasDragged = false;
      if (this.#tool !== "move" || this.#held || grip) return;
      grip = { pointerId: event.pointerId, x: event.clientX, y: event.clientY, box: node().box };
      event.currentTarget.setPointerCapture(event.pointerId);
    };
    const onpointermove = (event) => {
      if (event.pointerId !== grip?.pointerId) return;
      const [right, down] = [event.clientX - grip.x, event.clientY - grip.y];
      const { width, height } = this.element.getBoundingClientRect();
      wasDragged ||= Math.hypot(right, down) > LEAST_DRAG_PIXELS;
      if (wasDragged) this.#hold(id, shifted(grip.box, right / width, down / height));
    };
    const onlostpointercapture = (event) => {
      if (event.pointerId !== grip?.pointerId) return;
      grip = null;
      this.#letGo();
    };
    const onclick = ({ detail: isByPointer }) => {
      if (wasDragged && isByPointer) return;
      if (this.#tool === "rub") return this.#actions.remove(node());
      this.#picture.hop(id);
      say(node().name);
    };
    const onkeydown = (event) => {
      if (this.#tool === "look") return;
      if (event.key === "Delete" || event.key === "Backspace") this.#actions.remove(node());
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.#hold(id, shifted((this.#held ?? node()).box, ...ARROWS[event.key].map((step) => step * KEY_STEP)));
    };
    const letGo = () => grip || this.#letGo();
    const listeners = {
      onpointerdown,
      onpointermove,
      onlostpointercapture,
      onclick,
      onkeydown,
      onkeyup: letGo,
      onblur: letGo,
    };
    return html("button", { type: "button", "data-handle": id, ...listeners });
  }

  #hold(id, box) {
    this.#held = { id, box };
    this.#picture.carry(id, box);
    this.#fit(this.#handles.get(id).button, box);
  }

  #letGo() {
    if (!this.#held) return;
    const { id, box } = this.#held;
    this.#held = null;
    this.#handles.get(id).node.box = box;
    this.#actions.move(id, box);
  }

  /** Smaller doodles lie on top, so that each can be reached. */
  #fit({ style }, box) {
    const percent = (share) => `${100 * share}%`;
    [style.left, style.top] = [percent((box.x0 + box.x1) / 2), percent((box.y0 + box.y1) / 2)];
    [style.width, style.height] = [percent(box.x1 - box.x0), percent(box.y1 - box.y0)];
    style.zIndex = Math.round(1000 * (1 - area(box)));
  }
}
