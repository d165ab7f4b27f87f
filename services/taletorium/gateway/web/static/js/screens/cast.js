// Choosing who is in the tale.

import { call } from "../api/connect.js";
import { NAME_CHARACTERS } from "../api/limits.js";
import { withKey } from "../api/links.js";
import { askForWords } from "../dialogs/dialog.js";
import { MOST_MEMBERS, castOfTroupe, troupe } from "../tale/troupe.js";
import { bar, goTo, heading, homeButton } from "../ui/bar.js";
import { button, html, icon, svgImage, textBox } from "../ui/dom.js";
import { complain, notify } from "../ui/notice.js";
import { shrunkPhoto } from "../ui/photo.js";
import { say } from "../ui/voice.js";
import { withArticle } from "../ui/wording.js";

export const portrait = ({ portraitSvg }) => (portraitSvg ? svgImage(portraitSvg) : icon("star"));

export async function castScreen() {
  const { characters } = await call("ListCharacters", {}, withKey());
  const isChosen = ({ kind }) => troupe.some((member) => member.kind === kind);
  const cards = characters.map((one) => button(portrait(one), one.kind, () => toggle(one)));
  const chosen = html("ul", { class: "chosen", "aria-label": "Your cast" });
  const next = button("next", "Next", goOn, { class: "go" });
  const photo = html("input", { type: "file", accept: "image/*", capture: "user", hidden: true, onchange: usePhoto });

  function show() {
    cards.forEach((card, index) => card.setAttribute("aria-pressed", isChosen(characters[index])));
    const empty = Array.from({ length: MOST_MEMBERS - troupe.length }, () => html("li", { "aria-hidden": "true" }));
    chosen.replaceChildren(...troupe.map(seat), ...empty);
    next.classList.toggle("beckoning", troupe.length > 0);
  }

  function seat(member) {
    const name = textBox({
      value: member.name,
      maxlength: NAME_CHARACTERS,
      placeholder: "Name",
      "aria-label": `The ${member.kind}’s name`,
      oninput: () => (member.name = name.value),
    });
    const leave = () => {
      toggle(member);
      next.focus();
    };
    return html("li", {}, button(portrait(member), `Take out the ${member.kind}`, leave, { class: "bare" }), name);
  }

  function toggle(character) {
    if (isChosen(character)) {
      troupe.splice(
        troupe.findIndex(({ kind }) => kind === character.kind),
        1,
      );
      say(`Goodbye, ${character.kind}.`);
    } else if (add(character)) {
      say(`${withArticle(`${character.trait} ${character.kind}`)}!`);
    }
    show();
  }

  function add({ kind, portraitSvg }) {
    if (isChosen({ kind })) return true;
    if (troupe.length === MOST_MEMBERS) return notify("That’s plenty! Press the green arrow.");
    troupe.push({ kind, portraitSvg, name: "" });
    show();
    return true;
  }

  function surprise() {
    const others = characters.filter((one) => !isChosen(one));
    toggle(others[Math.floor(Math.random() * others.length)]);
  }

  async function usePhoto() {
    try {
      const request = { photo: await shrunkPhoto(photo.files[0]) };
      const { character, reason } = await call("SuggestCharacter", request, withKey());
      const because = reason ? `, because of ${reason}` : "";
      if (add(character)) notify(`You could be ${withArticle(character.kind)}${because}!`, "camera");
    } catch (error) {
      complain(error);
    }
    photo.value = "";
  }

  function typeKind() {
    askForWords({
      question: "Who else?",
      label: "An animal, a person or a thing",
      most: NAME_CHARACTERS,
      onWords: async (words) => {
        const kind = words.toLowerCase();
        await check([{ kind }]);
        add(characters.find((one) => one.kind === kind) ?? { kind });
      },
    });
  }

  async function goOn() {
    if (!troupe.length) return notify("Pick someone first!");
    await check(castOfTroupe()).then(() => goTo("title"), complain);
  }

  show();
  say("Who is in your tale? Pick some friends, and then press the green arrow.");
  return html(
    "div",
    { class: "screen choosing" },
    bar(homeButton(), heading("Who is in your tale?")),
    html(
      "div",
      { class: "choices gallery" },
      button("dice", "Surprise me", surprise, { class: "helper" }),
      button("camera", "My photo", () => photo.click(), { class: "helper" }),
      button("letters", "Someone else", typeKind, { class: "helper" }),
      cards,
      photo,
    ),
    html("footer", { class: "tray" }, chosen, next),
  );
}

/** The gateway screens a cast whenever it reads one, so a refusal comes while the words can still be changed. */
const check = (cast) => call("SuggestTitles", { cast, count: 1 }, withKey());
