// Choosing what the tale is called and how long it is, and starting it.

import { call, newRequestId } from "../api/connect.js";
import { TITLE_CHARACTERS } from "../api/limits.js";
import { withKey } from "../api/links.js";
import { newTale } from "../tale/events.js";
import { saveTale } from "../tale/storage.js";
import { castOfTroupe, troupe } from "../tale/troupe.js";
import { bar, goTo, heading, smallButton } from "../ui/bar.js";
import { button, html, pressOnly, textBox } from "../ui/dom.js";
import { complain, notify } from "../ui/notice.js";
import { say } from "../ui/voice.js";
import { castScreen, portrait } from "./cast.js";

const TITLES = 4;
const LENGTHS = { Short: 4, Medium: 6, Long: 8 };

export async function titleScreen(signal) {
  if (!troupe.length) {
    history.replaceState(null, "", "#/cast");
    return castScreen(signal);
  }
  const [cast, requestId] = [castOfTroupe(), newRequestId()];
  const suggestions = html("div", { class: "titles", role: "group", "aria-label": "Titles" });
  const title = textBox({
    id: "title",
    maxlength: TITLE_CHARACTERS,
    oninput: () => pressOnly(null, suggestions.children),
    // Typing takes the place of a suggested title, and does not add to it.
    onfocus: () => suggestions.querySelector("[aria-pressed=true]") && title.select(),
  });
  const lengths = Object.entries(LENGTHS).map(lengthButton);
  const begin = button("next", "Begin", null, { class: "go beckoning", type: "submit" });
  let pageCount = LENGTHS.Medium;

  async function suggest() {
    const { titles = [] } = await call("SuggestTitles", { cast, count: TITLES }, withKey());
    suggestions.replaceChildren(...titles.map(titleCover));
    pressOnly(suggestions.firstChild, suggestions.children);
    title.value = titles[0] ?? "";
  }

  function titleCover(words, index) {
    const choose = ({ currentTarget }) => {
      pressOnly(currentTarget, suggestions.children);
      title.value = words;
      say(words);
    };
    return html(
      "button",
      { type: "button", class: `cover colour-${index}`, onclick: choose },
      html("span", { class: "art" }, troupe.map(portrait)),
      html("span", { class: "title" }, words),
    );
  }

  function lengthButton([label, pages]) {
    const leaves = html(
      "span",
      { class: "leaves" },
      Array.from({ length: pages }, () => html("i")),
    );
    const choose = ({ currentTarget }) => {
      pressOnly(currentTarget, lengths);
      pageCount = pages;
      say(`${pages} pages.`);
    };
    return button(leaves, label, choose, { "aria-pressed": String(pages === LENGTHS.Medium) });
  }

  async function start(event) {
    event.preventDefault();
    if (!title.value.trim()) return notify("Pick a title first!");
    begin.disabled = true;
    try {
      const created = await call("CreateTale", { title: title.value, cast, pageCount, requestId }, withKey());
      await saveTale(newTale(created.tale, created.token, true));
      troupe.length = 0;
      if (!signal.aborted) location.replace(`#/tale/${created.tale.id}`);
    } catch (error) {
      complain(error);
      begin.disabled = false;
    }
  }

  await suggest();
  say("What is your tale called? Touch a book to hear its name. Then press the green arrow.");
  const more = () => suggest().then(() => say(title.value), complain);
  return html(
    "form",
    { class: "screen choosing", onsubmit: start },
    bar(
      smallButton("back", "Back", () => goTo("cast")),
      heading("What is it called?"),
    ),
    html(
      "div",
      { class: "choices naming" },
      suggestions,
      html(
        "div",
        { class: "own-title" },
        button("dice", "More titles", more, { class: "helper" }),
        html("div", {}, html("label", { for: "title" }, "Or type your own"), title),
      ),
    ),
    html(
      "footer",
      { class: "tray" },
      html("div", { class: "lengths", role: "group", "aria-label": "Length" }, lengths),
      begin,
    ),
  );
}
