// Home: this device's tales, and the way to a new one.

import { askToDelete } from "../dialogs/delete.js";
import { loadPainting, loadPicture, loadTales } from "../tale/storage.js";
import { bar, goTo, heading, smallButton } from "../ui/bar.js";
import { button, html, icon, imageAt, svgImage } from "../ui/dom.js";
import { say } from "../ui/voice.js";

const COVER_COLOURS = 5;

export async function shelfScreen() {
  const tales = (await loadTales()).sort((one, other) => other.shelvedAt - one.shelvedAt);
  const books = await Promise.all(tales.map(shelvedBook));
  say(books.length ? "Press the green button for a new tale, or pick a book." : "Press the green button to begin!");
  return html(
    "div",
    { class: `screen home ${books.length ? "has-books" : ""}` },
    bar(),
    html(
      "div",
      { class: "welcome" },
      html("img", { src: "art/emblem.svg", alt: "" }),
      html(
        "div",
        {},
        heading("Taletorium"),
        html("p", {}, "A fairy tale that you draw."),
        button("plus", "New tale", () => goTo("cast"), { class: "go wide" }),
      ),
    ),
    books.length > 0 && html("ul", { class: "shelf", "aria-label": "Your tales" }, books),
  );
}

/** A book's cover: its first picture above its title. */
export async function cover(tale, tag, attributes) {
  const [picture, painting] = await Promise.all([loadPicture(tale.id, 1), loadPainting(tale.id, 1)]);
  const isPainted = painting && painting.revision === picture?.revision;
  const image = isPainted ? imageAt(painting.url) : picture && svgImage(picture.svg);
  const colour = [...tale.id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COVER_COLOURS;
  const title = html("span", { class: "title" }, html("span", {}, tale.title));
  const art = html("span", { class: "art" }, image ?? icon("star"));
  return html(tag, { class: `cover colour-${colour}`, ...attributes }, art, title);
}

async function shelvedBook(tale) {
  const firstPage = tale.pages.at(-1)?.isEnding ? "/1" : "";
  const item = html("li", {}, await cover(tale, "a", { href: `#/tale/${tale.id}${firstPage}` }));
  const onDeleted = () => {
    item.remove();
    document.querySelector("h1").focus();
  };
  item.append(smallButton("bin", `Delete ${tale.title}`, () => askToDelete(tale, onDeleted)));
  return item;
}
