// What the drawing might be, as pictures to choose from.

import { call } from "../api/connect.js";
import { NAME_CHARACTERS } from "../api/limits.js";
import { askForWords } from "../dialogs/dialog.js";
import { button, html, icon, pressOnly, svg } from "../ui/dom.js";
import { say } from "../ui/voice.js";
import { withArticle } from "../ui/wording.js";
import { pathOf } from "./geometry.js";

const SHOWN = 3;
const GRID = 255;

/** Each category's sketch, asked for once. */
const sketches = new Map();

export class Guesses {
  #cards = html("div", { class: "cards" });
  #hint = html("p", { class: "hint" }, icon("pencil"), "Draw anything you like!");
  #other = button("letters", "Type it", () => this.askForWord());
  element = html("div", { class: "guesses", role: "group", "aria-label": "What is it?" }, this.#hint, this.#cards);
  /** What the drawing will be called. If empty, the gateway guesses. */
  word = "";
  #isChosen = false;
  #lastSaid = "";
  #latest = 0;
  #tale;
  #onNamed;

  /** `onNamed` is called when a word has been typed. */
  constructor(tale, onNamed) {
    this.#tale = tale;
    this.#onNamed = onNamed;
  }

  async guess(strokes) {
    const asking = ++this.#latest;
    // A guess at an earlier state of the drawing must not name this one.
    if (!this.#isChosen || !strokes.length) [this.word, this.#isChosen] = ["", false];
    this.#hint.hidden = strokes.length > 0;
    if (!strokes.length) return this.#cards.replaceChildren();
    this.element.ariaBusy = "true";
    // Offline there are no guesses, and the child can still name the drawing or leave that to the gateway.
    const answer = await call("RecognizeDoodle", { taleId: this.#tale.id, strokes }, this.#tale).catch(() => ({}));
    if (asking !== this.#latest) return;
    this.element.ariaBusy = "false";
    const guessed = (answer.guesses ?? []).map(({ category }) => category);
    const words = [...new Set(this.#isChosen ? [this.word, ...guessed] : guessed)].slice(0, SHOWN);
    this.word = words[0] ?? "";
    const cards = words.map((word) => this.#card(word));
    pressOnly(cards[0], cards);
    this.#cards.replaceChildren(...cards, this.#other);
    if (!answer.sure || this.#isChosen || this.word === this.#lastSaid) return;
    this.#lastSaid = this.word;
    say(`Is it ${withArticle(this.word)}?`);
  }

  askForWord(refused) {
    const onWords = (word) => {
      this.word = word;
      this.#onNamed();
    };
    askForWords({ question: "What did you draw?", label: "It is a…", most: NAME_CHARACTERS, onWords, ...refused });
  }

  #card(word) {
    const card = button("dots", word, () => {
      [this.word, this.#isChosen] = [word, true];
      pressOnly(card, this.#cards.querySelectorAll("[aria-pressed]"));
      say(`${withArticle(word)}! Press the green tick when you have finished.`);
    });
    if (!sketches.has(word))
      sketches.set(word, call("SketchDoodles", { taleId: this.#tale.id, word, seed: 1 }, this.#tale));
    sketches.get(word).then(
      ({ doodles }) => card.firstChild.replaceWith(sketch(doodles[0])),
      () => sketches.delete(word),
    );
    return card;
  }
}

function sketch({ strokes, aspect }) {
  const lines = strokes.map(({ x, y }) => svg("path", { d: pathOf({ x: x.map((across) => across * aspect), y }) }));
  return svg("svg", { class: "icon sketch", viewBox: `0 0 ${GRID * aspect} ${GRID}`, "aria-hidden": "true" }, lines);
}
