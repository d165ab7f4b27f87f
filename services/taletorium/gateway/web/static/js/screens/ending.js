// After the last page: the book to keep, and ways to go on.

import { bytesOf, stream } from "../api/connect.js";
import { askForWish } from "../dialogs/wish.js";
import { LiveTale } from "../tale/live.js";
import { shelvedTale } from "../tale/storage.js";
import { bar, goTo, heading, homeButton } from "../ui/bar.js";
import { button, html } from "../ui/dom.js";
import { complain, notify } from "../ui/notice.js";
import { say } from "../ui/voice.js";
import { cover } from "./shelf.js";

const BOOKS = [
  { picture: "book", label: "Picture book", format: "BOOK_FORMAT_PDF", ending: ".pdf" },
  { picture: "crayons", label: "Colouring book", format: "BOOK_FORMAT_COLORING_PDF", ending: " (colouring).pdf" },
  { picture: "film", label: "Moving book", format: "BOOK_FORMAT_HTML", ending: ".html" },
];
const FILE_NAME_LETTERS = 60;
const DOWNLOAD_MS = 60_000;

export async function endingScreen(signal, id) {
  const tale = await shelvedTale(id);
  // It stays open here, so that the last moves are sent and the last pictures are kept.
  const live = new LiveTale(tale, signal);
  await live.open();

  function wishOn(wish) {
    live.send("AdvanceTale", { wish });
    goTo(`tale/${id}`);
  }

  async function keep(book, pressed) {
    if (pressed.ariaBusy === "true") return;
    pressed.ariaBusy = "true";
    say(`I am making your ${book.label}.`);
    await download(tale, book, signal).then(
      () => notify("Your book is ready!", book.picture),
      (error) => signal.aborted || complain(error),
    );
    pressed.ariaBusy = "false";
  }

  say("The end! You can keep your book, read it again, or wish for more.");
  return html(
    "div",
    { class: "screen" },
    bar(homeButton(), heading("The End")),
    html(
      "div",
      { class: "ending" },
      await cover(tale, "div"),
      html(
        "div",
        { class: "card" },
        html("h2", {}, "Keep your book"),
        html(
          "div",
          { class: "row" },
          BOOKS.map((book) => button(book.picture, book.label, (event) => keep(book, event.currentTarget))),
        ),
        html("h2", {}, "What now?"),
        html(
          "div",
          { class: "row" },
          button("read", "Read it again", () => goTo(`tale/${id}/1`)),
          button("wish", "Wish for more", () => askForWish(wishOn)),
          button("plus", "New tale", () => goTo("cast"), { class: "go" }),
        ),
      ),
    ),
  );
}

async function download(tale, { format, ending }, signal) {
  const pieces = [];
  for await (const { data } of stream("ExportTale", { taleId: tale.id, format }, tale, signal))
    pieces.push(bytesOf(data));
  // With no type of its own, the HTML book can only be saved, and never opened on this page's origin.
  const href = URL.createObjectURL(new Blob(pieces, { type: "application/octet-stream" }));
  const name = [...tale.title.replace(/[^\p{L}\p{N}’'-]+/gu, " ")].slice(0, FILE_NAME_LETTERS).join("").trim();
  html("a", { href, download: (name || "My tale") + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
