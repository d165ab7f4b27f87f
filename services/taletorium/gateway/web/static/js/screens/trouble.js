// Stands in for a screen that could not be made.

import { rememberKey } from "../api/links.js";
import { isLost } from "../api/retry.js";
import { bar, goTo, heading, smallButton } from "../ui/bar.js";
import { button, html, icon, textBox } from "../ui/dom.js";
import { explain } from "../ui/notice.js";
import { say } from "../ui/voice.js";

const NEEDS_KEY = "To start tales on this device, open the classroom link, or enter the public key.";

export function troubleScreen(error, tryAgain) {
  const needsKey = error.code === "unauthenticated";
  const key = textBox({ id: "key", required: true, autocapitalize: "none" });

  function onsubmit(event) {
    event.preventDefault();
    if (needsKey) rememberKey(key.value);
    tryAgain();
  }

  function goHome() {
    if (location.hash === "#/") tryAgain();
    else goTo("");
  }

  say("Please ask a grown-up to help.");
  return html(
    "div",
    { class: "screen" },
    bar(smallButton("home", "My shelf", goHome), heading("Ask a grown-up")),
    html(
      "form",
      { class: "card trouble", onsubmit },
      icon("cloud"),
      html("p", {}, needsKey ? NEEDS_KEY : explain(error)),
      needsKey && [html("label", { for: "key" }, "Classroom link or public key"), key],
      isLost(error) ? button("home", "Go home", goHome) : button("again", "Try again", null, { type: "submit" }),
    ),
  );
}
