// A page's words: they appear as they are written, and light up as they are read aloud.

import { html, prefersStillness } from "../ui/dom.js";
import { recite } from "../ui/voice.js";

const WORD_MS = 45;
const ALL_WORDS_MS = 1500;
const SCALES = [1, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6];
const SENTENCE = /\S.*?(?:[.!?]+["”’']*(?=\s+[^\sa-z])|$)/gs;

export class Words {
  element = html("p", { class: "words", tabindex: 0, "aria-live": "polite" });
  #text = "";
  /** `{ start, end, span }`, in UTF-16 units of the text. */
  #words = [];

  /** Call once the element is in its frame, whose size it follows. */
  keepFitted() {
    new ResizeObserver(() => this.#fit()).observe(this.element.parentElement);
  }

  /** Words that are already there stay, so that a screen reader hears only the new ones. */
  show(text) {
    if (text === this.#text) return;
    if (!text.startsWith(this.#text)) {
      [this.#text, this.#words] = ["", []];
      this.element.replaceChildren();
    }
    const added = [...text.slice(this.#text.length).matchAll(/(\s*)(\S+)/g)];
    const pace = Math.min(WORD_MS, ALL_WORDS_MS / added.length);
    const run = html("span");
    added.forEach(({ 1: space, 2: word, index }, count) => {
      const [span, start] = [html("span", {}, word), this.#text.length + index + space.length];
      this.#words.push({ start, end: start + word.length, span });
      run.append(space, span);
      if (!prefersStillness())
        span.animate({ opacity: [0, 1] }, { delay: count * pace, duration: 300, fill: "backwards" });
    });
    this.element.append(run);
    this.#text = text;
    this.#fit();
  }

  /** A long page is set smaller, down to the style sheet's least size. Only then does it scroll. */
  #fit() {
    const { element } = this;
    for (const scale of SCALES) {
      element.style.setProperty("--fit", scale);
      if (element.scrollHeight <= element.clientHeight) return;
    }
  }

  /** `onWord` gets each word's start and end in code points, as mentions count them. `afterword` is said, not shown. */
  readAloud(onWord, afterword) {
    const [text, words] = [this.#text, this.#words];
    const sentences = [...text.matchAll(SENTENCE)];
    const light = (word) => {
      this.element.querySelector(".lit")?.classList.remove("lit");
      word?.span.classList.add("lit");
      word?.span.scrollIntoView({ block: "nearest" });
    };
    const follow = (number, character) => {
      const word = words.find(({ end }) => end > sentences[number]?.index + character);
      light(word);
      if (word) onWord(...[word.start, word.end].map((place) => [...text.slice(0, place)].length));
    };
    recite([...sentences.map(([sentence]) => sentence), afterword].filter(Boolean), follow, light);
  }
}
