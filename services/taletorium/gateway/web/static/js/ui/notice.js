// Short messages, shown and spoken.

import { isLost, willPass } from "../api/retry.js";
import { html, icon } from "./dom.js";
import { say } from "./voice.js";

const SHOWN_MS = 6000;
let timer;

export function notify(words, picture = "star") {
  document.getElementById("notice").replaceChildren(html("p", {}, icon(picture), words));
  say(words);
  clearTimeout(timer);
  timer = setTimeout(clearNotice, SHOWN_MS);
}

export function clearNotice() {
  document.getElementById("notice").replaceChildren();
}

export const complain = (error) => notify(explain(error), "cloud");

/** An error in words for a child. What only a grown-up can mend keeps the gateway's own words. */
export function explain(error) {
  if (error.code === "resource_exhausted" && willPass(error)) return "The storyteller is busy. Try again in a moment.";
  if (willPass(error)) return "I can’t reach the storyteller. Try again in a moment.";
  if (isLost(error)) return "That tale was deleted, or part of its link is missing.";
  if (error.message.includes("do not suit")) return "Those words don’t fit in a fairy tale. Try some others!";
  if (error.code === "aborted") return "A friend was quicker. Try again!";
  return `${error.message[0].toUpperCase()}${error.message.slice(1).replace(/\.$/, "")}.`;
}
