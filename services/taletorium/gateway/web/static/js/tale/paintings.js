// Each page's painting, kept on the device. Only the one in sight is in memory.

import { call } from "../api/connect.js";
import { patiently } from "../api/retry.js";
import { loadPainting, savePainting } from "./storage.js";

export const PAINTING_STYLE = "PICTURE_STYLE_PAINTING_JPEG";

export class Paintings {
  #tale;
  #signal;
  #onChange;
  /** `{ number, painting }` */
  #inSight = {};

  constructor(tale, signal, onChange) {
    this.#tale = tale;
    this.#signal = signal;
    this.#onChange = onChange;
  }

  /** `{ url, revision }`, once it is here. It may be older than the page. */
  of({ number, revision }) {
    if (number !== this.#inSight.number) {
      this.#inSight = { number };
      // The last page may still change, so the gateway says when its painting is worth fetching.
      this.bring(number, number < this.#tale.pages.length ? revision : 0);
    }
    return this.#inSight.painting;
  }

  /** From the device if it has that revision, and else from the gateway. Failing both, the doodles stay. */
  async bring(number, revision) {
    try {
      let painting = await loadPainting(this.#tale.id, number);
      if ((painting?.revision ?? 0) < revision) painting = await patiently(() => this.#fetch(number), this.#signal);
      if (number !== this.#inSight.number || !(painting?.revision > (this.#inSight.painting?.revision ?? 0))) return;
      this.#inSight.painting = painting;
      this.#onChange();
    } catch {
      // The watch reports a tale that is gone.
    }
  }

  async #fetch(number) {
    const taleId = this.#tale.id;
    const reply = await call("GetPicture", { taleId, pageNumber: number, style: PAINTING_STYLE }, this.#tale);
    this.#signal.throwIfAborted();
    const url = `data:${reply.mediaType};base64,${reply.data}`;
    const painting = { taleId, number, revision: Number(reply.revision), url };
    savePainting(painting);
    return painting;
  }
}
