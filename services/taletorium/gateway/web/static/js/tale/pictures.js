// Each page's SVG, fetched once for each revision and kept on the device.

import { bytesOf, call } from "../api/connect.js";
import { loadPicture, savePicture } from "./storage.js";

export class Pictures {
  #tale;
  #signal;
  #known = new Map();

  constructor(tale, signal) {
    this.#tale = tale;
    this.#signal = signal;
  }

  /** `{ svg, revision, nodes }`, where the nodes are those that it shows. It may be older than the page. */
  of(number) {
    return this.#known.get(number);
  }

  async loadKept() {
    for (const { number } of this.#tale.pages) this.#known.set(number, await loadPicture(this.#tale.id, number));
  }

  /** The latest page whose picture is missing or old. */
  stalePage() {
    return this.#tale.pages.findLast((page) => (this.of(page.number)?.revision ?? 0) < page.revision);
  }

  async fetch({ number, revision, nodes: [...nodes] }) {
    const taleId = this.#tale.id;
    const { data } = await call("GetPicture", { taleId, pageNumber: number }, this.#tale);
    this.#signal.throwIfAborted();
    const picture = { taleId, number, revision, nodes, svg: new TextDecoder().decode(bytesOf(data)) };
    this.#known.set(number, picture);
    savePicture(picture);
  }
}
