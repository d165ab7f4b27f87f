// One page of the book: its picture, the handles on it, and its words.

import { smallButton } from "../ui/bar.js";
import { html, icon } from "../ui/dom.js";
import { notify } from "../ui/notice.js";
import { hush, isMuted } from "../ui/voice.js";
import { Handles } from "./handles.js";
import { Picture } from "./picture.js";
import { Words } from "./words.js";

// Said after the first pages, so that a child who cannot read finds the tools.
const HINTS = [
  "Now press the pencil to draw something, or the green arrow to turn the page.",
  "You can drag anyone to a new place, or press the magic wand to make a wish.",
];
// The embedded writer keeps to its plot, so "Tell again" would otherwise seem to have done nothing.
const SAME_WORDS = "This page goes the same way. To change the tale, draw something or make a wish.";

export class Sheet {
  #picture = new Picture();
  #words = new Words();
  #waiting = html("div", { class: "waiting", role: "img", "aria-label": "The picture is coming" }, icon("pencil"));
  #listen = smallButton("listen", "Read to me", () => this.#readAloud(), "needs-voice listen");
  #handles;
  #drawing;
  #page;
  #telling;
  /** The last page that was shown, which outlasts a draft. */
  #before;

  /** `actions` are the handles'. The drawing's pad lies over the picture, and its guesses take the words' place. */
  constructor(actions, drawing) {
    this.#handles = new Handles(this.#picture, actions);
    this.#drawing = drawing;
    this.stage = html(
      "div",
      { class: "stage", tabindex: -1 },
      this.#picture.element,
      this.#waiting,
      this.#handles.element,
      this.#listen,
      drawing.pad,
    );
    this.text = html("div", { class: "text" }, this.#words.element);
    this.#words.keepFitted();
    this.element = html(
      "div",
      { class: "desk" },
      html("div", { class: "sheet" }, this.stage, this.text, drawing.guesses),
    );
  }

  showDraft(sentences) {
    if (this.#page) hush();
    this.#page = this.#telling = null;
    this.#words.show(sentences.join(" "));
    this.#showPicture({}, [], "look");
  }

  showPage(page, { picture, painting }, outbox, tool) {
    const isNew = page.toldAt !== this.#telling;
    const { number, text, toldAt } = this.#before ?? {};
    const isRepeat = page.number === number && page.text === text && page.toldAt !== toldAt;
    [this.#page, this.#before, this.#telling] = [page, page, page.toldAt];
    this.#words.show(page.text);
    // A picture from before the page was told again is of other words.
    this.#showPicture(picture?.revision >= page.toldAt ? { picture, painting } : {}, outbox, tool);
    if (!isNew || this.#drawing.isOpen) return;
    if (isRepeat) notify(SAME_WORDS, "again");
    if (isMuted()) hush();
    else this.#readAloud(isRepeat ? SAME_WORDS : tool !== "look" && !page.isEnding && HINTS[page.number - 1]);
  }

  #showPicture({ picture, painting }, outbox, tool) {
    this.#handles.show(this.#picture.show(picture, painting, this.#telling, outbox), tool);
    this.#waiting.hidden = Boolean(picture) || this.#drawing.isOpen;
    this.#listen.hidden = !this.#page || this.#drawing.isOpen;
    this.text.hidden = this.#handles.element.hidden = this.#drawing.isOpen;
    this.#drawing.pad.hidden = this.#drawing.guesses.hidden = !this.#drawing.isOpen;
  }

  /** Whoever is named gives a hop. */
  #readAloud(hint) {
    const { nodes } = this.#page;
    const hopNamed = (from, to) => {
      for (const { id, mentions } of nodes) {
        if (mentions.some(({ start }) => from <= start && start < to)) this.#picture.hop(id);
      }
    };
    this.#words.readAloud(hopNamed, hint);
  }
}
