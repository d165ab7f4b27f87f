// Drawing: the pad, the crayons and the guesses, from the first stroke to the green tick.

import { button, html, pressOnly } from "../ui/dom.js";
import { notify } from "../ui/notice.js";
import { say } from "../ui/voice.js";
import { area, boundsOf } from "./geometry.js";
import { Guesses } from "./guesses.js";
import { Pad } from "./pad.js";

const CRAYONS = {
  Black: "#3b3236",
  Red: "#d8403a",
  Yellow: "#f0b21b",
  Green: "#4a9d4f",
  Blue: "#3b7dd8",
  Purple: "#8a55c2",
};
// Small children fill the sheet. Such a drawing would hide the page, so the gateway finds it a place.
const LARGEST_IN_PLACE = 0.4;

export class Drawing {
  isOpen = false;
  #pad = new Pad(() => this.#guesses.guess(this.#pad.strokes));
  #guesses;
  #actions;

  /** `actions` has `add(fields)`, for AddDoodle, and `toggled()`. */
  constructor(tale, actions) {
    this.#actions = actions;
    this.#guesses = new Guesses(tale, () => this.#finish());
    const crayons = Object.entries(CRAYONS).map(([name, colorHex]) => {
      const pick = () => {
        this.#pad.colorHex = colorHex;
        pressOnly(crayon, crayons);
        say(name);
      };
      const crayon = button("crayon", name, pick, { class: "small crayon" });
      crayon.style.setProperty("--crayon", colorHex);
      return crayon;
    });
    this.#pad.colorHex = CRAYONS.Black;
    pressOnly(crayons[0], crayons);
    this.pad = this.#pad.element;
    this.guesses = this.#guesses.element;
    this.crayons = html("div", { class: "tools crayons", role: "group", "aria-label": "Crayons" }, crayons);
    this.buttons = html(
      "div",
      { class: "turns" },
      button("no", "Stop", () => this.#close()),
      button("undo", "Undo", () => this.#pad.setStrokes(this.#pad.strokes.slice(0, -1))),
      button("yes", "Done", () => this.#finish(), { class: "go" }),
    );
  }

  open() {
    this.#setOpen(true);
    say("Draw anything you like! Then press the green tick.");
  }

  /** Gives back a drawing that the gateway refused, beside any that has been begun since. */
  reopen({ strokes, word }, error) {
    this.#setOpen(true);
    this.#pad.setStrokes([...this.#pad.strokes, ...strokes]);
    if (error.code === "invalid_argument") this.#guesses.askForWord({ words: word, error });
  }

  #finish() {
    const { strokes } = this.#pad;
    if (!strokes.length) return notify("Draw something first!", "pencil");
    const [box, { word }] = [boundsOf(strokes), this.#guesses];
    this.#actions.add({ strokes, word, box: area(box) > LARGEST_IN_PLACE ? undefined : box });
    this.#close();
    say("Lovely! Turn the page, and it will be in the tale.");
  }

  #close() {
    this.#pad.setStrokes([]);
    this.#setOpen(false);
  }

  #setOpen(isOpen) {
    this.isOpen = isOpen;
    this.#actions.toggled();
  }
}
