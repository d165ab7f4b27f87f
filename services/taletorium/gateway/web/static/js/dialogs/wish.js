// Wishing for what happens next, by picture or in words, and writing a whole page.

import { PAGE_CHARACTERS, WISH_CHARACTERS } from "../api/limits.js";
import { button, html, pressOnly } from "../ui/dom.js";
import { say } from "../ui/voice.js";
import { askForWords } from "./dialog.js";

const WISHES = [
  ["snow", "Snow", "I wish it would snow"],
  ["cake", "Cake", "I wish for a big cake"],
  ["rainbow", "Rainbow", "I wish for a rainbow"],
  ["treasure", "Treasure", "I wish they find treasure"],
  ["balloon", "Balloon", "I wish they fly in a balloon"],
  ["puppy", "Puppy", "I wish for a puppy"],
];

/** `refused` is `{ words, error }`, for words that come back to be changed. */
export function askForWish(onWords, refused) {
  const cards = WISHES.map(([picture, label, wish]) =>
    button(picture, label, ({ currentTarget }) => {
      pressOnly(currentTarget, cards);
      dialog.querySelector("input").value = wish;
      say(`${wish}. Press the green tick!`);
    }),
  );
  const above = html("div", { class: "wishes" }, cards);
  const dialog = askForWords({
    question: "What do you wish for?",
    label: "Your wish",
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
