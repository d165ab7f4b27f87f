// Wishing for what happens next, by picture or in words, and writing a whole page.

import { PAGE_CHARACTERS, WISH_CHARACTERS } from "../api/limits.js";
import { button, html, pressOnly } from "../ui/dom.js";
import { say } from "../ui/voice.js";
import { askForWords } from "./dialog.js";

const WISHES = [
  ["snow", "Snow", "it snows"],
  ["cake", "Cake", "they make a cake"],
  ["rainbow", "Rainbow", "a rainbow appears"],
  ["treasure", "Treasure", "they find treasure"],
  ["balloon", "Balloon", "they ride in a balloon"],
  ["puppy", "Puppy", "a puppy comes"],
];

/** `refused` is `{ words, error }`, for words that come back to be changed. */
export function askForWish(onWords, refused) {
  const cards = WISHES.map(([picture, label, wish]) =>
    button(picture, label, ({ currentTarget }) => {
      pressOnly(currentTarget, cards);
      dialog.querySelector("input").value = wish;
      say(`I wish that ${wish}. Press the green tick!`);
    }),
  );
  const above = html("div", { class: "wishes" }, cards);
  const dialog = askForWords({
    question: "What do you wish for?",
    label: "I wish that…",
    most: WISH_CHARACTERS,
    above,
    onWords,
    ...refused,
  });
  dialog.addEventListener("input", () => pressOnly(null, cards));
}

export function askForPage(onWords, refused) {
  const label = "Write the next page, or ask a grown-up to. I will draw it.";
  askForWords({ question: "What happens next?", label, most: PAGE_CHARACTERS, isLong: true, onWords, ...refused });
}
