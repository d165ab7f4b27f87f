// The gateway's SVG of a page, with this device's unanswered moves shown on it, and its painting on top.

import { html, svg, trusted } from "../ui/dom.js";
import { offset, pathOf } from "./geometry.js";
import { drawIn, glide, hop } from "./motion.js";
import { Painting } from "./painting.js";

export const inkLine = (stroke) => svg("path", { class: "ink", d: pathOf(stroke), stroke: stroke.colorHex });

export class Picture {
  element = html("div", { class: "picture" });
  #shown;
  #telling;
  /** Where each node appears, by its id. */
  #places = new Map();
  #waitingInk = svg("g");
  #painting = new Painting();

  /** `telling` names a page's words: while it stays the same, only what changed is animated. Returns the nodes in sight. */
  show(picture, painting, telling, outbox) {
    if (picture !== this.#shown) this.#replace(picture, telling);
    if (!picture) return [];
    const asked = (method) => outbox.filter((write) => write.method === method).map((write) => write.request);
    const boxes = new Map(asked("MoveCharacter").map(({ nodeId, box }) => [nodeId, box]));
    const removed = new Set(asked("RemoveCharacter").map(({ nodeId }) => nodeId));
    for (const node of picture.nodes) {
      this.#doodle(node.id)?.classList.toggle("rubbed-out", removed.has(node.id));
      this.#place(node.id, boxes.get(node.id) ?? node.box);
    }
    this.#waitingInk.replaceChildren(...asked("AddDoodle").flatMap(({ strokes }) => strokes.map(inkLine)));
    const isStill = !boxes.size && !removed.size && !this.#waitingInk.hasChildNodes();
    if (isStill && painting?.revision === picture.revision) this.#painting.show(painting.url, this.element.firstChild);
    else this.#painting.hide();
    return picture.nodes
      .filter(({ id }) => !removed.has(id))
      .map((node) => ({ ...node, box: this.#places.get(node.id) }));
  }

  /** A doodle in hand moves at once, which a painting cannot. */
  carry(id, box) {
    this.#painting.hide();
    this.#place(id, box);
  }

  hop(id) {
    const doodle = this.#doodle(id);
    if (doodle && this.#painting.isShown) this.#painting.swell(this.#places.get(id));
    else if (doodle) hop(doodle);
  }

  /** Shows a node in another box than the picture has it. */
  #place(id, box) {
    const drawn = this.#shown?.nodes.find((node) => node.id === id);
    if (drawn) this.#doodle(id)?.style.setProperty("translate", offset(drawn.box, box));
    this.#places.set(id, box);
  }

  #replace(picture, telling) {
    const isSamePage = this.#shown && telling === this.#telling;
    const [places, hadInk] = [this.#places, this.#waitingInk.hasChildNodes()];
    [this.#shown, this.#telling, this.#places] = [picture, telling, new Map()];
    this.#painting.hide();
    if (!picture) return this.element.replaceChildren();
    const root = new DOMParser().parseFromString(trusted.createHTML(picture.svg), "image/svg+xml").documentElement;
    const backdrop = [...root.querySelectorAll(":scope > :not([data-node], title, desc)")];
    root.ariaLabel = root.querySelector("desc").textContent; // few screen readers read a `desc` by themselves
    root.append(this.#waitingInk);
    this.element.replaceChildren(root, this.#painting.element);
    const doodles = [...root.querySelectorAll("[data-node]")];
    if (!isSamePage) return drawIn(doodles, backdrop);
    // A child's own drawing is already in sight, and is not drawn over again.
    if (!hadInk) drawIn(doodles.filter((doodle) => !places.has(doodle.dataset.node)));
    for (const { id, box } of picture.nodes) {
      if (places.has(id) && this.#doodle(id)) glide(this.#doodle(id), offset(box, places.get(id)));
    }
  }

  #doodle(id) {
    return this.element.querySelector(`[data-node="${CSS.escape(id)}"]`);
  }
}
