// The open book, with a child's tools around it.

import { PAGES } from "../api/limits.js";
import { isLost } from "../api/retry.js";
import { inviteFriends } from "../dialogs/share.js";
import { askForPage, askForWish } from "../dialogs/wish.js";
import { Drawing } from "../stage/drawing.js";
import { Sheet } from "../stage/sheet.js";
import { LiveTale } from "../tale/live.js";
import { shelvedTale } from "../tale/storage.js";
import { bar, goTo, heading, homeButton, smallButton } from "../ui/bar.js";
import { button, enable, html, icon, pressOnly } from "../ui/dom.js";
import { complain, notify } from "../ui/notice.js";
import { say } from "../ui/voice.js";

const MOST_DOTS = 12;
const DELETED = "This tale was deleted. You can still read your copy.";

/** Opens at the page that the address names, or else at the last. */
export async function taleScreen(signal, id, firstPage) {
  const live = new LiveTale(await shelvedTale(id), signal);
  await live.open();
  return new TaleScreen(live, Number(firstPage) || null, signal).element;
}

class TaleScreen {
  #live;
  /** The page that the child has turned back to. With none, the book follows the tale. */
  #pinned;
  #tool = "move";
  #drawing;
  #sheet;
  #progress = html("div", { class: "progress", role: "img" });
  #status = html("p", { class: "status", role: "status" });
  #buttons = {
    draw: button("pencil", "Draw", () => this.#drawing.open()),
    move: button("hand", "Move", () => this.#pick("move", "Drag someone to move them.")),
    rub: button("eraser", "Rub out", () => this.#pick("rub", "Touch something to rub it out.")),
    undo: button("undo", "Undo", () => this.#undo()),
    wish: button("wish", "Wish", () => this.#askFor("wish")),
    again: button("again", "Tell again", () => this.#live.send("RedoPage")),
    write: button("write", "Write", () => this.#askFor("text")),
    back: button("back", "Back", () => this.#turnTo(this.#number - 1)),
    next: button("next", "Next", () => this.#turnOn(), { class: "go" }),
  };

  constructor(live, pinned, signal) {
    const { tale } = (this.#live = live);
    this.#pinned = pinned;
    this.#drawing = new Drawing(tale, {
      add: (fields) => live.send("AddDoodle", fields),
      toggled: () => this.#toggled(),
    });
    const move = (nodeId, box) => live.send("MoveCharacter", { nodeId, box });
    this.#sheet = new Sheet({ move, remove: (node) => this.#rubOut(node) }, this.#drawing);
    const { draw, move: hand, rub, undo, wish, again, write, back, next } = this.#buttons;
    this.tools = html(
      "div",
      { class: "tools", role: "group", "aria-label": "Change the picture" },
      draw,
      hand,
      rub,
      undo,
    );
    this.turns = html(
      "div",
      { class: "turns", role: "group", "aria-label": "Go on with the tale" },
      wish,
      again,
      write,
      back,
      next,
    );
    this.element = html(
      "div",
      { class: "screen book" },
      bar(
        homeButton(),
        [heading(tale.title), this.#progress],
        document.fullscreenEnabled && smallButton("whole", "Whole screen", toggleFullScreen, "roomy"),
        tale.isOwner && smallButton("friends", "Invite friends", () => inviteFriends(tale).catch(complain)),
      ),
      this.#sheet.element,
      this.tools,
      this.#drawing.crayons,
      this.turns,
      this.#drawing.buttons,
    );
    this.#sheet.stage.append(this.#status);
    live.addEventListener("change", () => this.#show());
    live.addEventListener("refusal", ({ detail }) => this.#refused(detail));
    addEventListener("keydown", (event) => this.#turnByKey(event), { signal });
    if (tale.isOwner && !tale.pages.length && !live.comingPage) live.send("AdvanceTale", { afterPage: 0 });
    this.#show();
  }

  get #lastNumber() {
    return Math.max(this.#live.tale.pages.length, this.#live.comingPage);
  }

  get #number() {
    return Math.min(this.#pinned ?? Infinity, this.#lastNumber);
  }

  #show() {
    const { tale, draft, comingPage, pictures, paintings, isConnected, isGone } = this.#live;
    const number = this.#number;
    const page = number === comingPage ? null : tale.pages[number - 1];
    const canChange = Boolean(page) && number === this.#lastNumber && !isGone;
    if (page)
      this.#sheet.showPage(
        page,
        { picture: pictures.of(number), painting: paintings.of(page) },
        number === tale.pages.length ? tale.outbox : [],
        canChange ? this.#tool : "look",
      );
    else this.#sheet.showDraft(draft?.sentences ?? []);

    const { draw, move, rub, undo, wish, again, write, back, next } = this.#buttons;
    for (const tool of [draw, move, rub, wish, write]) enable(tool, canChange);
    // These two mean "the latest", which may be a friend's by the time that a lost connection is back.
    enable(again, canChange && isConnected);
    enable(
      undo,
      canChange && isConnected && page.moves > tale.outbox.filter(({ method }) => method === "UndoMove").length,
    );
    enable(back, number > 1);
    enable(next, number !== comingPage || !comingPage);
    next.lastChild.textContent = this.#isAtEnd ? "The End" : "Next";
    pressOnly(canChange && this.#buttons[this.#tool], [move, rub]);
    this.tools.hidden = this.turns.hidden = this.#drawing.isOpen;
    this.#drawing.crayons.hidden = this.#drawing.buttons.hidden = !this.#drawing.isOpen;
    this.#showProgress(number);
    this.#showStatus();
  }

  #showStatus() {
    const { isGone, isConnected, isDelayed } = this.#live;
    let status = "";
    if (isDelayed) status = "The storyteller is busy";
    if (!isConnected) status = "Offline";
    if (isGone) status = "Only this copy is left";
    if (status !== this.#status.textContent) this.#status.replaceChildren(...(status ? [icon("cloud"), status] : []));
  }

  #showProgress(number) {
    const { pages, pageCount } = this.#live.tale;
    const count = Math.max(this.#lastNumber, pages.at(-1)?.isEnding ? 0 : pageCount);
    const dot = (_, index) => html("i", { class: index + 1 === number ? "here" : index < pages.length && "told" });
    this.#progress.ariaLabel = `Page ${number} of ${count}`;
    this.#progress.replaceChildren(
      ...(count > MOST_DOTS ? [`${number} / ${count}`] : Array.from({ length: count }, dot)),
    );
  }

  /** After an ending, only a new drawing makes the arrow go on: tidying the last picture does not. */
  get #isAtEnd() {
    const { tale, isGone } = this.#live;
    const page = tale.pages[this.#number - 1];
    if (!page || this.#number < this.#lastNumber) return false;
    const isDrawnOn =
      page.nodes.some(({ id }) => page.addedIds.includes(id)) ||
      tale.outbox.some(({ method }) => method === "AddDoodle");
    return isGone || page.number === PAGES || (page.isEnding && !isDrawnOn);
  }

  #turnOn() {
    if (this.#isAtEnd) return goTo(`end/${this.#live.tale.id}`);
    if (this.#number === this.#lastNumber) this.#live.send("AdvanceTale", { afterPage: this.#number });
    this.#turnTo(this.#number + 1);
  }

  #turnTo(number) {
    this.#pinned = number < this.#lastNumber ? number : null;
    this.#tool = "move";
    this.#show();
  }

  /** A presenter's clicker sends these. */
  #turnByKey({ key, repeat }) {
    if (repeat || this.#drawing.isOpen || document.querySelector("dialog")) return;
    ({ PageDown: this.#buttons.next, PageUp: this.#buttons.back })[key]?.click();
  }

  #pick(tool, prompt) {
    this.#tool = tool;
    say(prompt);
    this.#show();
  }

  #rubOut({ id, name }) {
    this.#live.send("RemoveCharacter", { nodeId: id });
    this.#pick("move", `Goodbye, ${name}!`); // one at a time, or a small hand would clear the page
  }

  #undo() {
    this.#live.send("UndoMove");
    this.#pick("move", "Back it goes!");
  }

  #askFor(field, refused) {
    const onWords = (words) => {
      this.#live.send("AdvanceTale", { [field]: words });
      this.#turnTo(this.#lastNumber);
    };
    (field === "wish" ? askForWish : askForPage)(onWords, refused);
  }

  #toggled() {
    this.#tool = "move";
    this.#show();
    (this.#drawing.isOpen ? this.#drawing.pad : this.#buttons.next).focus();
  }

  /** Whatever the child made comes back to be mended. */
  #refused({ error, method, request = {} }) {
    const field = ["wish", "text"].find((name) => request[name]);
    if (field && !isLost(error)) return this.#askFor(field, { words: request[field], error });
    if (method === "AddDoodle" && !isLost(error)) this.#drawing.reopen(request, error);
    if (isLost(error)) notify(request.nodeId ? "That one has already gone." : DELETED, "cloud");
    else if (!document.querySelector("dialog")) complain(error);
  }
}

function toggleFullScreen() {
  return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}
