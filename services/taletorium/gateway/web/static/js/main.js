// Shows the screen that the address names.

import { takeLink } from "./api/links.js";
import { castScreen } from "./screens/cast.js";
import { endingScreen } from "./screens/ending.js";
import { joinTale } from "./tale/join.js";
import { shelfScreen } from "./screens/shelf.js";
import { taleScreen } from "./screens/tale.js";
import { titleScreen } from "./screens/title.js";
import { troubleScreen } from "./screens/trouble.js";
import { trusted } from "./ui/dom.js";
import { clearNotice } from "./ui/notice.js";
import { hush, watchVoices } from "./ui/voice.js";

// Each takes a signal that aborts when the child leaves, and the rest of the address. It returns its element.
const SCREENS = new Map(Object.entries({ cast: castScreen, title: titleScreen, tale: taleScreen, end: endingScreen }));
let visit = new AbortController();

async function showScreen() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  hush();
  clearNotice();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const main = document.querySelector("main");
  main.ariaBusy = "true";
  const screen = await buildScreen(signal).catch((error) => signal.aborted || troubleScreen(error, showScreen));
  if (signal.aborted) return;
  main.ariaBusy = "false";
  main.replaceChildren(screen);
  screen.querySelector("h1").focus();
}

async function buildScreen(signal) {
  const invitation = takeLink();
  if (invitation) await joinTale(invitation, signal);
  const [, name, ...rest] = location.hash.split("/");
  return (SCREENS.get(name) ?? shelfScreen)(signal, ...rest);
}

addEventListener("hashchange", showScreen);
watchVoices((hasVoice) => document.body.classList.toggle("has-voice", hasVoice));
showScreen();
// There is none over a classroom's plain HTTP, where the page works but does not open offline.
navigator.serviceWorker?.register(trusted.createScriptURL("service-worker.js"));
