// An open tale, kept in step with the gateway. It fires "change", and "refusal" when a write is turned down.

import { call, newRequestId, stream } from "../api/connect.js";
import { patiently } from "../api/retry.js";
import { applyEvent } from "./events.js";
import { Paintings } from "./paintings.js";
import { Pictures } from "./pictures.js";
import { updateTale } from "./storage.js";
import { watch } from "./watch.js";

const PAGE_CALLS = ["AdvanceTale", "RedoPage"];

export class LiveTale extends EventTarget {
  /** The page being written: `{ attemptId, number, sentences }`. */
  draft = null;
  isConnected = true;
  /** A write has failed, and is being tried again. */
  isDelayed = false;
  /** The gateway no longer has the tale. This device's copy can still be read. */
  isGone = false;
  #signal;
  #finishedAttempts = new Set();
  #fetching = null;
  #isSending = false;
  #isChanged = false;

  constructor(tale, signal) {
    super();
    this.tale = tale;
    this.pictures = new Pictures(tale, signal);
    this.paintings = new Paintings(tale, signal, () => this.#changed());
    this.#signal = signal;
  }

  async open() {
    await this.pictures.loadKept();
    const onConnection = (isConnected) => this.#setConnected(isConnected);
    const newReader = () => {
      this.draft = null; // a new stream repeats the drafts that still stand
      return this.#newReader();
    };
    watch(this.tale, this.#signal, { newReader, onConnection }).then((error) => {
      this.isGone = Boolean(error);
      if (error) this.#refuse(error, { method: "WatchTale" });
    });
    this.#fetchPictures();
    this.#sendOutbox();
  }

  /** Stores a write on the device, and then sends it until it is answered. Its request id makes that safe. */
  send(method, fields = {}) {
    const request = { taleId: this.tale.id, requestId: newRequestId(), ...fields };
    this.tale.outbox.push({ method, request, afterSequence: this.tale.sequence });
    updateTale(this.tale);
    this.#changed();
    this.#sendOutbox();
  }

  /** The number of the page that is being written or is asked for, or 0. */
  get comingPage() {
    if (this.draft) return this.draft.number;
    const { outbox, pages } = this.tale;
    const asked = outbox.find(({ method }) => PAGE_CALLS.includes(method));
    if (!asked || pages.at(-1)?.toldAt > asked.afterSequence) return 0;
    return pages.length + (asked.method === "AdvanceTale");
  }

  async #sendOutbox() {
    if (this.#isSending) return;
    this.#isSending = true;
    const onDelay = () => {
      this.isDelayed = true;
      this.#changed();
    };
    for (let write; (write = this.tale.outbox[0]);) {
      let refusal;
      try {
        await patiently(() => this.#write(write), this.#signal, onDelay);
        await this.#fetchPictures(); // a move is shown from the outbox until the picture has it
      } catch (error) {
        refusal = error;
      }
      if (this.#signal.aborted) return;
      this.tale.outbox.shift();
      this.isDelayed = false;
      if (refusal) this.#refuse(refusal, write);
      this.#changed();
    }
    this.#isSending = false;
  }

  async #write({ method, request }) {
    const read = this.#newReader();
    if (!PAGE_CALLS.includes(method)) return read((await call(method, request, this.tale)).event);
    try {
      for await (const { event } of stream(method, request, this.tale, this.#signal)) read(event);
    } finally {
      this.draft = null;
    }
  }

  /** A page's drafts come both on its own stream and on the watch, so each stream counts its sentences. */
  #newReader() {
    let sentences = 0;
    return (event) => {
      const { attemptId, pageNumber } = event;
      if (event.pagePainted) return void this.paintings.bring(pageNumber, Number(event.pagePainted.revision));
      if (event.pageTold || event.attemptWithdrawn) {
        this.#finishedAttempts.add(attemptId);
        if (event.pageTold || this.draft?.attemptId === attemptId) this.draft = null;
      } else if (!event.sequence && !this.#finishedAttempts.has(attemptId)) {
        if (this.draft?.attemptId !== attemptId) this.draft = { attemptId, number: pageNumber, sentences: [] };
        if (event.pageStarted) sentences = 0;
        if (event.sentence) this.draft.sentences[sentences++] = event.sentence;
      }
      if (event.sequence) applyEvent(this.tale, event);
      this.#changed();
    };
  }

  #fetchPictures() {
    const fetchStale = async () => {
      for (let page; (page = this.pictures.stalePage());) {
        await this.pictures.fetch(page);
        this.#changed();
      }
    };
    this.#fetching ??= patiently(fetchStale, this.#signal)
      .catch(() => {}) // the watch reports a tale that is gone
      .finally(() => (this.#fetching = null));
    return this.#fetching;
  }

  #setConnected(isConnected) {
    if (isConnected === this.isConnected) return;
    this.isConnected = isConnected;
    if (!isConnected) this.draft = null;
    this.#changed();
  }

  #refuse(error, write) {
    this.dispatchEvent(new CustomEvent("refusal", { detail: { error, ...write } }));
    this.#changed();
  }

  /** A burst of events is saved and shown once. */
  #changed() {
    if (this.#isChanged) return;
    this.#isChanged = true;
    setTimeout(() => {
      this.#isChanged = false;
      if (this.#signal.aborted) return;
      updateTale(this.tale);
      this.dispatchEvent(new Event("change"));
      if (!this.isGone && this.pictures.stalePage()) this.#fetchPictures();
    });
  }
}
