// Deleting a tale, behind a sum that is written in words, for a grown-up.

import { call } from "../api/connect.js";
import { isLost } from "../api/retry.js";
import { forgetTale } from "../tale/storage.js";
import { html } from "../ui/dom.js";
import { askForWords } from "./dialog.js";

const TEENS = Object.entries({ thirteen: 13, fourteen: 14, sixteen: 16, seventeen: 17, eighteen: 18 });
const FEW = Object.entries({ three: 3, four: 4, six: 6 });

const anyOf = (list) => list[Math.floor(Math.random() * list.length)];

export function askToDelete(tale, onDeleted) {
  const [[teenWord, teen], [fewWord, few]] = [anyOf(TEENS), anyOf(FEW)];
  const effect = tale.isOwner
    ? `This deletes “${tale.title}” for good, and friends can no longer join it.`
    : `This takes “${tale.title}” off this shelf. Its owner keeps it.`;

  async function onWords(answer) {
    if (Number(answer) !== teen * few) throw new Error("that is not it");
    if (tale.isOwner) await call("DeleteTale", { taleId: tale.id }, tale).catch(unlessGone);
    await forgetTale(tale.id);
    setTimeout(onDeleted); // once the dialog has given the focus back
  }

  const label = `To delete it, type ${teenWord} times ${fewWord} in digits.`;
  askForWords({
    question: "Ask a grown-up",
    above: html("p", {}, effect),
    label,
    most: 4,
    inputmode: "numeric",
    onWords,
  });
}

function unlessGone(error) {
  if (!isLost(error)) throw error;
}
