// The strip at the top of every screen.

import { button, html, icon } from "./dom.js";
import { isMuted, say, setMuted } from "./voice.js";

export const goTo = (path) => (location.hash = `#/${path}`);

export const smallButton = (picture, label, onclick, extra = "") =>
  button(picture, label, onclick, { class: `small ${extra}`, title: label });

export const homeButton = () => smallButton("home", "My shelf", () => goTo(""));

export function bar(first, middle, ...last) {
  const side = (...buttons) => html("div", { class: "side" }, buttons);
  return html("header", { class: "bar" }, side(first), html("div", {}, middle), side(...last, soundButton()));
}

/** The screen's heading takes the focus, so that a screen reader begins there. */
export const heading = (words) => html("h1", { tabindex: -1 }, words);

function soundButton() {
  const toggle = smallButton("sound", "Sound", flip, "needs-voice");
  function show() {
    toggle.setAttribute("aria-pressed", !isMuted());
    toggle.firstChild.replaceWith(icon(isMuted() ? "quiet" : "sound"));
  }
  function flip() {
    setMuted(!isMuted());
    show();
    say("Hello!");
  }
  show();
  return toggle;
}
