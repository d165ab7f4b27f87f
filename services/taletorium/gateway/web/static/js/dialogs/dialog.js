// Modal cards, and the commonest of them: one that asks for words.

import { smallButton } from "../ui/bar.js";
import { button, html, textBox } from "../ui/dom.js";
import { clearNotice, explain } from "../ui/notice.js";
import { say } from "../ui/voice.js";

export function openDialog(question, ...content) {
  const dialog = html(
    "dialog",
    { class: "card", "aria-labelledby": "question", onclose: () => dialog.remove() },
    html(
      "div",
      { class: "top" },
      html("h2", { id: "question" }, question),
      smallButton("no", "Close", () => dialog.close()),
    ),
    ...content,
  );
  clearNotice();
  document.body.append(dialog);
  dialog.showModal();
  say(question);
  return dialog;
}

/**
 * The dialog stays open, with the words, if `onWords` throws.
 * `above` goes before the text box; `words` and `error` bring back an answer that was refused later.
 */
export function askForWords({ question, label, most, onWords, above, words = "", error, isLong, inputmode }) {
  const box = textBox({ id: "words", maxlength: most, inputmode, autofocus: !above }, isLong ? "textarea" : "input");
  const problem = html("p", { class: "problem", role: "alert" });
  const done = button("yes", "Done", null, { class: "go", type: "submit" });
  box.value = words;

  function showProblem(error) {
    problem.textContent = explain(error);
    say(problem.textContent);
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (!box.value.trim()) return box.focus();
    done.disabled = true;
    try {
      await onWords(box.value.trim());
      dialog.close();
    } catch (error) {
      showProblem(error);
    }
    done.disabled = false;
  }

  const answer = html("div", { class: "answer" }, box, done);
  const dialog = openDialog(
    question,
    html("form", { onsubmit }, above, html("label", { for: "words" }, label), answer, problem),
  );
  if (error) showProblem(error);
  return dialog;
}
